"""What other readers are reading, and what they read around the same articles."""

import numpy as np

from mynews.engine.documents import HOUR
from mynews.engine.memory.crowd import HALF_LIVES
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import Taste

ANCHORS = 3
"""The reader's last reads, from which others' paths are followed."""
PATHS = 100
STEPS = 3


def popularity(request: Request, candidates: Candidates) -> Values:
    crowd, rows, now = request.articles.crowd, candidates.rows, request.now
    reads = np.log1p(crowd.reads.at(rows, now) * 3)
    values = {f"reads: {span}": counts for span, counts in zip(HALF_LIVES, reads, strict=True)}
    if not crowd.has_showings:
        return values
    appeal = crowd.appeal(rows, now)
    return values | {"appeal: hour": appeal[1], "appeal: day": appeal[3]}


def co_reading(taste: Taste, candidates: Candidates) -> Values:
    request = taste.request
    trail, size = request.articles.crowd.trail, len(request.index)
    anchors = request.index.live_rows(read.document.id for read in taste.reads[-ANCHORS:])
    if not len(anchors):
        return {}
    starts = [trail.latest_reads(row, PATHS) for row in anchors.tolist()[::-1]]
    entries = np.concatenate(starts)
    weights = np.repeat(0.5 ** np.arange(len(starts)), list(map(len, starts)))
    weights /= 1 + np.maximum(request.now - trail.times[entries], 0) / (6 * HOUR)
    steps, later, earlier = [], entries, entries
    for _ in range(STEPS):
        later, earlier = trail.after[later], trail.before[earlier]
        steps += [later, earlier]
    rows = trail.rows[np.array(steps)] + 1
    last = len(starts[0])
    following = np.bincount(rows[0, :last], weights[:last], minlength=size + 1)
    around = np.bincount(rows.ravel(), np.tile(weights, len(steps)), minlength=size + 1)
    return {
        "next": np.log1p(5 * following[1:][candidates.rows].astype(np.float32)),
        "along": np.log1p(around[1:][candidates.rows].astype(np.float32)),
    }
