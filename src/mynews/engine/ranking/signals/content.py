"""How close an article is to what the reader has read, in meaning and in words."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.memory.index import LEADING_TERMS
from mynews.engine.ranking.ranker import Candidates
from mynews.engine.ranking.signals.catalogue import Values
from mynews.engine.ranking.signals.taste import RECENT, Taste

UNRELATED = 0.2
"""Articles on different subjects have cosines up to about this."""

WORD_SLOTS = 2**17
"""Terms are folded into a table small enough for the processor's cache."""


def centred_cosines(candidates: Candidates, mean: Floats, directions: list[Floats]) -> Floats:
    """(directions, candidates): cosines to unit vectors, with the mean article taken off."""
    probes = np.array([mean, *directions])
    products = np.ascontiguousarray(candidates.dot(probes).T)
    lengths = np.sqrt(np.maximum(1 - 2 * products[0] + mean @ mean, 1e-6))
    analysed = candidates.index.analysed[candidates.rows]
    return np.asarray((products[1:] - (probes[1:] @ mean)[:, None]) * (analysed / lengths))


def centroids(taste: Taste, candidates: Candidates) -> Values:
    if not taste.reads:
        return {}
    directions = [taste.centroid(), taste.centroid(RECENT)]
    lasting, recent = centred_cosines(candidates, taste.request.articles.mean, directions)
    return {"centroid": lasting, "recent": recent}


def closeness(cosines: Floats) -> Floats:
    return np.maximum(cosines - UNRELATED, 0)


def nearest_reads(taste: Taste, candidates: Candidates) -> Values:
    if not taste.reads:
        return {}
    near = closeness(candidates.dot(taste.vectors))
    near *= near
    return {"nearest": np.sqrt(near @ taste.weights / np.sqrt(taste.weights.sum()))}


def tree(taste: Taste, candidates: Candidates) -> Values:
    view = taste.tree
    if not view.energies.any():
        return {}
    scores, _ = view.predict(candidates.dot(view.vectors), *candidates.categories)
    return {"tree": scores / view.energies.max()}


def words(taste: Taste, candidates: Candidates) -> Values:
    """The TF-IDF match between an article's leading terms and those of the reads."""
    if not taste.reads:
        return {}
    frequencies = taste.request.articles.frequencies
    leading = [read.document.terms[:LEADING_TERMS] for read in taste.reads]
    read_terms = np.concatenate(leading)
    weights = frequencies.idf(read_terms) * np.repeat(taste.weights, list(map(len, leading)))
    slots = read_terms % WORD_SLOTS
    profile = np.zeros(WORD_SLOTS, np.float32)
    np.add.at(profile, slots, weights)
    length = np.sqrt(profile[slots] @ weights)

    terms = candidates.index.terms[candidates.rows]
    idf = frequencies.idf(terms) * (terms >= 0)
    lengths = length * np.sqrt(np.vecdot(idf, idf)) + 1e-9
    return {"words": np.sqrt(np.vecdot(profile[terms % WORD_SLOTS], idf) / lengths)}
