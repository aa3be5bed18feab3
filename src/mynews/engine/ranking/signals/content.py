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


def along(directions: Floats, mean: Floats, candidates: Candidates) -> Floats:
    """(candidates, directions): cosines to unit directions, with the mean article taken off."""
    products = candidates.dot(directions) - directions @ mean
    return _centred(products, candidates.dot(mean[None]), mean, candidates)


def _centred(products: Floats, to_mean: Floats, mean: Floats, candidates: Candidates) -> Floats:
    """Divide, in place, by each candidate's distance from the mean, given their products."""
    lengths = np.sqrt(np.maximum(1 - 2 * to_mean + mean @ mean, 1e-6))
    products *= candidates.index.analysed[candidates.rows, None] / lengths
    return products


def roughly_along(direction: Floats, mean: Floats, candidates: Candidates) -> Floats:
    """`along` in one pass over the vectors, taking all articles to be equally far from the mean."""
    products = candidates.dot(direction[None])[:, 0] - direction @ mean
    length = np.sqrt(np.maximum(1 - mean @ mean, 1e-6), dtype=np.float32)
    return np.asarray(products * candidates.index.analysed[candidates.rows] / length)


def nearest_reads(taste: Taste, candidates: Candidates) -> Values:
    """The log density of the reads around an article, so a rare interest is not averaged away."""
    if not taste.reads:
        return {}
    mean = taste.request.articles.mean
    # (c - mean) · (r - mean), from the products c · r that the reasons need anyway.
    towards, itself = taste.vectors @ mean, mean @ mean
    cosines = taste.cosines(candidates) - (towards - itself)
    to_mean = candidates.dot(mean[None])
    cosines -= to_mean
    cosines *= 1 / np.sqrt(np.maximum(1 - 2 * towards + itself, 0) + 1e-6)
    cosines = _centred(cosines, to_mean, mean, candidates)
    np.minimum(cosines, SAME_SUBJECT, out=cosines)
    cosines *= SHARPNESS
    density = np.exp(cosines, out=cosines) @ taste.weights
    return {"nearest": np.log((density + UNREAD) / (taste.weights.sum() + UNREAD))}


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
