"""Simple rankers, for a better one to be measured against."""

import numpy as np

from mynews.domain.times import HOUR
from mynews.engine.ranking.counts import live_read_rows
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.ranking.topics import unit
from mynews.engine.state.index import stable_hash
from mynews.engine.state.popularity import HALF_LIVES

_HOUR = list(HALF_LIVES).index("hour")


class Newest:
    reason = "Among the newest articles."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return (candidates.times - request.now) / HOUR


class Popular:
    """Reads over those expected if impressions are logged, or else reads in the last hour."""

    reason = "Ranked by how much it is being read."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        crowd = request.crowd
        if crowd.has_quorum and crowd.has_choices:
            return np.asarray(crowd.appeal(candidates.rows, request.now)[-1])
        return np.asarray(crowd.reads.at(candidates.rows, request.now)[_HOUR])


class Centroid:
    reason = "Ranked by likeness to the average of your reads."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        if not (reads := request.reader.history.reads):
            return np.zeros(len(candidates))
        mean, weights = request.articles.mean, [read.weight for read in reads]
        centroid = unit(np.average([read.analysis.vector for read in reads], 0, weights) - mean)
        to_centroid, to_mean = candidates.dot(np.array([centroid, mean], np.float32)).T
        distances = np.sqrt(np.maximum(1 - 2 * to_mean + mean @ mean, 1e-6))
        analysed = candidates.index.analysed[candidates.rows]
        return np.asarray((to_centroid - centroid @ mean) * analysed / distances)


class ItemNeighbours:
    """Item kNN: the sum of an article's cosines, over readers, to each article read."""

    reason = "Ranked by what is read together with your reads."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        own, clicks, size = live_read_rows(request), request.crowd.clicks, len(request.index)
        shared = clicks.co_reads(own, np.ones(len(own)), size, clicks.size)
        return (shared * clicks.scales(size))[candidates.rows]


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
