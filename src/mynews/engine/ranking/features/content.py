"""What the user's own model and interest tree make of an article."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.counts import article_counts
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.interests import interest_cosines, user_interests
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.topics import candidate_topics, products
from mynews.engine.ranking.user_model import example_cosines, user_model, word_scores
from mynews.engine.state.history import Read


def _rough_meaning(request: Request, candidates: Candidates) -> Floats | None:
    if not (model := user_model(request)):
        return None
    # The factor stands in for the other costly features, which mostly agree with this one.
    return np.asarray(1.5 * products(request, candidates, model.direction[None])[:, 0])


@feature(Cost.COSTLY, Prior(5.0, 2.0), Theme.SUBJECT, estimate=_rough_meaning)
def meaning(request: Request, candidates: Candidates) -> Floats | None:
    model = user_model(request)
    return candidate_topics(request, candidates) @ model.direction if model else None


@feature(Cost.COSTLY, Prior(3.0, 1.5), Theme.SUBJECT)
def words(request: Request, candidates: Candidates) -> Floats | None:
    """Weighted by IDF, so names count most."""
    return word_scores(request, candidates) if user_model(request) else None


@feature(Cost.COSTLY, Prior(6.0, 2.5), Theme.SUBJECT)
def interest(request: Request, candidates: Candidates) -> Floats | None:
    """The cosine to the nearest of the tree's interests, times the uptake of that."""
    if not (interests := user_interests(request)):
        return None
    cosines = interest_cosines(request, candidates)
    return np.asarray(cosines.max(axis=1) * interests.uptakes[cosines.argmax(axis=1)])


@feature(Cost.COSTLY, Prior(0.1, 0.15), Theme.SUBJECT, needs_crowd=True)
def read_density(request: Request, candidates: Candidates) -> Floats | None:
    """The log density of the reads near an article. Unlike `meaning`, it never levels off."""
    if not (model := user_model(request)):
        return None
    config, examples = request.config.features, model.examples
    cosines = np.minimum(example_cosines(request, candidates), config.density_cosine_cap)
    weights, smoothing = examples.weights * (examples.targets > 0), config.density_smoothing
    density = np.exp(config.density_sharpness * cosines) @ weights
    return np.asarray(np.log((density + smoothing) / (weights.sum() + smoothing)))


@feature(Cost.CHEAP, Prior(0.1, 0.15), Theme.SUBJECT, needs_crowd=True)
def category_lift(request: Request, candidates: Candidates) -> Floats | None:
    """The log of its category's share of the reads, over its share of the articles."""
    if not (reads := request.reader.history.reads):
        return None
    column, offered = request.index.categories, article_counts(request).by_category
    read = np.bincount(request.read_codes(column, Read.category) + 1, minlength=len(offered) + 1)
    expected = offered * (len(reads) / max(offered.sum(), 1))
    return np.log((read[1:] + 1) / (expected + 1), dtype=np.float32)[column.codes[candidates.rows]]


def _label(request: Request, candidates: Candidates, column: str) -> Floats | None:
    if not (model := user_model(request)):
        return None
    return np.asarray(model.labels[column][getattr(request.index, column).codes[candidates.rows]])


@feature(Cost.CHEAP, Prior(5.0, 3.0), Theme.SUBJECT)
def category(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "categories")


@feature(Cost.CHEAP, Prior(5.0, 3.0), Theme.SOURCE)
def source(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "sources")


@feature(Cost.CHEAP, Prior(5.0, 3.0), Theme.SOURCE)
def url_section(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "url_sections")


@feature(Cost.CHEAP, Prior(5.0, 3.0))
def article_format(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "formats")
