"""How much an article is read directly, and how often it is chosen when it is shown."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.features.crowd import confidence, corroborated, counts_of, crowd_feature
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.ranker import Candidates, Request, per_request
from mynews.engine.state.popularity import HALF_LIVES


@per_request
def _reads(request: Request, candidates: Candidates) -> dict[str, Floats]:
    reads = counts_of(request, candidates, request.crowd.direct_reads)
    return dict(zip(HALF_LIVES, reads, strict=True))


def _first_reads(request: Request, candidates: Candidates) -> list[Floats]:
    return list(counts_of(request, candidates, request.crowd.first_reads))


@per_request
def _appeal(request: Request, candidates: Candidates) -> list[Floats]:
    return list(request.crowd.appeal(candidates.rows, request.now))


@crowd_feature(Prior(0.2, 0.2), Theme.POPULARITY)
def reads_minutes(request: Request, candidates: Candidates) -> Floats:
    return np.log(1 + 3 * _reads(request, candidates)["minutes"])


@crowd_feature(Prior(0.1, 0.2), Theme.POPULARITY)
def reads_hour(request: Request, candidates: Candidates) -> Floats:
    return np.log(1 + 3 * _reads(request, candidates)["hour"])


@crowd_feature(Prior(0.1, 0.2), Theme.POPULARITY)
def reads_hours(request: Request, candidates: Candidates) -> Floats:
    return np.log(1 + 3 * _reads(request, candidates)["hours"])


@crowd_feature(Prior(0.0, 0.2), Theme.POPULARITY)
def reads_day(request: Request, candidates: Candidates) -> Floats:
    return np.log(1 + 3 * _reads(request, candidates)["day"])


@crowd_feature(Prior(0.0, 0.2), Theme.POPULARITY)
def reads_week(request: Request, candidates: Candidates) -> Floats:
    return np.log(1 + 3 * _reads(request, candidates)["week"])


@crowd_feature(Prior(0.0, 0.2), Theme.POPULARITY)
def first_reads(request: Request, candidates: Candidates) -> Floats:
    """The reads of the last hour that began a visit."""
    return np.log(1 + 3 * _first_reads(request, candidates)[0])


@crowd_feature(Prior(0.05, 0.2), Theme.POPULARITY)
def first_reads_week(request: Request, candidates: Candidates) -> Floats:
    return np.log(1 + _first_reads(request, candidates)[1])


@crowd_feature(Prior(0.3, 0.3), Theme.POPULARITY)
def appeal_minutes(request: Request, candidates: Candidates) -> Floats | None:
    return _appeal(request, candidates)[0] if request.crowd.has_choices else None


@crowd_feature(Prior(0.4, 0.3), Theme.POPULARITY)
def appeal_day(request: Request, candidates: Candidates) -> Floats | None:
    return _appeal(request, candidates)[1] if request.crowd.has_choices else None


@feature(Cost.COSTLY, Prior(-0.1, 0.2), needs_crowd=True)
def passed_over(request: Request, candidates: Candidates) -> Floats | None:
    """An article wears out as it is shown. Its own reads never add to this."""
    if not request.crowd.has_choices:
        return None
    return np.asarray(np.log1p(request.crowd.expected.at(candidates.rows, request.now)[-1]))


@feature(Cost.COSTLY, Prior(0.3, 0.3, least=0), Theme.POPULARITY, needs_crowd=True)
def story_appeal(request: Request, candidates: Candidates) -> Floats | None:
    """The appeal of all a story's reports together, which a new report has from the start."""
    crowd, stories = request.crowd, request.index.stories
    if not crowd.has_choices:
        return None
    rows = np.flatnonzero(stories.sharing(candidates.rows, len(request.index)) & request.visible)
    chosen, expected = (
        np.bincount(stories.codes[rows], counts.at(rows, request.now)[-1], len(stories.values))
        for counts in (crowd.chosen, crowd.expected)
    )
    own, smoothing = stories.codes[candidates.rows], crowd.config.smoothing
    appeal = np.log((chosen[own] + smoothing) / (expected[own] + smoothing), dtype="f4")
    return corroborated(appeal, confidence(request, chosen[own].astype("f4")))
