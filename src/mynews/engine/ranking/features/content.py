"""What the user's own model and interest tree make of an article."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.interests import interest_cosines, user_interests
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.ranking.topics import candidate_topics, products
from mynews.engine.ranking.user_model import user_model, word_vectors


def _rough_meaning(request: Request, candidates: Candidates) -> Floats | None:
    if not (model := user_model(request)):
        return None
    # The factor stands in for the other costly features, which mostly agree with this one.
    return np.asarray(1.5 * products(request, candidates, model.direction[None])[:, 0])


@feature(Cost.COSTLY, Prior(5.0, 0.5), Theme.SUBJECT, estimate=_rough_meaning)
def meaning(request: Request, candidates: Candidates) -> Floats | None:
    model = user_model(request)
    return candidate_topics(request, candidates) @ model.direction if model else None


@feature(Cost.COSTLY, Prior(3.0, 0.5), Theme.SUBJECT)
def words(request: Request, candidates: Candidates) -> Floats | None:
    """Weighted by IDF, so names count most."""
    if not (model := user_model(request)):
        return None
    terms = candidates.index.terms[candidates.rows]
    places = np.searchsorted(model.terms, terms).clip(max=len(model.terms) - 1)
    learned = model.term_weights[places] * (model.terms[places] == terms)
    return np.asarray(np.vecdot(learned, word_vectors(request, terms)))


@feature(Cost.COSTLY, Prior(6.0, 0.5), Theme.SUBJECT)
def interest(request: Request, candidates: Candidates) -> Floats | None:
    """The cosine to the nearest of the tree's interests, times the uptake of that."""
    if not (interests := user_interests(request)):
        return None
    cosines = interest_cosines(request, candidates)
    return np.asarray(cosines.max(axis=1) * interests.uptakes[cosines.argmax(axis=1)])


def _label(request: Request, candidates: Candidates, column: str) -> Floats | None:
    if not (model := user_model(request)):
        return None
    return model.labels[column][getattr(request.index, column).codes[candidates.rows]]


@feature(Cost.CHEAP, Prior(5.0, 1.0), Theme.SUBJECT)
def category(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "categories")


@feature(Cost.CHEAP, Prior(5.0, 1.0), Theme.SOURCE)
def source(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "sources")


@feature(Cost.CHEAP, Prior(5.0, 1.0), Theme.SOURCE)
def url_section(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "url_sections")


@feature(Cost.CHEAP, Prior(5.0, 1.0))
def article_format(request: Request, candidates: Candidates) -> Floats | None:
    return _label(request, candidates, "formats")
