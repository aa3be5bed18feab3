"""How close an article is to what the reader has read, in meaning and in words."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.memory.index import LEADING_TERMS
from mynews.engine.ranking.ranker import Candidates
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import Taste

SHARPNESS = 10.0
SAME_SUBJECT = 0.6
"""A closer article is no more to the reader's taste, only more of a repeat."""
UNREAD = 3.0
"""Imagined reads of nothing in particular, so that one or two real ones prove little."""

WORD_SLOTS = 2**17
"""Terms are folded into a table small enough for the processor's cache."""


def along(directions: Values, mean: Floats, candidates: Candidates) -> Values:
    """How far each article lies in each direction, with the mean article taken off it.

    All share one pass over the vectors, which is most of the cost of a request.
    """
    if not directions:
        return {}
    probes = np.array([mean, *directions.values()])
    products = np.ascontiguousarray(candidates.dot(probes).T)
    lengths = np.sqrt(np.maximum(1 - 2 * products[0] + mean @ mean, 1e-6))
    analysed = candidates.index.analysed[candidates.rows]
    cosines = (products[1:] - (probes[1:] @ mean)[:, None]) * (analysed / lengths)
    return dict(zip(directions, cosines, strict=True))


def nearest_reads(taste: Taste, candidates: Candidates) -> Values:
    """The log density of the reads around an article, so a rare interest is not averaged away."""
    if not taste.reads:
        return {}
    mean = taste.request.articles.mean
    cosines = _centred(candidates.vectors, mean) @ _centred(taste.vectors, mean).T
    cosines = np.minimum(cosines, SAME_SUBJECT, out=cosines)
    cosines *= SHARPNESS
    density = np.exp(cosines, out=cosines) @ taste.weights
    analysed = candidates.index.analysed[candidates.rows]
    return {"nearest": analysed * np.log((density + UNREAD) / (taste.weights.sum() + UNREAD))}


def _centred(vectors: Floats, mean: Floats) -> Floats:
    centred = vectors - mean
    centred *= 1 / np.sqrt(np.vecdot(centred, centred) + 1e-6)[:, None]
    return centred


def tree(taste: Taste, candidates: Candidates) -> Values:
    view = taste.tree
    if not view.energies.any():
        return {}
    scores, _ = view.predict(candidates.dot(view.vectors), *candidates.categories)
    return {"tree": scores / view.energies.max()}


def words(taste: Taste, candidates: Candidates) -> Values:
    """How much more often than chance the reads use an article's leading words."""
    if not taste.reads:
        return {}
    leading = [read.document.terms[:LEADING_TERMS] for read in taste.reads]
    counts = np.zeros(WORD_SLOTS, np.float32)
    slots = np.concatenate(leading) & (WORD_SLOTS - 1)
    np.add.at(counts, slots, np.repeat(taste.weights, list(map(len, leading))))

    terms = candidates.index.terms[candidates.rows]
    uses = counts[terms & (WORD_SLOTS - 1)] * (terms >= 0)
    by_chance = taste.weights.sum() * np.exp(1 - taste.request.articles.frequencies.idf(terms))
    return {"words": np.log1p((uses / (by_chance + 0.3)).sum(axis=1))}
