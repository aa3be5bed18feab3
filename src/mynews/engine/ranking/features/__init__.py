"""Stage 2: features. Any function marked `@feature` in one of these modules is in `FEATURES`."""

from types import ModuleType

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.features import co_reading, content, feeds, popularity, steering
from mynews.engine.ranking.features.feature import Cost, Feature
from mynews.engine.ranking.features.user import centred_cosines
from mynews.engine.ranking.ranker import Candidates, Request, per_candidate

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
    """An estimate of `feature_matrix @ weights` from the cheap features and the directions."""
    scores = np.zeros(len(candidates), np.float32)
    for place, values in _of_cost(Cost.CHEAP, request, candidates, features).items():
        scores += weights[place] * values
    if directions := _of_cost(Cost.DIRECTION, request, candidates, features):
        # A weighted sum of cosines is one product, with the weighted sum of their directions.
        vectors, mean = np.array(list(directions.values())), request.articles.mean
        extra = np.array([features[place].shortlist_weight for place in directions], np.float32)
        direction = weights[list(directions)] @ vectors + extra @ vectors
        products = candidates.dot(direction[None])[:, 0] - direction @ mean
        # Unlike `centred_cosines`, take all articles to be equally far from the mean.
        length = np.sqrt(np.maximum(1 - mean @ mean, 1e-6), dtype=np.float32)
        scores += products * candidates.index.analysed[candidates.rows] / length
    return scores


def typical_values(request: Request, candidates: Candidates, features: Features) -> Floats:
    """Each cheap feature's mean over the pool that the candidates were taken from; else zero."""
    while candidates.parent is not None:
        candidates = candidates.parent
    means = np.zeros(len(features), np.float32)
    for place, values in _of_cost(Cost.CHEAP, request, candidates, features).items():
        means[place] = values.sum() / max(len(values), 1)
    return means


@per_candidate
def _matrix(request: Request, candidates: Candidates, features: Features) -> Floats:
    matrix = np.zeros((len(features), len(candidates)), np.float32)
    for cost in (Cost.CHEAP, Cost.COSTLY):
        for place, values in _of_cost(cost, request, candidates, features).items():
            matrix[place] = values
    if directions := _of_cost(Cost.DIRECTION, request, candidates, features):
        vectors = np.array(list(directions.values()))
        matrix[list(directions)] = centred_cosines(request, candidates, vectors).T
    return matrix.T


def _of_cost(
    cost: Cost, request: Request, candidates: Candidates, features: Features
) -> dict[int, Floats]:
    """What the features of one cost return, by their place in `features`."""
    has_crowd, results = request.crowd.has_quorum, {}
    for place, each in enumerate(features):
        if each.cost is cost and (has_crowd or not each.needs_crowd):
            is_cheap = cost is Cost.CHEAP
            result = (
                _cheap(request, candidates, each) if is_cheap else each.compute(request, candidates)
            )
            if result is not None:
                results[place] = result
    return results


@per_candidate
def _cheap(request: Request, candidates: Candidates, feature: Feature) -> Floats | None:
    """Cached, so that the shortlist reuses what was computed for the whole pool."""
    return feature.compute(request, candidates)
