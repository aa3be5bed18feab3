"""Lists in order of relevance alone."""

from collections.abc import Collection
from dataclasses import dataclass

from mynews.engine.memory.columns import Rows
from mynews.engine.ranking.default import Scored, judge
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


def by_relevance(
    ranker: Ranker, request: Request, rows: Rows, size: int | None, shortlist: int
) -> tuple[Scored, Rows]:
    """Scores, and the places of the best `size` (or of all) in order."""
    candidates = Candidates(request.index, rows)

    def narrow(rough: Scores) -> Rows:
        return best_first(candidates, rough, max(shortlist, 2 * (size or 0)))

    scored = judge(ranker, request, candidates, None if size is None else narrow)
    return scored, best_first(scored.candidates, scored.scores, size)


def picks(scored: Scored, places: Rows, exploring: Collection[int] = ()) -> list[Pick]:
    ids = [document.id for document in scored.candidates[places].documents]
    return list(map(Pick, ids, scored.scores[places].tolist(), scored.reasons(places, exploring)))
