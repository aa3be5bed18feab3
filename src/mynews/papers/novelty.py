"""The Filtering, Novelty and Extended Novelty lists of section 3.1, and their coverage."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mynews.domain.filtering import Method
from mynews.engine.documents import Floats
from mynews.engine.interests.context_map import squared_distances

DAMPING = 0.01
"""Equation 8 divides a winner's interest factor by 100."""
DEPTH = 500
THRESHOLD = 0.02
"""The paper gives no value. This one drops only what shares no rare word with the map."""


@dataclass(frozen=True, slots=True, eq=False)
class ResultList:
    """Parallel arrays, best first."""

    documents: NDArray[np.intp]
    scores: NDArray[np.float64]
    winners: NDArray[np.intp]
    """The unit that gave each document its score."""


def coverage(winners: Sequence[int]) -> float:
    """Equation 9: distinct winning units for each document recommended.

    >>> coverage([7, 7, 8, 9])
    0.75
    """
    return len(set(winners)) / max(len(winners), 1)


def result_list(
    cosines: Floats,
    method: Method,
    factors: NDArray[np.float64] | None = None,
    threshold: float = THRESHOLD,
    depth: int = DEPTH,
) -> ResultList:
    """One of the three lists. `cosines` is (documents, units), and `factors` start at 1."""
    filtered = _filtering_list(cosines, threshold, depth)
    if method == Method.FILTERING:
        return filtered
    units = cosines.shape[1]
    factors = np.ones(units) if factors is None else factors
    return _novelty_list(cosines, filtered, factors, reach_of(method, math.isqrt(units)))


def _filtering_list(cosines: Floats, threshold: float, depth: int) -> ResultList:
    """The documents nearest to their best units."""
    scores = cosines.max(axis=1).astype(np.float64)
    order = np.argsort(-scores, kind="stable")[:depth]
    order = order[scores[order] > threshold]
    return ResultList(order, scores[order], cosines[order].argmax(axis=1))


def _novelty_list(
    cosines: Floats, filtered: ResultList, factors: NDArray[np.float64], reach: NDArray[np.bool_]
) -> ResultList:
    """Walk the Filtering list, damping each winner and all in its `reach`, then sort by score."""
    # A unit that wins 160 times would underflow a float, and the rest of the list would tie.
    with np.errstate(divide="ignore"):
        interest = np.log(factors)
        similarities = np.log(cosines[filtered.documents], dtype=np.float64)
    damping = reach * np.log(DAMPING)
    scores, winners = np.empty(len(similarities)), np.empty(len(similarities), np.intp)
    for place, similarity in enumerate(similarities):
        novelty = interest + similarity
        winners[place] = winner = novelty.argmax()
        scores[place] = novelty[winner]
        interest += damping[winner]  # equation 8
    order = np.argsort(-scores, kind="stable")
    return ResultList(filtered.documents[order], np.exp(scores[order]), winners[order])


def reach_of(method: Method, side: int) -> NDArray[np.bool_]:
    """Row j: the units that a win by j damps. Extended adds the four beside it.

    >>> reach_of(Method.EXTENDED, side=3)[4].reshape(3, 3).astype(int).tolist()
    [[0, 1, 0], [1, 1, 1], [0, 1, 0]]
    """
    return squared_distances(side) <= (1 if method == Method.EXTENDED else 0)
