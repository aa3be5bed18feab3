"""Stage 4: rerank the stories greedily for diversity.

Every candidate has a cost, the cheapest is picked, and each pick raises the cost of the candidates
like it. Costs are logarithms, so a factor that damps an interest is simply added.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mynews.engine.documents import Doubles, Floats, Rows
from mynews.engine.ranking.config import DiversityConfig
from mynews.engine.ranking.interests import nearest_interests, user_interests
from mynews.engine.ranking.ranker import Candidates, Request, Scores


@dataclass(frozen=True, slots=True, eq=False)
class TopicFatigue:
    """Where the candidates lie on a context map, and how much interest each unit has left."""

    cosines: Floats
    """(candidates, units)."""
    factors: Doubles


class Grouping(NamedTuple):
    """A pick adds `cost` to the candidates with its code, times `convexity` per earlier pick."""

    codes: Rows
    cost: float | Doubles
    """The same for all candidates with one code."""
    convexity: float = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class RerankInput:
    """Parallel arrays, with one candidate for each story."""

    costs: Scores
    """A candidate with an infinite cost is never picked."""
    vectors: Floats
    groups: Sequence[Grouping]
    fatigue: TopicFatigue | None = None
    penalties: Floats | None = None
    """Row i is added to the costs when candidate i is picked."""


def rerank(request: Request, stories: Candidates, size: int) -> Rows:
    """The places of `size` picks among one report of each story, which are given best first.

    Rankers score on different scales, so only their order is used. A factor of one half counts as
    standing twice as far down the list.
    """
    index, config, rows, fatigue = request.index, request.config.diversity, stories.rows, None
    groups = [Grouping(index.sources.codes[rows], -math.log(config.source))]
    if context_map := request.reader.context_map:
        factors = context_map.factors.at(request.now)
        fatigue = TopicFatigue(context_map.cosines(stories.vectors), factors)
    elif not request.reader.history.descriptions:
        cost = -math.log(config.cold_start)
        groups += [Grouping(each.codes[rows], cost) for each in (index.sources, index.sections)]
    if len(stories) and (interests := user_interests(request)):
        shares = interests.energies**config.energy_power
        quotas = np.append(size * shares / (shares.sum() + 1e-9), size)
        nearest = nearest_interests(request, stories)
        dealing = config.dealing / np.maximum(quotas, 0.5)
        convexity = config.convexity ** (20 / max(size, 20))
        groups.append(Grouping(nearest, dealing[nearest], convexity))
    costs = np.log(np.arange(len(stories)) + config.rank_offset)
    return diversify(RerankInput(costs, stories.vectors, groups, fatigue), size, config)


def diversify(given: RerankInput, size: int, config: DiversityConfig) -> Rows:
    """The places of up to `size` picks, in order."""
    costs = given.costs.astype(np.float64)
    topics = np.zeros((len(costs), 0), np.float32)
    if given.fatigue:
        topics = _topic_vectors(given.fatigue.cosines)
        costs -= topics**2 @ np.log(1 - config.fatigue * (1 - given.fatigue.factors))

    similarity, interest = np.float32(-math.log(config.similarity)), math.log(config.interest)
    nearest_pick, damping = np.zeros(len(costs), np.float32), interest * topics
    picks: list[int] = []
    picked = [Counter[int]() for _ in given.groups]
    for _ in range(min(size, len(costs))):
        pick = int((costs + similarity * nearest_pick).argmin())
        if costs[pick] == np.inf:
            break
        picks.append(pick)
        costs[pick] = np.inf
        costs -= topics.dot(damping[pick])
        for (codes, cost, convexity), counts in zip(given.groups, picked, strict=True):
            code = codes.item(pick)
            counts[code] += 1
            own = cost.item(pick) if isinstance(cost, np.ndarray) else cost
            costs[codes == code] += own * convexity ** counts[code]
        np.maximum(nearest_pick, given.vectors.dot(given.vectors[pick]), out=nearest_pick)
        if given.penalties is not None:
            costs += given.penalties[pick]
    return np.array(picks, np.intp)


def _topic_vectors(cosines: Floats) -> Floats:
    """Each article's distribution over the map's units, at unit length.

    One interest spans several units. If a pick damped only its best unit, as in the paper, the
    next article on the subject would be assigned to the unit beside it.
    """
    # The part of a cosine that is common to all units does not tell interests apart.
    common = np.maximum(cosines.min(axis=1, keepdims=True), 0)
    spread = np.maximum(cosines - common / 2, 0) ** 2
    return np.asarray(spread / np.sqrt(np.vecdot(spread, spread) + 1e-30)[:, None])
