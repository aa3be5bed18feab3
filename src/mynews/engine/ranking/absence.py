"""The answer to "why wasn't this in my edition?"."""

import numpy as np

from mynews.domain.queries import Query
from mynews.engine.ranking import eligibility
from mynews.engine.ranking.default import judge
from mynews.engine.ranking.folding import Stories
from mynews.engine.ranking.listing import Pick
from mynews.engine.ranking.order import best_first
from mynews.engine.ranking.ranker import Candidates, Ranker, Request
from mynews.engine.ranking.wording import quoted


def explain(ranker: Ranker, request: Request, query: Query, row: int, edition: list[Pick]) -> str:
    index, article = request.index, request.index.documents[row].id
    for place, pick in enumerate(edition, start=1):
        if pick.id == article:
            return f"An edition made now would have it at number {place}. {pick.reason}"
        if article in pick.also:
            lead = request.articles.find([pick.id])[pick.id]
            return f"It is folded beneath {quoted(lead.title)}, another report of the same story."
    if not request.visible[row]:
        return "It has not been published yet."
    for bar in eligibility.bars(request, query):
        if bar.barred[row]:
            return bar.why
    if query.variety and Stories(request).spent[row]:
        return "You have read or disliked another report of this story, and this one adds little."

    candidates = Candidates(index, np.flatnonzero(eligibility.eligible(request, query)))
    scored = judge(ranker, request, candidates)
    own = int(np.searchsorted(candidates.rows, row))
    order = best_first(candidates, scored.scores)
    place = int(np.flatnonzero(order == own)[0]) + 1
    standing = f"It ranks {place:,} of {len(candidates):,} unread articles"
    if place <= query.size:
        return f"{standing}, but gave way to keep the edition varied."
    shortfall = scored.shortfall(own, order[: query.size])
    return f"{standing}: {shortfall}." if shortfall else f"{standing}."
