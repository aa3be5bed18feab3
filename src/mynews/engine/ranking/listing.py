"""Lists in order of relevance alone."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from mynews.engine.memory.columns import Rows
from mynews.engine.ranking.default import Scored, judge
from mynews.engine.ranking.eligibility import objections
from mynews.engine.ranking.order import best_first
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores


@dataclass(frozen=True, slots=True)
class Pick:
    id: str
    score: float
    reason: str
    also: tuple[str, ...] = ()
    """The story's other reports."""
    update: bool = False
    """Whether it follows up a story that the reader has read."""


def shortlist_for(size: int) -> int:
    """How many candidates the costly signals are worked out for."""
    return max(200, 2 * size)


def by_relevance(
    ranker: Ranker, request: Request, rows: Rows, size: int | None
) -> tuple[Scored, Rows]:
    """Scores, and the places of the best `size` (or of all) in order."""
    candidates = Candidates(request.index, rows)

    def narrow(rough: Scores) -> Rows:
        return best_first(candidates, rough, shortlist_for(size or 0))

    scored = judge(ranker, request, candidates, None if size is None else narrow)
    return scored, best_first(scored.candidates, scored.scores, size)


def reranked(ranker: Ranker, request: Request, rows: Rows) -> tuple[Scored, Rows]:
    """As `by_relevance` for all the rows, with those that the reader has ruled out last."""
    scored, places = by_relevance(ranker, request, rows, None)
    for bar in objections(request):
        places = places[np.argsort(bar.barred[rows[places]], stable=True)]
    return scored, places


def bare(scored: Scored, places: Rows) -> tuple[list[str], Scores]:
    return [document.id for document in scored.candidates[places].documents], scored.scores[places]


def picks(scored: Scored, places: Rows, exploring: Collection[int] = ()) -> list[Pick]:
    ids, scores = bare(scored, places)
    return list(map(Pick, ids, scores.tolist(), scored.reasons(places, exploring)))
