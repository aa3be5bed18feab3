"""TF-IDF weights, learned one document at a time, and dense sketches of TF-IDF vectors."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mynews.engine.archive import State
from mynews.engine.documents import Floats, Terms
from mynews.engine.text.tokens import TERM_SPACE


class Frequencies:
    """How many documents each term has appeared in.

    `prior` is a number of pseudo-documents that hold none of the terms. It keeps the names in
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
        """Remove a document that was added."""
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

    def state(self) -> State:
        ids = np.flatnonzero(self._counts).astype(np.int32)
        return {"documents": self.documents, "ids": ids, "counts": self._counts[ids]}

    def load(self, state: State) -> None:
        self.documents = state["documents"]
        self._counts[state["ids"]] = state["counts"]


# Each term is spread over several places, so that one collision cannot make two texts alike.
_MULTIPLIERS = np.array([pow(0x9E3779B97F4A7C15, n, 2**64) for n in range(1, 9)], np.uint64)


def hashed(names: Iterable[str]) -> Terms:
    """Ids for whole names, such as a category's, that can be sketched beside terms."""
    return np.array([zlib.crc32(name.encode(errors="replace")) >> 1 for name in names], np.int32)


def sketch(ids: Terms, weights: Floats, dimensions: int) -> Floats:
    """A unit vector by signed hashing. It keeps cosines to within about 1 / √dimensions."""
    mixed = (ids[:, None].astype(np.uint64) + 1) ** 3 * _MULTIPLIERS
    places = (mixed >> 32).astype(np.intp).ravel() % (2 * dimensions)
    halves = np.bincount(places, weights.repeat(len(_MULTIPLIERS)), 2 * dimensions)
    vector = halves[:dimensions] - halves[dimensions:]
    return np.asarray(vector / np.sqrt(vector @ vector), np.float32)
