"""An article's source, age and coverage, and how often it has been shown."""

import numpy as np

from mynews.domain.times import HOUR
from mynews.engine.documents import Doubles, Floats, Rows
from mynews.engine.ranking import counts
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.ranker import Candidates, Request, per_request


@per_request
def _times(request: Request, candidates: Candidates) -> Doubles:
    # In a replay, an undated article arrives years after `now`, by the wall clock.
    return np.minimum(candidates.times, request.now)


@per_request
def _hours_old(request: Request, candidates: Candidates) -> Floats:
    ages = counts.article_counts(request).ages(_times(request, candidates), request.now)
    return ages.astype(np.float32) / HOUR


@per_request
def _earlier_lists(request: Request) -> list[Rows]:
    """The rows of each list that was shown, except the one that is being trained on."""
    lists = request.reader.impressions.lists
    return [request.live_rows(each.positions) for each in lists if each is not request.impression]


@feature(Cost.CHEAP, Prior(0.0, 0.6), Theme.FRESHNESS)
def freshness(request: Request, candidates: Candidates) -> Floats:
    return np.asarray(1 / (1 + _hours_old(request, candidates) / 3))


@feature(Cost.CHEAP, Prior(-0.1, 0.3), Theme.FRESHNESS)
def age(request: Request, candidates: Candidates) -> Floats:
    return np.log(1 + _hours_old(request, candidates) / 12)


@feature(Cost.CHEAP, Prior(0.0, 0.3), Theme.FRESHNESS)
def since_last_visit(request: Request, candidates: Candidates) -> Floats:
    reads, before = request.reader.history.reads, request.now - request.crowd.config.visit_gap
    last_visit = next((read.at for read in reversed(reads) if read.at < before), np.inf)
    return (_times(request, candidates) > last_visit).astype(np.float32)


@feature(Cost.CHEAP, Prior(0.0, 0.2), Theme.FRESHNESS)
def time_from_last_read(request: Request, candidates: Candidates) -> Floats | None:
    """How far apart the article and the last one read were published."""
    if not (reads := request.reader.history.reads):
        return None
    apart = np.abs(_times(request, candidates) - reads[-1].published())
    return np.log(1 + apart.astype(np.float32) / HOUR)


@feature(Cost.CHEAP, Prior(0.1, 0.3), Theme.COVERAGE)
def coverage(request: Request, candidates: Candidates) -> Floats:
    sources = counts.article_counts(request).story_sources[candidates.rows]
    return np.log(np.maximum(sources, 1), dtype=np.float32)


@feature(Cost.CHEAP, Prior(-1.0, 0.3))
def source_formats(request: Request, candidates: Candidates) -> Floats:
    """For an item of no known format, the share of its source's items that have one."""
    return counts.article_counts(request).source_formats[candidates.rows]


@feature(Cost.CHEAP, Prior(-0.7, 0.3), Theme.SHOWN_BEFORE)
def times_shown(request: Request, candidates: Candidates) -> Floats | None:
    if not _earlier_lists(request):
        return None
    shown = np.zeros(len(request.index), np.float32)
    for rows in _earlier_lists(request):
        shown[rows] += 1
    return np.sqrt(shown[candidates.rows])
