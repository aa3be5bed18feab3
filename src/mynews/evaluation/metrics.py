"""Measures of one ranked list.

Where scores tie, a measure is its mean over every order of the tied articles. So neither ties
nor the order in which candidates were given can help a ranker.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    """Where the relevant articles stand in a list, best first.

    >>> ranking = Ranking.in_order([False, True, False, False])
    >>> ranking.reciprocal_rank(), ranking.precision(2), round(ranking.auc(), 2)
    (0.5, 0.5, 0.67)
    """

    sizes: NDArray[np.intp]
    """The size of each group of tied articles."""
    found: Values
    """The number of relevant articles in each group."""
    gains: Values
    """For each position, the chance that a relevant article holds it."""
    wanted: float
    """How many articles are relevant, including any that are not in the list."""

    @classmethod
    def by_score(cls, scores: ArrayLike, relevant: ArrayLike, missing: int = 0) -> Self:
        """`missing` relevant articles could not be ranked at all. A score of NaN comes last."""
        _, groups, sizes = np.unique(-np.asarray(scores), return_inverse=True, return_counts=True)
        found = np.bincount(groups, np.asarray(relevant, float), len(sizes)).astype(float)
        return cls(sizes, found, np.repeat(found / sizes, sizes), float(found.sum()) + missing)

    @classmethod
    def in_order(cls, relevant: ArrayLike, missing: int = 0) -> Self:
        return cls.by_score(-np.arange(np.size(relevant)), relevant, missing)

    def auc(self) -> float:
        """The chance that a relevant article in the list is above an irrelevant one."""
        others = self.sizes - self.found
        below = others.sum() - others.cumsum() + others / 2
        pairs = self.found.sum() * others.sum()
        return float(self.found @ below / pairs) if pairs else float("nan")

    def reciprocal_rank(self, depth: int | None = None) -> float:
        """Averaged over the relevant articles, as MIND does."""
        gains = self.gains[:depth]
        return self._per_wanted(gains @ (1 / _ranks(len(gains))))

    def ndcg(self, depth: int) -> float:
        gains = self.gains[:depth]
        discounts = 1 / np.log2(_ranks(depth) + 1)
        ideal = discounts[: round(self.wanted)].sum()
        return float(gains @ discounts[: len(gains)] / ideal) if ideal else 0.0

    def hit_rate(self, depth: int) -> float:
        """The share of the relevant articles that are this near the top."""
        return self._per_wanted(self.gains[:depth].sum())

    def precision(self, depth: int) -> float:
        return float(self.gains[:depth].sum() / depth)

    def average_precision(self) -> float:
        ranks = _ranks(len(self.gains))
        earlier = np.repeat(self.found.cumsum() - self.found, self.sizes)
        tied_ahead = ranks - 1 - np.repeat(self.sizes.cumsum() - self.sizes, self.sizes)
        # Given one relevant article here, each tied one ahead of it is relevant with this chance.
        chance = np.repeat((self.found - 1) / np.maximum(self.sizes - 1, 1), self.sizes)
        return self._per_wanted(self.gains @ ((earlier + tied_ahead * chance + 1) / ranks))

    def _per_wanted(self, total: ArrayLike) -> float:
        return float(np.divide(total, self.wanted)) if self.wanted else 0.0


def repeat_rate(same: NDArray[np.bool_]) -> float:
    """The share of a list that repeats an earlier item. `same[i, j]` compares items i and j.

    >>> stories = np.array([7, 7, 8, 9])
    >>> repeat_rate(stories[:, None] == stories)
    0.25
    """
    return float(np.tril(same, -1).any(axis=1).mean()) if len(same) else 0.0


def _ranks(count: int) -> Values:
    return np.arange(1.0, count + 1)
