"""The papers' rankers that need nothing but one reader's profile."""

from mynews.engine.interests.tree import PAPER, PVA, TreeView, normalise
from mynews.engine.ranking.ranker import Candidates, Request, Scores


def _predict(view: TreeView, candidates: Candidates) -> Scores:
    return normalise(view.predict(candidates.dot(view.vectors), *candidates.categories)[0])


class Tree:
    reason = "Ranked by your interest tree."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        settings = PAPER if request.paper else request.reader.tree.settings
        return _predict(request.reader.view(settings, request.now), candidates)


class PersonalView:
    """PVA, the first paper's baseline: a tree of fixed categories alone."""

    reason = "Ranked by the categories that you read."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return _predict(request.reader.view(PVA, request.now), candidates)


class SelfOrganisingMap:
    reason = "Ranked by your context map."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        return request.reader.context.relevance(candidates.vectors)
