"""What the engine needs from a sentence encoder."""

from collections.abc import Sequence
from typing import Protocol

from mynews.engine.documents import Floats


class Encoder(Protocol):
    @property
    def name(self) -> str:
        """Vectors can be compared only if encoders of the same name made them."""

    @property
    def dimensions(self) -> int: ...

    def encode(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, shape (len(texts), dimensions). Each depends on its own text alone."""

    def knows(self, text: str) -> bool:
        """Whether the encoder understands the language of this text."""
