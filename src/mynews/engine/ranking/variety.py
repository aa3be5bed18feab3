"""Choosing a varied list from a shortlist: fold each story, then balance what is left.

Rankers score on different scales, so only their order is used. An article costs the logarithm
of its rank, and each choice raises the cost of the articles like it. An interest factor of one
half, say, counts as standing twice as far down the list.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Floats, Seconds
from mynews.engine.interests.context_map import ContextMap

Codes = NDArray[np.integer]
"""Equal numbers stand for equal things."""


@dataclass(frozen=True, slots=True, eq=False)
class Shortlist:
    """Parallel arrays over n candidates, in any order."""

    scores: NDArray[np.floating]
    vectors: Floats
    """(n, dimensions), of unit length; zero for an article that is not yet analysed."""
    stories: Codes
    sources: Codes
    categories: Codes
    """Top levels only."""
    copies: NDArray[np.bool_] | None = None
    """(n, n): the pairs of near copies, if they may lie in different stories."""


@dataclass(frozen=True, slots=True)
class Slot:
    """A place in the list. The numbers are rows of the shortlist."""

    lead: int
    also: tuple[int, ...]
    """The same story's other reports, best first."""
    exploring: bool
    """Whether it is here to widen the list, in place of something that scored better."""


@dataclass(frozen=True, slots=True)
class Variety:
    """What each choice leaves of the appetite for more of the same; 1 is no damping."""

    unit: float = 0.6
    source: float = 0.8
    category: float = 0.95
    cold_category: float = 0.7
    """In place of `category` while nothing is known of the reader."""
    likeness: float = 0.3
    """For a cosine of 1 to the nearest article chosen, and in proportion for less."""
    memory: float = 0.5
    """How much of the damping by earlier showings carries into this list."""
    head_start: float = 5.0
    """Added to every rank, since first and second place differ by less than a factor of two."""
    explore_every: int = 5
    """Every so many slots, one goes to the category with fewest so far. 0 is never."""


EDITION = Variety()


def select(
    shortlist: Shortlist,
    size: int,
    context: ContextMap | None = None,
    now: Seconds = 0.0,
    variety: Variety = EDITION,
) -> list[Slot]:
    """Up to `size` slots, one a story; fewer only if the stories run out. Changes nothing."""
    order = np.argsort(-shortlist.scores, kind="stable")
    _, first = np.unique(shortlist.stories[order], return_index=True)
    leads = order[np.sort(first)]
    vectors, categories = shortlist.vectors[leads], shortlist.categories[leads]

    costs = np.log(np.arange(len(leads)) + variety.head_start)
    groups = [
        (shortlist.sources[leads], variety.source),
        (categories, variety.category if context else variety.cold_category),
    ]
    if context:
        units, _ = context.match(vectors)
        costs -= np.log(1 - variety.memory * (1 - context.factors.at(now)))[units]
        groups.append((units, variety.unit))
    codes = np.array([codes for codes, _ in groups])
    penalties = -np.log([damping for _, damping in groups])

    nearest = np.zeros(len(leads), np.float32)
    chosen: list[int] = []
    exploring: list[bool] = []
    while len(chosen) < min(size, len(leads)):
        total = costs - math.log(variety.likeness) * nearest
        best = pick = int(total.argmin())
        if costs[best] == np.inf:
            break
        if variety.explore_every and (len(chosen) + 1) % variety.explore_every == 0:
            pick = _from_rarest_category(total, categories, chosen)
        chosen.append(pick)
        exploring.append(pick != best)
        costs += penalties @ (codes == codes[:, pick, None])
        costs[pick] = np.inf
        if shortlist.copies is not None:
            costs[shortlist.copies[leads[pick], leads]] = np.inf
        np.maximum(nearest, vectors @ vectors[pick], out=nearest)
    folded = _fold(shortlist, order, leads[chosen])
    return [Slot(*slot) for slot in zip(leads[chosen].tolist(), folded, exploring, strict=True)]


def _from_rarest_category(costs: NDArray[np.float64], categories: Codes, chosen: list[int]) -> int:
    counts = (categories[chosen, None] == categories).sum(axis=0)
    rarest = counts == counts[costs < np.inf].min()
    return int(np.where(rarest, costs, np.inf).argmin())


def _fold(
    shortlist: Shortlist, order: NDArray[np.intp], leads: NDArray[np.intp]
) -> list[tuple[int, ...]]:
    """The rows beneath each lead. A row that two leads could claim goes to the first."""
    claims = shortlist.stories[leads, None] == shortlist.stories
    if shortlist.copies is not None:
        claims |= shortlist.copies[leads]
    claims[:, leads] = False
    folded: list[list[int]] = [[] for _ in leads]
    rows = order[claims.any(axis=0)[order]]
    if len(rows):
        for row, slot in zip(rows.tolist(), claims[:, rows].argmax(axis=0).tolist(), strict=True):
            folded[slot].append(row)
    return [tuple(rows) for rows in folded]
