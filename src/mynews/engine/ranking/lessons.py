"""Turning reads into choices that the blend can learn from."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.showings import Showing
from mynews.engine.ranking.blend import Choice
from mynews.engine.ranking.default import DefaultRanker, measure
from mynews.engine.ranking.order import best_first
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.ranking.signals.catalogue import PLACE
from mynews.engine.ranking.signals.gather import Evidence

POOL = 250
"""So many of the latest articles get the cheap signals, with as many drawn from the rest."""
RIVALS = 64
"""So many of the pool's best get the costly signals too, with as many drawn from the rest."""


def choice_of(
    ranker: DefaultRanker, request: Request, row: int, showing: Showing | None
) -> Choice | None:
    """The read of `row` as it looked just before it was made; None if there was no alternative."""
    evidence = Evidence(request, ranker.groups, showing)
    visiting = evidence.taste.is_visiting
    weights = ranker.weights(request, visiting=visiting)
    unread = request.visible.copy()
    unread[request.marked] = False
    if showing:
        others = request.index.live_rows(showing.positions)
        others = others[unread[others]]
    else:
        others = np.flatnonzero(unread)
    if not len(others):
        return None
    if not showing:
        return Choice(*_among_all(evidence, weights, row, others), False, visiting)
    options = Candidates(request.index, np.append(row, others))
    _, signals, _ = measure(evidence, weights, options, None)
    positions = [showing.positions[document.id] for document in options.documents]
    signals[PLACE["position"]] = np.log1p(np.maximum(positions, 0))
    return Choice(signals, np.ones(len(options), np.float32), True, visiting)


def _among_all(
    evidence: Evidence, weights: Floats, row: int, others: Rows
) -> tuple[Floats, Floats]:
    """Sampled softmax: everything unread is a rival, and a weighted sample stands for it."""
    index = evidence.request.index
    random = np.random.default_rng([int(index.hashes[row]), abs(int(evidence.request.now))])
    active = index.stated[others]
    if not evidence.request.discreet:
        active = np.maximum(active, index.last_read[others])
    places, counts = _sample(Candidates(index, others), active, POOL, random)
    pool = Candidates(index, others[places])

    def narrow(rough: Scores) -> Rows:
        nonlocal counts
        kept, further = _sample(pool, rough[1:], RIVALS, random)
        counts = np.append(np.float32(1), counts[kept] * further)
        return np.append(0, kept + 1)

    _, signals, _ = measure(evidence, weights, Candidates(index, np.append(row, pool.rows)), narrow)
    return signals, counts


def _sample(
    candidates: Candidates, merit: Scores, count: int, random: np.random.Generator
) -> tuple[Rows, Floats]:
    """The places of the best `count` and of `count` others, and how many each stands for."""
    if len(candidates) <= 2 * count:
        return np.arange(len(candidates)), np.ones(len(candidates), np.float32)
    best = best_first(candidates, merit, count)
    rest = np.delete(np.arange(len(candidates)), best)
    drawn = rest[random.choice(len(rest), count, replace=False)]
    return np.append(best, drawn), np.repeat(np.array([1, len(rest) / count], np.float32), count)
