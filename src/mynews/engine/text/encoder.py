"""What the engine needs from a sentence encoder."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from mynews.engine.documents import Floats

_UNRELATED = (
    "Central bank raises interest rates to curb inflation",
    "Teenage qualifier wins her first tennis title",
    "Floods force thousands from their homes after a week of rain",
    "Astronomers photograph a distant galaxy",
    "Veteran actor to star in a remake of a classic thriller",
    "Senate committee questions the nominee for attorney general",
    "New drug slows a rare disease in a clinical trial",
    "Hackers steal passwords from a phone company",
)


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


def unrelated_cosine(encoder: Encoder) -> float:
    """The cosine that this encoder typically gives to headlines with nothing in common."""
    vectors = encoder.encode(_UNRELATED)
    cosines = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    return float(cosines.mean().clip(0, 0.95))
