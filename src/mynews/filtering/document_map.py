"""A context map of whole documents, trained in one batch: the default filter's.

A unit is a weighted mean of the context's documents, so training needs only the cosines
between them, and a text can be compared with it by words and by meaning at once.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mynews.engine.documents import Floats
from mynews.engine.interests.context_map import neighbourhood

SIDE = 3
SIGMA = 0.9
"""Wide, so that a unit stands for a subject and not for one odd document."""
ROUNDS = 10
EMBEDDING_SHARE = 0.5
"""The share of a cosine that comes from sentence vectors. The rest is from TF-IDF."""


@dataclass(frozen=True, slots=True, eq=False)
class Texts:
    """Texts as unit vectors in two parts: their words, and what they mean."""

    words: csr_array
    embeddings: Floats

    @classmethod
    def of(cls, tfidf: csr_array, sentences: Floats | None = None) -> "Texts":
        """A sentence vector of zeros, as for a language the encoder lacks, leaves all to words."""
        if sentences is None:
            sentences = np.zeros((tfidf.shape[0], 0), np.float32)
        shares = np.float32(EMBEDDING_SHARE) * np.vecdot(sentences, sentences)[:, None]
        return cls(csr_array(tfidf * np.sqrt(1 - shares)), sentences * np.sqrt(shares))

    def cosines(self, others: "Texts") -> Floats:
        cosines: Floats = (self.words @ others.words.T).toarray()
        return cosines + self.embeddings @ others.embeddings.T


class DocumentMap:
    side = SIDE

    def __init__(self, documents: Texts, weights: NDArray[np.float64]) -> None:
        mixtures = _train(documents.cosines(documents), weights)
        self.units: Floats = mixtures.T @ documents.words
        """(units, words): the part of each unit that is words."""
        self._embeddings = mixtures.T @ documents.embeddings
        self.weights = weights @ mixtures / mixtures.sum(axis=0)
        """The mean weight of each unit's documents."""

    def cosines(self, texts: Texts) -> Floats:
        """Shape (texts, units)."""
        cosines: Floats = texts.words @ self.units.T + texts.embeddings @ self._embeddings.T
        return cosines


def _train(cosines: Floats, weights: NDArray[np.float64]) -> Floats:
    """Kohonen's batch rule. The result, (documents, units), mixes documents into unit vectors."""
    # A hundred documents on one subject would take over the map, so those alike share one mass.
    masses = weights / np.maximum(cosines, 0).sum(axis=1)
    best_units = _spread(cosines, masses / masses.sum())
    for _ in range(ROUNDS):
        mixtures: Floats = (masses[:, None] * neighbourhood(SIDE, SIGMA)[best_units]).astype("f4")
        mixtures /= np.sqrt((mixtures * (cosines @ mixtures)).sum(axis=0))
        best_units = (cosines @ mixtures).argmax(axis=1)
    return mixtures


def _spread(cosines: Floats, shares: NDArray[np.float64]) -> NDArray[np.intp]:
    """A first unit for each document, by the context's two principal components."""
    if len(cosines) == 1:
        return np.zeros(1, np.intp)
    means, roots = cosines @ shares, np.sqrt(shares)[:, None]
    centred = cosines - means - means[:, None] + shares @ means
    components = centred @ (roots * np.linalg.eigh(roots * centred * roots.T).eigenvectors[:, -2:])
    places = (components - components.min(axis=0)) / (np.ptp(components, axis=0) + 1e-6)
    columns, rows = (places * SIDE).astype(np.intp).T
    units: NDArray[np.intp] = rows * SIDE + columns
    return units
