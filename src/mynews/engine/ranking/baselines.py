"""Simple rankers, for a better one to be measured against."""

import numpy as np

from mynews.domain.times import HOUR
from mynews.engine.memory.crowd import HALF_LIVES
from mynews.engine.memory.index import stable_hash
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.ranking.signals.content import along
from mynews.engine.ranking.signals.taste import Taste

_HOUR = list(HALF_LIVES).index("hour")


class Newest:
    reason = "Among the newest articles."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return (candidates.times - request.now) / HOUR


class Popular:
    """Reads over those expected where showings are logged, and otherwise reads in the last hour."""

    reason = "Ranked by how much it is being read."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        crowd = request.crowd
        if crowd.has_quorum and crowd.choices:
            return np.asarray(crowd.appeal(candidates.rows, request.now)[-1])
        return np.asarray(crowd.reads.at(candidates.rows, request.now)[_HOUR])


class Centroid:
    reason = "Ranked by likeness to the average of your reads."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        taste = Taste(request)
        if not taste.reads:
            return np.zeros(len(candidates))
        return along(taste.centroid(np.inf)[None], request.articles.mean, candidates)[:, 0]


class ItemNeighbours:
    """Item kNN: the sum of an article's cosines, over readers, to each article read."""

    reason = "Ranked by what is read together with your reads."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        own, trail = Taste(request).rows, request.crowd.trail
        return trail.read_with(own, np.ones(len(own)), len(request.index))[candidates.rows]


class Random:
    """A different order for each reader and moment, and the same one if they ask again."""

    reason = "Picked at random."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        salt = stable_hash(f"{request.reader.user} {request.now}")
        mixed = (candidates.index.hashes[candidates.rows] ^ salt).astype(np.uint64)
        for _ in range(2):
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        return np.asarray(mixed / 2.0**64)
