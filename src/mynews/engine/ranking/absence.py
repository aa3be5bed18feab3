"""The answer to "why wasn't this in my edition?"."""

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.memory.columns import Mask, Rows
from mynews.engine.ranking import eligibility
from mynews.engine.ranking.default import judge
from mynews.engine.ranking.edition import Edition
from mynews.engine.ranking.folding import Stories
from mynews.engine.ranking.listing import Pick
from mynews.engine.ranking.order import best_first
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.engine.ranking.wording import quoted

RIVALS = 200


def explain(ranker: Ranker, request: Request, query: Query, row: int, allowed: Mask) -> str:
    if not allowed[row]:
        return _why_barred(request, query, row)
    placed = _where_placed(request, row, Edition(ranker, request, query).compose(allowed))
    return placed or _why_outranked(ranker, request, query, row, allowed)


def _why_barred(request: Request, query: Query, row: int) -> str:
    whys = (bar.why for bar in eligibility.bars(request, query) if bar.barred[row])
    if request.index.documents[row].is_out(request.now):
        return next(whys, "It is not in any feed that you follow.")
    return next(whys, "It has not been published yet.")


def _where_placed(request: Request, row: int, edition: list[Pick]) -> str | None:
    article = request.index.documents[row].id
    for place, pick in enumerate(edition, start=1):
        if pick.id == article:
            return f"An edition made now would have it at number {place}. {pick.reason}"
        if article in pick.also:
            lead = request.index.documents[request.index.rows([pick.id])[0]]
            return f"It is folded beneath {quoted(lead.title)}, another report of the same story."
    return None


def _why_outranked(ranker: Ranker, request: Request, query: Query, row: int, allowed: Mask) -> str:
    if query.variety and Stories(request).spent[row]:
        return "You have read or disliked another report of this story, and this one adds little."
    candidates = Candidates(request.index, np.flatnonzero(allowed))
    own, rough_place = int(np.searchsorted(candidates.rows, row)), 0

    def narrow(rough: Scores) -> Rows:
        nonlocal rough_place
        rough_place = int(np.count_nonzero(rough > rough[own])) + 1
        return np.union1d(best_first(candidates, rough, RIVALS), [own])

    scored = judge(ranker, request, candidates, narrow)
    own = int(np.searchsorted(scored.candidates.rows, row))
    order = best_first(scored.candidates, scored.scores)
    place = int(np.flatnonzero(order == own)[0]) + 1
    rank = f"about {rough_place:,}" if rough_place > RIVALS and place > query.size else place
    standing = f"It ranks {rank} of {len(candidates):,} unread articles"
    if place <= query.size:
        return f"{standing}, but gave way to keep the edition varied."
    shortfall = scored.shortfall(own, order[: query.size])
    return f"{standing}: {shortfall}." if shortfall else f"{standing}."
