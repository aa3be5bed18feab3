"""How a feature that other users' reads raise is declared.

Its weight is never negative, so more reads never lower an article. It raises an article only once a
second reader has borne out the first, so that one visitor cannot promote whatever they like.
"""

from collections.abc import Callable
from functools import wraps

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.features.feature import Compute, Cost, Feature, Prior, Theme, feature
from mynews.engine.ranking.ranker import Candidates, Request, per_request
from mynews.engine.state.counters import DecayedCounts


def crowd_feature(prior: Prior, theme: Theme) -> Callable[[Compute], Feature]:
    def declare(compute: Compute) -> Feature:
        @wraps(compute)
        def computed(request: Request, candidates: Candidates) -> Floats | None:
            if (values := compute(request, candidates)) is None:
                return None
            return corroborated(values, _confidences(request, candidates))

        return feature(Cost.CHEAP, prior._replace(least=0), theme, needs_crowd=True)(computed)

    return declare


def corroborated(values: Floats, confidences: Floats) -> Floats:
    """Those in an article's favour are scaled by the confidences. The others stay."""
    return np.asarray(np.minimum(values, values * confidences))


def confidence(request: Request, reads: Floats) -> Floats:
    """It rises from 0 at one read to 1."""
    return np.asarray(np.clip((reads - 1) / (request.config.features.trusted_reads - 1), 0, 1))


@per_request
def counts_of(request: Request, candidates: Candidates, counts: DecayedCounts) -> Floats:
    """(half-lives, candidates)."""
    return counts.at(candidates.rows, request.now)


@per_request
def _confidences(request: Request, candidates: Candidates) -> Floats:
    crowd = request.crowd
    # Until a read comes from a list the two are equal, and features need the direct reads anyway.
    reads = crowd.reads if crowd.has_choices else crowd.direct_reads
    return confidence(request, counts_of(request, candidates, reads)[-1])
