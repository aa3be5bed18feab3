"""The papers' rankers and the baselines, by name. None learns, so an unused one costs nothing."""

from dataclasses import dataclass

from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.papers import baselines
from mynews.papers.collaborative import CBCF, MBCF, PBCF
from mynews.papers.trees import LITERAL, PVA, TUNED, TreeVariant, normalise, predict, tree_of


@dataclass(frozen=True)
class TreeRanker:
    tree: TreeVariant = TUNED
    reason: str = "Ranked by the categories and events that you read."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        view = tree_of(request.reader, self.tree, request.now)
        return normalise(predict(view, candidates.dot(view.vectors), *candidates.categories))


class MapRanker:
    """The Filtering score of the second paper's section 3.1: the cosine to the best unit."""

    reason = "Ranked by your context map."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        scores: Scores = request.reader.context_map.cosines(candidates.vectors).max(axis=1)
        return scores


@dataclass(frozen=True)
class OrNewest:
    """A ranker that needs other readers. Without any, it says so and gives the newest articles."""

    ranker: Ranker

    @property
    def reason(self) -> str:
        return self.ranker.reason

    def score(self, request: Request, candidates: Candidates) -> Scores:
        ranker = self.ranker if _has_others(request) else baselines.Newest()
        return ranker.score(request, candidates)

    def explain(self, request: Request, candidates: Candidates) -> list[str]:
        alone = "Among the newest articles. This ranker needs other readers, and has none."
        return [self.reason if _has_others(request) else alone] * len(candidates)


def _has_others(request: Request) -> bool:
    return bool(request.peers(1))


RANKERS: dict[str, Ranker] = {
    "tree": TreeRanker(),
    "pva": TreeRanker(PVA, "Ranked by the categories that you read."),
    "pbcf": PBCF(),
    "cbcf": CBCF(),
    "mbcf": OrNewest(MBCF()),
    "som": MapRanker(),
    "newest": baselines.Newest(),
    "popular": OrNewest(baselines.Popular()),
    "centroid": baselines.Centroid(),
    "item-knn": OrNewest(baselines.ItemNeighbours()),
    "random": baselines.Random(),
}

LITERAL_RANKERS: dict[str, Ranker] = {
    "tree-literal": TreeRanker(LITERAL),
    "pbcf-literal": PBCF(tree=LITERAL, stories=False),
}


def literal_name(name: str) -> str:
    """The ranker that `--paper` selects. Most have only one reading.

    >>> literal_name("tree"), literal_name("som")
    ('tree-literal', 'som')
    """
    return f"{name}-literal" if f"{name}-literal" in LITERAL_RANKERS else name
