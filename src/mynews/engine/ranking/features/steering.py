"""The user's explicit instructions, whose weights are fixed; and position bias."""

import numpy as np

from mynews.engine.documents import Floats
from mynews.engine.ranking import interests
from mynews.engine.ranking.features.feature import Cost, Prior, Theme, feature
from mynews.engine.ranking.ranker import Candidates, Request


@feature(Cost.CHEAP, Prior(2.0, 0.0), Theme.BOOST)
def boosted(request: Request, candidates: Candidates) -> Floats | None:
    members = [interests.membership(request, candidates, i) for i in interests.boosted(request)]
    return np.max(members, axis=0) if members else None


@feature(Cost.COSTLY, Prior(-6.0, 0.0), Theme.DISLIKE)
def disliked(request: Request, candidates: Candidates) -> Floats | None:
    if not (dislikes := request.reader.history.dislikes):
        return None
    cosines = candidates.dot(np.array([read.analysis.vector for read in dislikes]))
    excess = np.maximum(cosines - request.config.features.unrelated_cosine, 0)
    return np.asarray(np.sqrt(np.vecdot(excess, excess)))


@feature(Cost.COSTLY, Prior(-0.5, 0.3), Theme.SHOWN_BEFORE)
def position(request: Request, candidates: Candidates) -> Floats | None:
    """Known only in training. Learning its weight keeps position bias out of the other weights."""
    if request.impression is None:
        return None
    positions = [request.impression.positions[document.id] for document in candidates.documents]
    return np.asarray(np.log1p(np.maximum(positions, 0)), np.float32)
