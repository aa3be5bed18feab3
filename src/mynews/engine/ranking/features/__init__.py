"""Stage 2: features. Any function marked `@feature` in one of these modules is in `FEATURES`."""

from types import ModuleType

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


def feature_matrix(
    request: Request, candidates: Candidates, features: Features = FEATURES
) -> Floats:
    """(candidates, features)."""
    return _matrix(request, candidates, features)


def rough_scores(
    request: Request, candidates: Candidates, features: Features, weights: Floats
) -> Floats:
    """`feature_matrix @ weights`, with estimates in place of the costly features."""
    scores = np.zeros(len(candidates), np.float32)
    for place, values in _of_cost(request, candidates, features, Cost.CHEAP).items():
        scores += weights[place] * values
    for weight, each in zip(weights, features, strict=True):
        if each.estimate and (estimated := each.estimate(request, candidates)) is not None:
            scores += weight * estimated
    return scores


def typical_values(request: Request, candidates: Candidates, features: Features) -> Floats:
    """Each cheap feature's mean over the pool that the candidates were taken from; else zero."""
    while candidates.parent is not None:
        candidates = candidates.parent
    means = np.zeros(len(features), np.float32)
    for place, values in _of_cost(request, candidates, features, Cost.CHEAP).items():
        means[place] = values.sum() / max(len(values), 1)
    return means


@per_candidate
def _matrix(request: Request, candidates: Candidates, features: Features) -> Floats:
    matrix = np.zeros((len(features), len(candidates)), np.float32)
    for cost in Cost:
        for place, values in _of_cost(request, candidates, features, cost).items():
            matrix[place] = values
    return matrix.T


@per_request
def _of_cost(
    request: Request, candidates: Candidates, features: Features, cost: Cost
) -> dict[int, Floats]:
    """What the features of one cost return, by their place in `features`."""
    parent = candidates.parent
    if cost is Cost.CHEAP and parent is not None:
        # The shortlist reuses what was computed for the whole pool.
        whole = _of_cost(request, parent, features, cost)
        return {place: values[candidates.places] for place, values in whole.items()}
    has_crowd = request.crowd.has_quorum
    results = {
        place: each.compute(request, candidates)
        for place, each in enumerate(features)
        if each.cost is cost and (has_crowd or not each.needs_crowd)
    }
    return {place: result for place, result in results.items() if result is not None}
