"""The space in which users' models and interests live: an article's meaning, then its subjects.

The mean article is subtracted from both parts, since it says nothing about any user.
"""

from collections.abc import Sequence

import numpy as np

from mynews.domain.interests import Stance
from mynews.engine.documents import Analysis, Floats, Rows
from mynews.engine.interests.nodes import TYPED
from mynews.engine.ranking.ranker import Candidates, Request, per_candidate, per_request


@per_candidate
def candidate_topics(request: Request, candidates: Candidates) -> Floats:
    """(candidates, topic dimensions). Zero for an article that is not yet analysed."""
    return row_topics(request, candidates.rows, candidates.vectors)


def row_topics(request: Request, rows: Rows, vectors: Floats) -> Floats:
    index = request.index
    topics = _centred(request, vectors, index.subjects[rows], index.subject_weights[rows])
    topics[~index.analysed[rows]] = 0
    return topics


def analysis_topics(request: Request, analyses: Sequence[Analysis]) -> Floats:
    """The same for articles that need not be live."""
    tags = np.array([each.subjects for each in analyses])
    return _centred(
        request, np.array([each.vector for each in analyses]), tags["id"], tags["weight"]
    )


@per_request
def typed_topics(request: Request) -> dict[str, Floats]:
    """By name, the direction of the user's own words for each typed interest that is not muted."""
    return {
        name: unit(analysis_topics(request, [text.analysis for text in texts]).mean(axis=0))
        for name, texts in request.reader.history.descriptions.items()
        if request.reader.stances.get(TYPED + name) != Stance.MUTED
    }


def products(request: Request, candidates: Candidates, topics: Floats) -> Floats:
    """(candidates, topics): roughly `candidate_topics @ topics.T`, for many candidates.

    It makes one pass over the vectors, taking all articles to be equally far from the mean.
    """
    index, articles, rows = request.index, request.articles, candidates.rows
    meanings, subjects = topics[:, : len(articles.mean)], topics[:, len(articles.mean) :]
    meanings = meanings / max(1 - float(articles.mean @ articles.mean), 0.01) ** 0.5
    subjects = subjects * np.float32(request.config.model.subject_scale)
    result = candidates.dot(meanings) - (
        meanings @ articles.mean + subjects @ articles.mean_subjects
    )
    if articles.mean_subjects.any():
        ids, weights = index.subjects.take(rows, axis=0), index.subject_weights.take(rows, axis=0)
        for column, each in zip(result.T, subjects, strict=True):
            column += np.einsum("ij,ij->i", each.take(ids), weights)
    result[~index.analysed[rows]] = 0
    return np.asarray(result)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-6))


def _centred(request: Request, vectors: Floats, ids: Rows, weights: Floats) -> Floats:
    articles, scale = request.articles, np.float32(request.config.model.subject_scale)
    topics = np.empty((len(vectors), vectors.shape[1] + len(articles.mean_subjects)), np.float32)
    meanings = vectors - articles.mean if articles.mean.size else vectors
    scales = 1 / (np.sqrt(np.vecdot(meanings, meanings)) + 1e-6)
    np.multiply(meanings, scales[:, None], out=topics[:, : vectors.shape[1]])
    subjects = topics[:, vectors.shape[1] :]
    subjects[:] = -scale * articles.mean_subjects
    subjects[np.arange(len(ids))[:, None], ids] += scale * weights
    return topics
