"""The paper's vectors, and an event threshold that suits whichever vectors are used."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mynews.engine.documents import Document, Floats
from mynews.engine.text.tfidf import Frequencies, hashed, sketch

TFIDF_DIMENSIONS = 2048
"""Hashing to this many moves a cosine by about 0.02."""
QUANTILE = 0.95
MOST_PER_CATEGORY = 500
_ONE = np.ones(1, np.float32)


def with_tfidf(documents: Iterable[Document]) -> dict[str, Document]:
    """By id, with TF-IDF vectors whose frequencies come from the documents up to each."""
    frequencies, found = Frequencies(), {}
    for document in documents:
        assert document.analysis
        frequencies.add(document.terms)
        # One without words is similar to nothing.
        terms = document.terms
        weighted = frequencies.weigh(terms) if len(terms) else (hashed([document.id]), _ONE)
        analysis = replace(document.analysis, vector=sketch(*weighted, TFIDF_DIMENSIONS))
        found[document.id] = replace(document, analysis=analysis)
    return found


def event_threshold(documents: Iterable[Document], quantile: float = QUANTILE) -> float:
    """A quantile of the cosine between an article and another of its category.

    Above it, two articles have more in common than their category. It needs no reads or labels.
    """
    by_category: dict[str, list[Floats]] = defaultdict(list)
    for document in documents:
        if document.analysis:
            by_category[document.analysis.category].append(document.analysis.vector)
    cosines, weights = [], []
    for vectors in by_category.values():
        if len(vectors) > 1:
            latest = np.array(vectors[-MOST_PER_CATEGORY:])
            cosines.append(pairs := (latest @ latest.T)[np.triu_indices(len(latest), 1)])
            # Each article counts equally, though a large category has far more pairs.
            weights.append(np.full(len(pairs), len(vectors) / len(pairs)))
    if not cosines:
        return 0.0
    every, weight = np.concatenate(cosines), np.concatenate(weights)
    return round(float(np.quantile(every, quantile, weights=weight, method="inverted_cdf")), 2)
