"""Collaborative filtering by equation 5 of Wang et al. (2006), and the paper's two baselines.

Ratings are worked out afresh for a bounded pool of readers and one batch of articles. No matrix
of all users by all articles is ever built.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mynews.engine.documents import Floats, Rows
from mynews.engine.interests.view import TreeView
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.ranker import Candidates, Request, Scores
from mynews.engine.state.user import UserState
from mynews.papers.ogm import ogm, shared_layers
from mynews.papers.trees import TUNED, TreeVariant, normalise, predict, tree_of

ENOUGH_READS = 50
"""With this many, a reader's content model is fully trusted (Melville et al., 2002)."""
OWN_READS = 50
CROWD_READS = 200


@dataclass(frozen=True)
class _Collaborative:
    neighbours: int = 30
    """The paper's M."""
    pool: int = 100
    """Neighbours are chosen from this many of the readers who read most recently."""
    self_weight: float = 2.0
    reason: str = "It suits readers whose interests are like yours."


@dataclass(frozen=True)
class PBCF(_Collaborative):
    """Profile-based: trees give the pseudo ratings, and their OGM chooses the neighbours."""

    tree: TreeVariant = TUNED
    stories: bool = True
    """Whether OGM goes below the categories. In the paper it does not."""

    def score(self, request: Request, candidates: Candidates) -> Scores:
        readers = [request.reader, *request.peers(self.pool)]
        views = [tree_of(reader, self.tree, request.now) for reader in readers]
        own, *others = (shared_layers(view, stories=self.stories) for view in views)
        similarities = np.array([ogm(own, other) for other in others])
        nearest = _nearest(similarities, self.neighbours)

        batch, places = _batch(request, candidates)
        chosen = [0, *(nearest + 1)]
        predicted = _tree_scores([views[index] for index in chosen], batch)
        ratings = np.where(_have_read([readers[index] for index in chosen], batch), 1, predicted)
        weights = similarities[nearest] * pearson(ratings)
        return equation_5(ratings, weights, self.self_weight * _trust(request.reader))[places]


class CBCF(_Collaborative):
    """Content-boosted (Melville et al., 2002): the mean of one's reads gives pseudo ratings."""

    def score(self, request: Request, candidates: Candidates) -> Scores:
        readers = [request.reader, *request.peers(self.pool)]
        batch, places = _batch(request, candidates)
        ratings = np.where(_have_read(readers, batch), 1, _flat_scores(readers, batch))
        correlations = pearson(ratings)
        nearest = _nearest(correlations, self.neighbours)
        weights = correlations[nearest] * [_hybrid(readers[0], readers[i + 1]) for i in nearest]
        self_weight = self.self_weight * _trust(request.reader)
        return equation_5(ratings[[0, *(nearest + 1)]], weights, self_weight)[places]


class MBCF(_Collaborative):
    """Memory-based: real reads alone."""

    def score(self, request: Request, candidates: Candidates) -> Scores:
        batch, places = _batch(request, candidates)
        ratings = _have_read([request.reader, *request.peers(self.pool)], batch)
        correlations = pearson(ratings)
        nearest = _nearest(correlations, self.neighbours)
        return equation_5(ratings[[0, *(nearest + 1)]], correlations[nearest], 0.0)[places]


@feature(Cost.COSTLY, Prior(0.0, 1.0), Theme.CO_READING, needs_crowd=True)
def pbcf(request: Request, candidates: Candidates) -> Floats:
    """Not among the default's features: it costs more than all of them and adds little."""
    return PBCF(neighbours=10, pool=40).score(request, candidates).astype(np.float32)


def equation_5(ratings: Floats, weights: Scores, self_weight: float) -> Scores:
    """`ratings` has a row for the active reader, and then one for each of the `weights`."""
    means = ratings.mean(axis=1, keepdims=True)
    weights = np.array([self_weight, *weights])
    # Not a matrix product, whose rounding differs between columns and would break ties.
    deviations = (weights[:, None] * (ratings - means)).sum(axis=0)
    return np.asarray(means[0] + deviations / (weights.sum() or 1))


def pearson(ratings: Floats) -> Floats:
    """Of each later row with the first. Negative ones could zero a denominator, so they are 0."""
    centred = ratings - ratings.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", centred, centred))
    correlations = centred[1:] @ centred[0] / np.maximum(lengths[1:] * lengths[0], 1e-9)
    return np.asarray(np.maximum(correlations, 0))


def _nearest(similarities: Scores, count: int) -> Rows:
    # Rounded so that readers who are equally alike are taken in order of recency.
    return np.argsort(-similarities.round(5), kind="stable")[:count]


def _batch(request: Request, candidates: Candidates) -> tuple[Candidates, Rows]:
    """The articles that means and correlations run over, and the candidates' places in them."""
    own = request.live_rows(r.document.id for r in request.reader.history.reads[-OWN_READS:])
    clicks = request.crowd.clicks
    lately = clicks.rows[: clicks.size][-CROWD_READS:]
    rows = np.concatenate([candidates.rows, own, lately[lately >= 0]])
    rows, places = np.unique(rows, return_inverse=True)
    return Candidates(request.index, rows), places[: len(candidates)]


def _have_read(readers: Sequence[UserState], batch: Candidates) -> Floats:
    """(readers, batch): 1 for a read, and otherwise 0."""
    histories = [reader.history.reads for reader in readers]
    rows = batch.index.rows(read.document.id for reads in histories for read in reads)
    owners = np.repeat(np.arange(len(readers)), [len(reads) for reads in histories])
    inside = np.isin(rows, batch.rows)
    read = np.zeros((len(readers), len(batch)), np.float32)
    read[owners[inside], np.searchsorted(batch.rows, rows[inside])] = 1
    return read


def _tree_scores(views: Sequence[TreeView], batch: Candidates) -> Floats:
    codes, paths = batch.categories
    scores = np.zeros((len(views), len(batch)), np.float32)
    for row, view in zip(scores, views, strict=True):
        if view.vectors.size:
            row[:] = normalise(predict(view, batch.vectors @ view.vectors.T, codes, paths))
    return scores


def _flat_scores(readers: Sequence[UserState], batch: Candidates) -> Floats:
    sums = np.zeros((len(readers), batch.vectors.shape[1]), np.float32)
    for row, reader in zip(sums, readers, strict=True):
        row[:] = np.array([read.analysis.vector for read in reader.history.reads]).sum(axis=0)
    return normalise(sums @ batch.vectors.T)


def _trust(reader: UserState) -> float:
    return min(len(reader.history.reads) / ENOUGH_READS, 1)


def _hybrid(one: UserState, other: UserState) -> float:
    """Melville's hybrid weight: trust in both content models, plus a weight for co-reading."""
    mine, theirs = ({read.document.id for read in r.history.reads} for r in (one, other))
    both = _trust(one) + _trust(other)
    harmonic_mean = 2 * _trust(one) * _trust(other) / both if both else 0.0
    return harmonic_mean + min(len(mine & theirs) / ENOUGH_READS, 1)
