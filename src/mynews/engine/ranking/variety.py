"""Choosing a varied list from a shortlist: fold each story, then balance what is left.

Every candidate has a cost, the cheapest is chosen, and each choice raises the cost of the
candidates like it. Costs are logarithms, so a factor that damps an interest is simply added.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.engine.interests.context.map import ContextMap

Codes = NDArray[np.integer]
"""Equal numbers stand for equal things."""

COPY = 0.9
"""Articles whose words overlap this much are folded, whatever their stories."""
ECHO = 0.5
"""Those that overlap this much may be different news, but read alike, so they wait."""
ECHO_COST = 2.0

HEAD_START = 5
"""Added to every rank, since first and second place differ by less than a factor of two."""
COLD_START = 7
"""While nothing is known of the reader, a choice damps its category this many times over."""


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
    overlaps: Floats | None = None
    """(n, n) cosines by words, for when copies may lie in different stories."""


@dataclass(frozen=True, slots=True, eq=False)
class Appetite:
    """Where a shortlist lies on a context map, and how much interest each unit has left."""

    cosines: Floats
    """(n, units)."""
    factors: NDArray[np.float64]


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
    """What each choice leaves of the wish for more of the same; 1 is no damping."""

    interest: float = 0.85
    """For an article on the very same part of the map, and in proportion for one near it."""
    source: float = 0.75
    category: float = 0.95
    likeness: float = 0.3
    """For a cosine of 1 to the nearest article chosen, and in proportion for less."""
    memory: float = 0.5
    """How much of the damping by earlier showings carries into this list."""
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
    """An edition. Rankers score on different scales, so only their order is used.

    A factor of one half counts as standing twice as far down the list.
    """
    ranks = np.argsort(-shortlist.scores, kind="stable").argsort()
    costs = np.log(ranks + HEAD_START)
    if not context:
        broad = replace(variety, category=variety.category**COLD_START)
        return arrange(shortlist, costs, size, None, broad)
    appetite = Appetite(context.cosines(shortlist.vectors), context.factors.at(now))
    return arrange(shortlist, costs, size, appetite, variety)


def arrange(
    shortlist: Shortlist,
    costs: NDArray[np.floating],
    size: int,
    appetite: Appetite | None,
    variety: Variety,
) -> list[Slot]:
    """Up to `size` slots, one a story; fewer only if the stories run out. Changes nothing."""
    order = np.argsort(costs, kind="stable")
    _, first = np.unique(shortlist.stories[order], return_index=True)
    leads = order[np.sort(first)]
    costs = costs[leads].astype(np.float64)
    vectors, categories = shortlist.vectors[leads], shortlist.categories[leads]
    sources = shortlist.sources[leads]

    places = np.zeros((len(leads), 0), np.float32)
    if appetite:
        places = _places(appetite.cosines[leads])
        costs -= places**2 @ np.log(1 - variety.memory * (1 - appetite.factors))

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

        costs[pick] = np.inf
        costs -= places @ (math.log(variety.interest) * places[pick])
        costs[sources == sources[pick]] -= math.log(variety.source)
        costs[categories == categories[pick]] -= math.log(variety.category)
        np.maximum(nearest, vectors @ vectors[pick], out=nearest)
        if shortlist.overlaps is not None:
            overlaps = shortlist.overlaps[leads[pick], leads]
            costs[overlaps > ECHO] += ECHO_COST
            costs[overlaps > COPY] = np.inf
    folded = _fold(shortlist, order, leads[chosen])
    return [Slot(*slot) for slot in zip(leads[chosen].tolist(), folded, exploring, strict=True)]


def _places(cosines: Floats) -> Floats:
    """Each article's spread over the map, at unit length.

    One interest spans several units. If a choice damped its best unit alone, as the paper's
    does, the next article on the subject would just claim the unit beside it.
    """
    # What it shares with every unit says little about which interest it serves.
    common = np.maximum(cosines.min(axis=1, keepdims=True), 0)
    spread = np.maximum(cosines - common / 2, 0) ** 2
    places: Floats = spread / np.sqrt(np.vecdot(spread, spread) + 1e-30)[:, None]
    return places


def _from_rarest_category(costs: NDArray[np.float64], categories: Codes, chosen: list[int]) -> int:
    counts = (categories[chosen, None] == categories).sum(axis=0)
    rarest = counts == counts[costs < np.inf].min()
    return int(np.where(rarest, costs, np.inf).argmin())


def _fold(
    shortlist: Shortlist, order: NDArray[np.intp], leads: NDArray[np.intp]
) -> list[tuple[int, ...]]:
    """The rows beneath each lead. A row that two leads could claim goes to the first."""
    claims = shortlist.stories[leads, None] == shortlist.stories
    if shortlist.overlaps is not None:
        claims |= shortlist.overlaps[leads] > COPY
    claims[:, leads] = False
    folded: list[list[int]] = [[] for _ in leads]
    rows = order[claims.any(axis=0)[order]]
    if len(rows):
        for row, slot in zip(rows.tolist(), claims[:, rows].argmax(axis=0).tolist(), strict=True):
            folded[slot].append(row)
    return [tuple(rows) for rows in folded]
