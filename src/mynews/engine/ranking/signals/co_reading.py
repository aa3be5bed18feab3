"""What other readers read around the same articles as this one, from walks along the trail."""

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import HOUR, SKEW
from mynews.engine.clock import corrected
from mynews.engine.documents import Floats
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.crowd import VISIT
from mynews.engine.ranking.ranker import Candidates
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import Taste

ANCHORS = 4
"""The reader's last reads, from which others' paths are followed."""
PATHS = 100
STEP_WEIGHTS = np.array([[1.0], [0.6], [0.4], [0.5], [0.3], [0.2]])
"""Three steps forward from an anchor, then three back."""
FORWARD = 3

WINDOW = 30_000
"""Only so many of the latest reads are searched."""
NEIGHBOURLY = 10
"""A half-life, in reads."""


def paths(taste: Taste, candidates: Candidates) -> Values:
    request, own = taste.request, taste.rows[::-1]
    trail = request.crowd.trail
    if not len(own):
        return {}
    starts = [trail.latest_reads(row, PATHS, WINDOW) for row in own[:ANCHORS].tolist()]
    entries = np.concatenate(starts)
    if not len(entries):
        return {}
    anchors = np.repeat(np.arange(len(starts)), list(map(len, starts)))
    walks = trail.walk(entries, FORWARD)
    read_at = trail.times
    if read_at[entries].max() > request.now + SKEW:
        read_at = corrected(read_at[: trail.size], request.now)
    rows, times = trail.rows[walks], read_at[entries]

    # The last place stands for the -1 of a walk that has run out.
    known = np.zeros(len(request.index) + 1, np.bool_)
    known[own] = True
    overlaps = known[rows].sum(axis=0)
    known[-1] = True
    unread = ~known[rows]
    lately = 1 / (1 + np.maximum(request.now - times, 0) / (6 * HOUR))
    weights = unread * lately / (1 + np.abs(read_at[walks] - times) / VISIT)

    last = anchors == 0
    same_way = last & (rows[FORWARD] == (own[1] if len(own) > 1 else -1))
    first_unread = unread[:FORWARD].cumsum(axis=0) == 1
    alike = 0.3**anchors * (1 + overlaps) ** 2
    per_anchor = 10 * 0.5**anchors / (np.bincount(anchors, lately)[anchors] + 1)

    def tally(rows: Rows, weights: NDArray[np.float64]) -> Floats:
        sums = np.bincount(rows.ravel() + 1, weights.ravel(), len(known))
        return sums[1:].astype(np.float32)[candidates.rows]

    def share(rows: Rows, weights: NDArray[np.float64]) -> Floats:
        return np.log1p(tally(rows, weights * (100 / (weights.sum() + 1))))

    return {
        "next": np.log1p(tally(rows[0], 5 * lately * last)),
        "next on the same path": share(rows[0], weights[0] * same_way),
        "next for those alike": share(rows[:FORWARD], weights[:FORWARD] * first_unread * alike),
        "around": share(rows, weights * STEP_WEIGHTS * per_anchor),
    }


def neighbours(taste: Taste, candidates: Candidates) -> Values:
    own = taste.rows
    if not len(own):
        return {}
    weights = np.exp2(np.arange(1 - len(own), 1) / NEIGHBOURLY) / np.sqrt(len(own))
    trail, size = taste.request.crowd.trail, len(candidates.index)
    cosines = trail.read_with(own, weights, size, WINDOW).astype(np.float32)
    return {"neighbours": np.log1p(30 * cosines[candidates.rows])}
