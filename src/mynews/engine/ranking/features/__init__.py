"""Stage 2: features. Any function marked `@feature` in one of these modules is in `FEATURES`."""

from types import ModuleType
from typing import NamedTuple

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.features import co_reading, content, feeds, popularity, steering
from mynews.engine.ranking.features.feature import Cost, Feature
from mynews.engine.ranking.ranker import Candidates, Request, per_candidate, per_request

Features = tuple[Feature, ...]


def features_in(*modules: ModuleType) -> Features:
    found = (value for module in modules for value in vars(module).values())
    return tuple(dict.fromkeys(value for value in found if isinstance(value, Feature)))


FEATURES = features_in(content, feeds, popularity, co_reading, steering)


class _Values(NamedTuple):
    """Of those features that have any, since the others are all zero."""

    places: list[int]
    """In `features`."""
    matrix: Floats
    """(places, candidates)."""


@per_candidate
def _matrix(request: Request, candidates: Candidates, features: Features) -> Floats:
    matrix = np.zeros((len(features), len(candidates)), np.float32)
    for cost in Cost:
        places, values = _of_cost(request, candidates, features, cost)
        matrix[places] = values
    return matrix.T


def feature_matrix(
    request: Request, candidates: Candidates, features: Features = FEATURES
) -> Floats:
    """(candidates, features)."""
    return _matrix(request, candidates, features)


def rough_scores(
    request: Request, candidates: Candidates, features: Features, weights: Floats
) -> Floats:
    """`feature_matrix @ weights`, with estimates in place of the costly features."""
    places, values = _of_cost(request, candidates, features, Cost.CHEAP)
    # Unlike a matrix product, this rounds every candidate alike, so equal candidates tie.
    scores: Floats = np.einsum("i,ij->j", weights[places], values)
    for place, each in enumerate(features):
        if each.estimate and (estimated := each.estimate(request, candidates)) is not None:
            scores += weights[place] * estimated
    return scores


def typical_values(request: Request, candidates: Candidates, features: Features) -> Floats:
    """Each cheap feature's mean over the pool that the candidates were taken from; else zero."""
    while candidates.parent is not None:
        candidates = candidates.parent
    places, values = _of_cost(request, candidates, features, Cost.CHEAP)
    means = np.zeros(len(features), np.float32)
    means[places] = values.sum(axis=1) / max(len(candidates), 1)
    return means


@per_request
def _of_cost(request: Request, candidates: Candidates, features: Features, cost: Cost) -> _Values:
    if cost is Cost.CHEAP and candidates.parent is not None:
        # The shortlist reuses what was computed for the whole pool.
        whole = _of_cost(request, candidates.parent, features, cost)
        return _Values(whole.places, whole.matrix[:, candidates.places])
    has_crowd, places = request.crowd.has_quorum, list[int]()
    matrix = np.empty((len(features), len(candidates)), np.float32)
    for place, each in enumerate(features):
        is_wanted = each.cost is cost and (has_crowd or not each.needs_crowd)
        if is_wanted and (values := each.compute(request, candidates)) is not None:
            matrix[len(places)] = values
            places.append(place)
    return _Values(places, matrix[: len(places)])
