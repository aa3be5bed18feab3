"""What the engine needs from a sentence encoder, and the calibration of its cosines."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from mynews.engine.documents import Floats

_MOST_UNRELATED_COSINE = 0.15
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


class Embedding(NamedTuple):
    """A calibrated sentence vector, of unit length."""

    vector: Floats
    unrelated: float
    """The small cosine that it still has to unrelated texts."""

    def similarities(self, vectors: Floats) -> Floats:
        """Cosines, rescaled so that unrelated texts get 0."""
        return np.asarray((vectors @ self.vector - self.unrelated) / (1 - self.unrelated))


class Calibration:
    """Puts an encoder's vectors on the scale that every cosine threshold in MyNews assumes.

    On that scale, unrelated texts have cosines near 0. Most encoders are on it already. Some, such
    as E5, give about 0.7 because all their vectors share a component, which is subtracted here.
    """

    def __init__(self, encoder: Encoder) -> None:
        vectors = encoder.encode(_UNRELATED)
        cosine = float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())
        self._common, self._unrelated = None, max(cosine, 0.0)
        if cosine > _MOST_UNRELATED_COSINE:
            # The mean of n samples has 1/n of their variance, which all results then share.
            self._common, self._unrelated = vectors.mean(axis=0), 1 / (len(vectors) + 1)

    def embed(self, vector: Floats) -> Embedding:
        if self._common is not None:
            vector = vector - self._common
            vector /= np.linalg.norm(vector) + 1e-9
        return Embedding(vector, self._unrelated)
