"""Best first, with ties broken by a hash of the id and so never by the order of input."""

import numpy as np

from mynews.engine.memory.columns import Rows
from mynews.engine.ranking.ranker import Candidates, Scores


def best_first(candidates: Candidates, scores: Scores, count: int | None = None) -> Rows:
    """The places among the candidates of the best `count`, or of them all."""
    if count is None or not 0 < count < len(scores):
        return np.lexsort((candidates.index.hashes[candidates.rows], -scores))[:count]
    places = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    hashes = candidates.index.hashes[candidates.rows[places]]
    return places[np.lexsort((hashes, -scores[places]))[:count]]


def best_of_each(codes: Rows, scores: Scores) -> Rows:
    """The places of the highest score for each code; several, where they tie."""
    best = np.full(codes.max(initial=0) + 1, -np.inf, scores.dtype)
    np.maximum.at(best, codes, scores)
    return np.flatnonzero(scores == best[codes])
