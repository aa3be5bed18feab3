"""Simple rankers, for a better one to be measured against."""

import numpy as np

from mynews.engine.documents import HOUR
from mynews.engine.memory.crowd import HALF_LIVES
from mynews.engine.memory.index import stable_hash
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.ranking.signals.content import centred_cosines
from mynews.engine.ranking.signals.taste import Taste


class Newest:
    reason = "Among the newest articles."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return (candidates.times - request.now) / HOUR


class Popular:
    """The click rate where showings are logged, and otherwise reads with a one-hour half-life."""

    reason = "Ranked by how much it is being read."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        crowd, spans = request.articles.crowd, list(HALF_LIVES)
        if crowd.has_showings:
            return crowd.appeal(candidates.rows, request.now)[spans.index("hours")]
        return crowd.reads.at(candidates.rows, request.now)[spans.index("hour")]


class Centroid:
    reason = "Ranked by likeness to the average of your reads."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        taste = Taste(request)
        if not taste.reads:
            return np.zeros(len(candidates))
        return centred_cosines(candidates, request.articles.mean, [taste.centroid(np.inf)])[0]


class ItemNeighbours:
    """Item kNN: the sum of an article's cosines, over readers, to each article read."""

    reason = "Ranked by what is read together with your reads."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        trail, index = request.articles.crowd.trail, request.index
        # Shifted by one, so that entries whose article has gone fall into a bin of their own.
        rows, readers = trail.rows[: trail.size] + 1, trail.readers[: trail.size]
        scales = 1 / np.sqrt(np.maximum(np.bincount(rows, minlength=len(index) + 1), 1))
        own = index.live_rows(read.document.id for read in request.reader.history.reads) + 1
        mine = np.zeros_like(scales)
        mine[own] = scales[own]
        overlaps = np.bincount(readers, mine[rows])
        scores = np.bincount(rows, overlaps[readers], minlength=len(scales)) * scales
        return np.asarray(scores[candidates.rows + 1])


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
