"""The word space of the second paper's section 2: an axis for each word of the texts."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mynews.engine.documents import Floats, Rows
from mynews.engine.text.tokens import stems, tokens

_SKIPPED = -1


class Corpus:
    """Texts as sequences of axes and as sparse vectors, a row for each text."""

    def __init__(self, texts: Iterable[str]) -> None:
        axes = _Axes()
        found = array("i")
        ends = [0]
        for text in texts:
            found.extend(map(axes.__getitem__, tokens(text)))
            ends.append(len(found))
        sequence = np.array(found, np.int32)
        kept = sequence != _SKIPPED
        self._sequence: NDArray[np.int32] = sequence[kept]
        self._starts = np.concatenate([[0], kept.cumsum()])[ends].astype(np.int32)

        self.words = axes.spellings
        """Each axis as it was first spelt, in lower case."""
        self.counts = csr_array(
            (np.ones(len(self._sequence), np.float32), self._sequence, self._starts),
            shape=(len(ends) - 1, len(self.words)),
            copy=True,
        )
        self.counts.sum_duplicates()
        documents = np.bincount(self.counts.indices, minlength=len(self.words))
        self.idf = np.log(len(ends) / (0.5 + documents)).astype(np.float32)
        """Near zero for a stream's boilerplate, which general English takes for rare words."""

    def sequence(self, row: int) -> NDArray[np.int32]:
        """A text's axes in the order of its words."""
        return self._sequence[int(self._starts[row]) : int(self._starts[row + 1])]

    @cached_property
    def tf(self) -> csr_array:
        return unit_rows(self.counts)

    @cached_property
    def tfidf(self) -> csr_array:
        weighted = self.counts.copy()
        weighted.data = (1 + np.log(weighted.data)) * self.idf[weighted.indices]
        return unit_rows(weighted)

    def overlaps(self, rows: Rows, others: Rows) -> Floats:
        """Cosines that tell whether two texts read alike, shape (rows, others).

        Common and repeated words count for more than in `tfidf`, since a template is made of them.
        """
        first, second = (
            unit_rows(csr_array(self.counts[each] * (1 + self.idf))) for each in (rows, others)
        )
        overlaps: Floats = (first @ second.T).toarray()
        return overlaps

    def name(self, weights: NDArray[np.floating], count: int = 3) -> tuple[str, ...]:
        """The words on the heaviest axes of a vector in this space."""
        axes = np.flatnonzero(weights > 0)
        heaviest = axes[np.argsort(-weights[axes], kind="stable")[:count]]
        return tuple(self.words[axis] for axis in heaviest)


@dataclass(frozen=True, slots=True, eq=False)
class Context:
    """The documents of a corpus that say what a reader cares about."""

    corpus: Corpus
    rows: Rows
    """Each has at least one word."""
    weights: NDArray[np.float64]
    """The w of equation 3, above zero."""


def unit_rows(matrix: csr_array) -> csr_array:
    """Each row at unit length; an empty row stays empty."""
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.sqrt((matrix**2).sum(axis=1)), np.diff(matrix.indptr))
    return scaled


class _Axes(dict[str, int]):
    """The axis of each token. Tokens with one stem share an axis, made when it is first met.

    Hashed terms would do for ranking, but a collision would put a false word in a reason.
    """

    def __init__(self) -> None:
        self.spellings: list[str] = []
        self._by_stem: dict[str, int] = {}

    def __missing__(self, token: str) -> int:
        # Figures are rare, so they would weigh a lot, but they say nothing about the subject.
        stem = "".join(stems(token)) if any(map(str.isalpha, token)) else ""
        if stem and stem not in self._by_stem:
            self._by_stem[stem] = len(self.spellings)
            self.spellings.append(token.lower().removesuffix("'s"))
        self[token] = self._by_stem.get(stem, _SKIPPED)
        return self[token]
