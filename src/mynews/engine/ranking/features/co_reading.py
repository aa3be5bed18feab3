"""What other users read before and after the articles that this user has just read."""

from typing import NamedTuple

import numpy as np

from mynews.domain.times import HOUR, SKEW
from mynews.engine.clock import corrected
from mynews.engine.documents import Doubles, Floats, Mask, Rows
from mynews.engine.ranking.counts import live_read_rows
from mynews.engine.ranking.features.crowd import crowd_feature
from mynews.engine.ranking.features.feature import Prior, Theme
from mynews.engine.ranking.ranker import Candidates, Request, per_request


class Walks(NamedTuple):
    """Other users' reads around the anchors, which are this user's last few reads."""

    anchors: Rows
    """For each walk, the anchor that it starts from. 0 is the last read."""
    recency: Doubles
    rows: Rows
    """(steps, walks): the steps forward, then as many back. -1 past the end of a walk."""
    unread: Mask
    weights: Doubles
    """(steps, walks): zero for what this user has read, and lower for older or slower steps."""

    @property
    def forward(self) -> int:
        return len(self.rows) // 2


@per_request
def _walks(request: Request) -> Walks | None:
    config, clicks, own = request.config.features, request.crowd.clicks, live_read_rows(request)
    starts = [
        clicks.latest_reads(row, config.paths_per_anchor, config.click_window)
        for row in own[::-1][: config.anchors].tolist()
    ]
    if not any(map(len, starts)):
        return None
    anchors = np.repeat(np.arange(len(starts)), list(map(len, starts)))
    first, read_at = np.concatenate(starts), clicks.times
    if read_at[first].max() > request.now + SKEW:
        read_at = corrected(read_at[: clicks.size], request.now)
    steps = clicks.walk(first, len(config.step_weights) // 2)
    rows, times = clicks.rows[steps], read_at[first]

    # The extra last place takes the -1 of a walk that has ended.
    is_unread = np.ones(len(request.index) + 1, np.bool_)
    is_unread[own] = is_unread[-1] = False
    recency = 1 / (1 + np.maximum(request.now - times, 0) / (6 * HOUR))
    pauses = np.abs(read_at[steps] - times) / request.crowd.config.visit_gap
    return Walks(anchors, recency, rows, is_unread[rows], is_unread[rows] * recency / (1 + pauses))


def _log_count(candidates: Candidates, rows: Rows, weights: Doubles) -> Floats:
    sums = np.bincount(rows.ravel() + 1, weights.ravel(), len(candidates.index) + 1)
    return np.log1p(sums[1:].astype(np.float32)[candidates.rows])


def _log_percentage(candidates: Candidates, rows: Rows, weights: Doubles) -> Floats:
    return _log_count(candidates, rows, weights * (100 / (weights.sum() + 1)))


@crowd_feature(Prior(0.3, 0.2), Theme.CO_READING)
def read_next(request: Request, candidates: Candidates) -> Floats | None:
    """How often it was read straight after the user's last read."""
    if not (walks := _walks(request)):
        return None
    return _log_count(candidates, walks.rows[0], 5 * walks.recency * (walks.anchors == 0))


@crowd_feature(Prior(0.1, 0.2), Theme.CO_READING)
def read_next_after_two(request: Request, candidates: Candidates) -> Floats | None:
    """The same, by those who read the user's last two articles in the same order."""
    if not (walks := _walks(request)):
        return None
    own = live_read_rows(request)
    same = (walks.anchors == 0) & (walks.rows[walks.forward] == (own[-2] if len(own) > 1 else -1))
    return _log_percentage(candidates, walks.rows[0], walks.weights[0] * same)


@crowd_feature(Prior(0.1, 0.2), Theme.CO_READING)
def read_next_by_similar(request: Request, candidates: Candidates) -> Floats | None:
    """The first unread article after an anchor, weighted by the reads that the users share."""
    if not (walks := _walks(request)):
        return None
    shared = (~walks.unread & (walks.rows >= 0)).sum(axis=0)
    is_first = walks.unread[: walks.forward].cumsum(axis=0) == 1
    weights = walks.weights[: walks.forward] * is_first * (0.3**walks.anchors * (1 + shared) ** 2)
    return _log_percentage(candidates, walks.rows[: walks.forward], weights)


@crowd_feature(Prior(0.1, 0.3), Theme.CO_READING)
def read_around(request: Request, candidates: Candidates) -> Floats | None:
    """How often it was read within a few steps of an anchor, in either direction."""
    if not (walks := _walks(request)):
        return None
    by_step = np.array(request.config.features.step_weights)[:, None]
    totals = np.bincount(walks.anchors, walks.recency)[walks.anchors]
    by_anchor = 10 * 0.5**walks.anchors / (totals + 1)
    return _log_percentage(candidates, walks.rows, walks.weights * by_step * by_anchor)


@crowd_feature(Prior(0.5, 0.5), Theme.CO_READING)
def item_neighbours(request: Request, candidates: Candidates) -> Floats | None:
    """Item-to-item cosines, over users, to the user's recent reads."""
    if not len(own := live_read_rows(request)):
        return None
    config, clicks = request.config.features, request.crowd.clicks
    weights = np.exp2(np.arange(1 - len(own), 1) / config.neighbour_half_life) / np.sqrt(len(own))
    shared = clicks.co_reads(own, weights, len(request.index), config.click_window)
    return np.log1p(3 * shared.astype(np.float32)[candidates.rows])
