"""Calls a ranker's methods, or their defaults, and checks what they return."""

from collections.abc import Callable

import numpy as np

from mynews.domain.reasons import Fact
from mynews.engine.ranking.candidates import user_filters
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores, per_candidate


def by_relevance(
    ranker: Ranker, request: Request, pool: Candidates, size: int | None
) -> Candidates:
    """The best `size`, or all, in order of score."""
    if size is not None:
        count = max(request.config.candidates.shortlist, 2 * size)
        pool = pool[pool.best(estimate(ranker, request, pool), count)]
    return pool[pool.best(score(ranker, request, pool), size)]


def ruled_out_last(ranker: Ranker, request: Request, pool: Candidates) -> Candidates:
    """All in order of score, but with those that the user has ruled out at the end."""
    places = pool.best(score(ranker, request, pool))
    for each in user_filters(request):
        places = places[np.argsort(each.excluded[pool.rows[places]], stable=True)]
    return pool[places]


def estimate(ranker: Ranker, request: Request, candidates: Candidates) -> Scores:
    """Scores to pick a shortlist by."""
    return _call(request, candidates, getattr(ranker, "estimate", ranker.score))


def score(ranker: Ranker, request: Request, candidates: Candidates) -> Scores:
    return _call(request, candidates, ranker.score)


def explain(ranker: Ranker, request: Request, picks: Candidates) -> list[Fact | str]:
    if len(picks) and hasattr(ranker, "explain"):
        return list(ranker.explain(request, picks))
    return [ranker.reason] * len(picks)


def is_curated(ranker: Ranker) -> bool:
    return getattr(ranker, "curated", False)


@per_candidate
def _call(
    request: Request, candidates: Candidates, method: Callable[[Request, Candidates], Scores]
) -> Scores:
    """Cached, so that a ranker without `estimate` does not score its shortlist a second time."""
    scores = np.asarray(method(request, candidates) if len(candidates) else [])
    scores = scores if scores.dtype == np.float32 else scores.astype(np.float64, copy=False)
    if scores.shape != (len(candidates),) or not np.isfinite(scores).all():
        raise ValueError(f"{method.__qualname__} must give one finite score for each candidate")
    return scores
