"""The categories that articles are filed under, each described by example."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mynews.engine.documents import Floats
from mynews.engine.text.encoder import Encoder

_NAMELESS = ("general", "other")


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

    @property
    def names(self) -> tuple[str, ...]:
        own = self.path.rpartition("/")[2]
        return self.sections if own in _NAMELESS else (own, *self.sections)

    def holds(self, other: "Category") -> bool:
        return self.path in (other.path, other.top)

    def descriptions(self) -> tuple[str, ...]:
        """Texts whose meaning is the category's: its examples, and its name with its words."""
        return (*self.examples, f"{self.path.replace('/', ': ')}. {' '.join(self.words.split())}")


def _encode_afresh(encoder: Encoder, examples: Sequence[str]) -> Floats:
    return encoder.encode(examples)


@dataclass(frozen=True, slots=True)
class Taxonomy:
    categories: tuple[Category, ...]
    fallback: str = "general"
    """Where an article goes when nothing tells what it is about."""
    encode_examples: Callable[[Encoder, Sequence[str]], Floats] = _encode_afresh
    """Whoever loads a taxonomy may keep these vectors between runs."""

    def leaves(self) -> list[Category]:
        """Where articles can go: any category with examples, or with nothing beneath it."""
        parents = {category.top for category in self.categories if category.path != category.top}
        return [c for c in self.categories if c.examples or c.path not in parents]
