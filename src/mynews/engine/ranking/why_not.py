"""The answer to "why wasn't this in my edition?"."""

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.documents import Mask
from mynews.engine.ranking import pipeline
from mynews.engine.ranking.candidates import filters
from mynews.engine.ranking.ranker import Candidates, Ranker, Request
from mynews.engine.ranking.rerank import user_stories
from mynews.engine.text.labels import quote_title


def why_not(ranker: Ranker, request: Request, query: Query, row: int, allowed: Mask) -> str:
    index = request.index
    if not allowed[row]:
        whys = (each.why for each in filters(request, query) if each.excluded[row])
        if index.documents[row].is_published(request.now):
            return next(whys, "It is not in any feed that you follow.")
        return next(whys, "It has not been published yet.")
    for place, pick in enumerate(pipeline.recommend(ranker, request, query, allowed), start=1):
        if pick.id == index.documents[row].id:
            return f"An edition made now would have it at number {place}. {pick.reason}"
        if index.documents[row].id in pick.also:
            lead = quote_title(index.documents[index.rows([pick.id])[0]].title)
            return f"It is folded beneath {lead}, another report of the same story."
    if query.variety and user_stories(request).repeats[row]:
        return "You have read or disliked another report of this story, and this one adds little."
    return _why_outranked(ranker, request, query, row, Candidates(index, np.flatnonzero(allowed)))


def _why_outranked(
    ranker: Ranker, request: Request, query: Query, row: int, pool: Candidates
) -> str:
    own, count = np.searchsorted(pool.rows, [row]), request.config.candidates.shortlist
    estimates = pipeline.estimate(ranker, request, pool)
    rough_place = int(np.count_nonzero(estimates > estimates[own])) + 1
    shortlist = pool[np.union1d(pool.best(estimates, count), own)]

    own = np.searchsorted(shortlist.rows, [row])
    order = shortlist.best(pipeline.score(ranker, request, shortlist))
    place = int(np.flatnonzero(order == own)[0]) + 1
    rank = f"about {rough_place:,}" if rough_place > count and place > query.size else place
    standing = f"It ranks {rank} of {len(pool):,} unread articles"
    if place <= query.size:
        return f"{standing}, but gave way to keep the edition varied."
    loss = ""
    if hasattr(ranker, "explain_loss"):
        loss = ranker.explain_loss(request, shortlist[own], shortlist[order[: query.size]])
    return f"{standing}: {loss}." if loss else f"{standing}."
