"""TF-IDF weights, learned one document at a time."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Floats, Terms
from mynews.engine.text.tokens import TERM_SPACE


class Frequencies:
    """How many documents each term has appeared in.

    `prior` is a number of imagined documents that hold none of the terms. It keeps the names in
    a big story from looking like common words while there are few other documents.
    """

    def __init__(self, prior: int = 0) -> None:
        self.documents = prior
        self._counts = np.zeros(TERM_SPACE, np.int32)

    def add(self, terms: Terms) -> None:
        self.documents += 1
        # NumPy applies a repeated index once, which is just what a document frequency needs.
        self._counts[terms] += 1

    def remove(self, terms: Terms) -> None:
        """Take back a document that was added."""
        self.documents -= 1
        self._counts[terms] -= 1

    def idf(self, ids: NDArray[np.integer[Any]]) -> Floats:
        """Inverse document frequency, 1 + ln((1 + N) / (1 + df)), in the shape of `ids`."""
        ratio = np.float32(1 + self.documents) / (1 + self._counts[ids]).astype(np.float32)
        return np.asarray(1 + np.log(ratio), np.float32)

    def weigh(self, terms: Terms) -> tuple[Terms, Floats]:
        """The distinct terms in ascending order, and (1 + ln tf) · idf for each, at unit length."""
        ids, counts = np.unique(terms, return_counts=True)
        weights = (1 + np.log(counts, dtype=np.float32)) * self.idf(ids)
        return ids, weights / np.sqrt(weights @ weights)

    def state(self) -> dict[str, Any]:
        ids = np.flatnonzero(self._counts).astype(np.int32)
        return {"documents": self.documents, "ids": ids, "counts": self._counts[ids]}

    @classmethod
    def restore(cls, state: Mapping[str, Any]) -> Self:
        frequencies = cls()
        frequencies.documents = state["documents"]
        frequencies._counts[state["ids"]] = state["counts"]
        return frequencies
