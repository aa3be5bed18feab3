"""How close an article is to what the user has read: in meaning, words and category."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking.features import user
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.ranker import Candidates, Request
from mynews.engine.state.history import Read

_WORD_SLOTS = 2**17
"""Terms are hashed into a table small enough for the processor's cache."""


@feature(Cost.DIRECTION, Prior(2.0, 1.0), Theme.SUBJECT, shortlist_weight=1.0)
def centroid(request: Request, candidates: Candidates) -> Floats | None:
    return user.read_centroid(request)


@feature(Cost.DIRECTION, Prior(0.5, 0.5), Theme.SUBJECT)
def recent_centroid(request: Request, candidates: Candidates) -> Floats | None:
    return user.read_centroid(request, request.config.features.short_half_life)


@feature(Cost.COSTLY, Prior(0.2, 0.15), Theme.SUBJECT)
def read_density(request: Request, candidates: Candidates) -> Floats | None:
    """The log density of the reads near an article. Unlike a centroid, it keeps rare interests."""
    if not request.reader.history.reads:
        return None
    config, mean = request.config.features, request.articles.mean
    # (c - mean) · (r - mean), from the cached products c · r.
    reads_to_mean, mean_square = user.read_vectors(request) @ mean, mean @ mean
    cosines = user.read_cosines(request, candidates) - (reads_to_mean - mean_square)
    cosines -= user.mean_products(request, candidates)
    cosines *= 1 / np.sqrt(np.maximum(1 - 2 * reads_to_mean + mean_square, 0) + 1e-6)
    cosines *= user.inverse_distances(request, candidates)

    np.minimum(cosines, config.density_cosine_cap, out=cosines)
    cosines *= config.density_sharpness
    weights, smoothing = user.read_weights(request, None), config.density_smoothing
    density = np.exp(cosines, out=cosines) @ weights
    return np.asarray(np.log((density + smoothing) / (weights.sum() + smoothing)))


@feature(Cost.COSTLY, Prior(0.2, 0.15), Theme.SUBJECT)
def words(request: Request, candidates: Candidates) -> Floats | None:
    """How much more often than chance the reads use an article's leading words."""
    if not request.reader.history.reads:
        return None
    read, weights = user.read_terms(request), user.read_weights(request, None)
    counts = np.zeros(_WORD_SLOTS, np.float32)
    np.add.at(counts, read[read >= 0] & (_WORD_SLOTS - 1), weights.repeat((read >= 0).sum(axis=1)))

    terms = candidates.index.terms[candidates.rows]
    uses = counts[terms & (_WORD_SLOTS - 1)] * (terms >= 0)
    by_chance = weights.sum() * np.exp(1 - request.articles.frequencies.idf(terms))
    return np.asarray(np.log1p((uses / (by_chance + 0.3)).sum(axis=1)))


@feature(Cost.CHEAP, Prior(0.2, 0.15), Theme.CATEGORY)
def category(request: Request, candidates: Candidates) -> Floats | None:
    if not request.reader.history.reads:
        return None
    column, offered = request.index.categories, user.article_counts(request).by_category
    return user.lift(request, column, Read.category, offered)[column.codes[candidates.rows]]


@feature(Cost.CHEAP, Prior(0.2, 0.15), Theme.CATEGORY)
def section(request: Request, candidates: Candidates) -> Floats | None:
    if not request.reader.history.reads:
        return None
    column, offered = request.index.sections, user.article_counts(request).by_section
    half_life = request.config.features.medium_half_life
    return user.lift(request, column, Read.section, offered, half_life)[
        column.codes[candidates.rows]
    ]


@feature(Cost.COSTLY, Prior(0.5, 0.5), Theme.SUBJECT)
def tree(request: Request, candidates: Candidates) -> Floats | None:
    """The interest tree's prediction, over its highest energy."""
    view = request.reader.tree.view(request.now)
    if not view.energies.any():
        return None
    scores = view.predict(candidates.dot(view.vectors), *candidates.categories)
    return np.asarray(scores / view.energies.max())
