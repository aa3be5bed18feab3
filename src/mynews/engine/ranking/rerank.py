"""Stage 4: greedy reranking for diversity.

Every candidate has a cost, the cheapest is picked, and each pick raises the cost of the candidates
like it. Costs are logarithms, so a factor that damps an interest is simply added.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from mynews.engine.documents import Doubles, Floats, Rows
from mynews.engine.ranking.config import DiversityConfig
from mynews.engine.ranking.folding import story_leads, user_stories
from mynews.engine.ranking.ranker import Candidates, Request, Scores


@dataclass(frozen=True, slots=True, eq=False)
class TopicFatigue:
    """Where the candidates lie on a context map, and how much interest each unit has left."""

    cosines: Floats
    """(candidates, units)."""
    factors: Doubles


@dataclass(frozen=True, slots=True, eq=False)
class RerankInput:
    """Parallel arrays, with one candidate for each story."""

    costs: Scores
    """A candidate with an infinite cost is never picked."""
    vectors: Floats
    sources: Rows
    sections: Rows
    fatigue: TopicFatigue | None = None
    penalties: Floats | None = None
    """Row i is added to the costs when candidate i is picked."""


def rerank(request: Request, shortlist: Candidates, scores: Scores, size: int) -> dict[int, bool]:
    """`diversify` for an edition, from the best report of each story.

    Rankers score on different scales, so only their order is used. A factor of one half counts as
    standing twice as far down the list.
    """
    index, config = request.index, request.config.diversity
    costs = np.log(np.argsort(-scores, kind="stable").argsort() + config.rank_offset)
    leads = story_leads(user_stories(request).codes[shortlist.rows], costs)
    rows, vectors, fatigue = shortlist.rows[leads], shortlist.vectors[leads], None
    if context_map := request.reader.context_map:
        fatigue = TopicFatigue(context_map.cosines(vectors), context_map.factors.at(request.now))
    else:
        config = replace(config, section=config.section**config.cold_start_power)
    sources, sections = index.sources.codes[rows], index.sections.codes[rows]
    picks = diversify(RerankInput(costs[leads], vectors, sources, sections, fatigue), size, config)
    return {int(leads[place]): exploring for place, exploring in picks.items()}


def diversify(given: RerankInput, size: int, config: DiversityConfig) -> dict[int, bool]:
    """The places of up to `size` picks, in order, and whether each displaced a cheaper one."""
    costs = given.costs.astype(np.float64)
    topics = np.zeros((len(costs), 0), np.float32)
    if given.fatigue:
        topics = _topic_vectors(given.fatigue.cosines)
        costs -= topics**2 @ np.log(1 - config.fatigue * (1 - given.fatigue.factors))

    nearest_pick = np.zeros(len(costs), np.float32)
    picks: dict[int, bool] = {}
    while len(picks) < min(size, len(costs)):
        total = costs - math.log(config.similarity) * nearest_pick
        best = pick = int(total.argmin())
        if costs[best] == np.inf:
            break
        if config.explore_every and (len(picks) + 1) % config.explore_every == 0:
            pick = _from_rarest_section(total, given.sections, list(picks))
        picks[pick] = pick != best

        costs[pick] = np.inf
        costs -= topics @ (math.log(config.interest) * topics[pick])
        costs[given.sources == given.sources[pick]] -= math.log(config.source)
        costs[given.sections == given.sections[pick]] -= math.log(config.section)
        np.maximum(nearest_pick, given.vectors @ given.vectors[pick], out=nearest_pick)
        if given.penalties is not None:
            costs += given.penalties[pick]
    return picks


def _topic_vectors(cosines: Floats) -> Floats:
    """Each article's distribution over the map's units, at unit length.

    One interest spans several units. If a pick damped only its best unit, as in the paper, the
    next article on the subject would be assigned to the unit beside it.
    """
    # The part of a cosine that is common to all units does not tell interests apart.
    common = np.maximum(cosines.min(axis=1, keepdims=True), 0)
    spread = np.maximum(cosines - common / 2, 0) ** 2
    return np.asarray(spread / np.sqrt(np.vecdot(spread, spread) + 1e-30)[:, None])


def _from_rarest_section(costs: Doubles, sections: Rows, picks: list[int]) -> int:
    counts = (sections[picks, None] == sections).sum(axis=0)
    rarest = counts == counts[costs < np.inf].min()
    return int(np.where(rarest, costs, np.inf).argmin())
