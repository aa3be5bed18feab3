"""The categories that articles are filed under, each described by example."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mynews.engine.documents import Floats
from mynews.engine.text.encoder import Encoder


@dataclass(frozen=True, slots=True)
class Category:
    path: str
    """Such as ``sport`` or ``sport/tennis``."""
    examples: tuple[str, ...] = ()
    """Headlines that belong here."""
    words: str = ""
    """Words typical of it, in any language."""
    sections: tuple[str, ...] = ()
    """What feeds call it in their folders, labels and addresses."""

    @property
    def top(self) -> str:
        return self.path.partition("/")[0]


def _encode_afresh(encoder: Encoder, examples: Sequence[str]) -> Floats:
    return encoder.encode(examples)


@dataclass(frozen=True, slots=True)
class Taxonomy:
    categories: tuple[Category, ...]
    fallback: str = "general"
    """Where an article goes when nothing tells what it is about."""
    encode_examples: Callable[[Encoder, Sequence[str]], Floats] = _encode_afresh
    """Whoever loads a taxonomy may keep these vectors between runs."""
