"""Stage 4: fold each story into one slot, and rerank the stories greedily for diversity.

Every candidate has a cost, the cheapest is picked, and each pick raises the cost of the candidates
like it. Costs are logarithms, so a factor that damps an interest is simply added.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mynews.domain.times import SKEW
from mynews.engine.documents import Doubles, Floats, Mask, Rows
from mynews.engine.ranking.config import DiversityConfig
from mynews.engine.ranking.interests import nearest_interests, user_interests
from mynews.engine.ranking.ranker import Candidates, Request, Scores, per_request
from mynews.engine.state.history import Read


def story_leads(stories: Rows, costs: Scores) -> Rows:
    """The place of the cheapest candidate of each story, cheapest first."""
    order = np.argsort(costs, kind="stable")
    _, first = np.unique(stories[order], return_index=True)
    return order[np.sort(first)]


@per_request
def user_stories(request: Request) -> "UserStories":
    return UserStories(request)


class UserStories:
    """The stories as one user sees them. Each array has an entry for every row of the index."""

    def __init__(self, request: Request) -> None:
        self._index, self._config = request.index, request.config.folding
        index, count = request.index, len(request.index.stories.values)
        self.codes = index.stories.codes[: len(index)].copy()
        """An article that the user has separated is a story of its own."""
        separated = index.live_rows(sorted(request.reader.separated))
        self.codes[separated] = count + np.arange(len(separated))
        self._count = count + len(separated)

        read = request.read_codes(index.stories, Read.story)
        read = np.where(request.read_rows < 0, read, self.codes[request.read_rows])
        known_until = self._known_until(request, read)[self.codes]
        self.known: Mask = known_until > -np.inf
        """Reports of a story that the user has read or disliked."""
        self.updates: Mask = self.known & (index.times[: len(index)] > known_until)
        """Later reports of a story that the user has read, which add something."""
        self._drop_rewordings(request.reader.history.reads, read)

    def shown(self, request: Request) -> Mask:
        """Reports of a story that was sent to the user."""
        sent = request.reader.impressions.stories
        # The extra last place takes the -1 of a story that is no longer live.
        is_shown = np.zeros(self._count + 1, np.bool_)
        is_shown[self.codes[request.index.live_rows(sent)]] = True
        joined = (story for id_, story in sent.items() if id_ not in request.reader.separated)
        is_shown[request.index.stories.codes_of(joined)] = True
        return is_shown[self.codes]

    def beneath(self, leads: Rows, allowed: Mask) -> list[tuple[str, ...]]:
        """The ids of the other reports of each lead's story, newest first."""
        slot_of = np.full(self._count, -1)
        slot_of[self.codes[leads]] = np.arange(len(leads))
        slots = slot_of[self.codes]
        slots[leads] = -1
        rows = np.flatnonzero(allowed & (slots >= 0))
        rows = rows[np.lexsort((self._index.hashes[rows], -self._index.times[rows]))]
        folded: list[list[str]] = [[] for _ in leads]
        for row, slot in zip(rows.tolist(), slots[rows].tolist(), strict=True):
            folded[slot].append(self._index.documents[row].id)
        return [tuple(ids[: self._config.most_folded]) for ids in folded]

    def _known_until(self, request: Request, read: Rows) -> Doubles:
        """By story: the time up to which the user knows it."""
        index, history = self._index, request.reader.history
        # The extra last place takes the -1 of a story that is no longer live.
        until = np.full(self._count + 1, -np.inf)
        # A report dated in the future would hold back its story's updates until that date.
        marked = request.marked[index.times[request.marked] <= request.now + SKEW]
        np.maximum.at(until, self.codes[marked], index.times[marked])
        published = np.array([each.document.time for each in history.reads])
        read_at = np.array([each.at for each in history.reads])
        np.maximum.at(until, read, np.minimum(read_at, published + self._config.same_development))
        until[self.codes[request.live_rows(each.document.id for each in history.dislikes)]] = np.inf
        # A disliked report may have been evicted while others of its story are live.
        disliked = (d for d in history.dislikes if d.document.id not in request.reader.separated)
        until[index.stories.codes_of(map(Read.story, disliked))] = np.inf
        return until

    def _drop_rewordings(self, reads: list[Read], stories: Rows) -> None:
        index, config, rows = self._index, self._config, np.flatnonzero(self.updates)
        has_update = np.zeros(self._count + 1, np.bool_)
        has_update[self.codes[rows]] = True
        if reads := [reads[place] for place in np.flatnonzero(has_update[stories]).tolist()]:
            cosines = index.vectors[rows] @ np.array([read.analysis.vector for read in reads]).T
            much_later = [read.document.time + 3 * config.same_development for read in reads]
            rewords = (index.times[rows, None] < much_later) & (cosines > config.rewording_cosine)
            self.updates[rows] = ~rewords.any(axis=1)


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
    groups = []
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
        groups.append(Grouping(nearest, dealing[nearest], config.convexity))
    costs = np.log(np.arange(len(stories)) + config.rank_offset)
    return diversify(RerankInput(costs, stories.vectors, groups, fatigue), size, config)


def diversify(given: RerankInput, size: int, config: DiversityConfig) -> Rows:
    """The places of up to `size` picks, in order."""
    costs = given.costs.astype(np.float64)
    topics = np.zeros((len(costs), 0), np.float32)
    if given.fatigue:
        topics = _topic_vectors(given.fatigue.cosines)
        costs -= topics**2 @ np.log(1 - config.fatigue * (1 - given.fatigue.factors))

    nearest_pick = np.zeros(len(costs), np.float32)
    picks: list[int] = []
    while len(picks) < min(size, len(costs)):
        pick = int((costs - math.log(config.similarity) * nearest_pick).argmin())
        if costs[pick] == np.inf:
            break
        picks.append(pick)
        costs[pick] = np.inf
        costs -= topics @ (math.log(config.interest) * topics[pick])
        for codes, cost, convexity in given.groups:
            same = codes == codes[pick]
            costs += same * (cost * convexity ** np.count_nonzero(same[picks]))
        np.maximum(nearest_pick, given.vectors @ given.vectors[pick], out=nearest_pick)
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
