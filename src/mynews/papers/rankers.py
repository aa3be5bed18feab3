"""The papers' rankers and the baselines, by name. None learns, so an unused one costs nothing."""

from dataclasses import dataclass

from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.papers import baselines
from mynews.papers.collaborative import CBCF, MBCF, PBCF
from mynews.papers.trees import LITERAL, PVA, TreeVariant, normalise, tree_of


@dataclass(frozen=True)
class TreeRanker:
    tree: TreeVariant | None = None
    """By default, the user's own."""
    reason: str = "Ranked by your interest tree."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        view = tree_of(request.reader, self.tree, request.now)
        return normalise(view.predict(candidates.dot(view.vectors), *candidates.categories))


class MapRanker:
    """The Filtering score of the second paper's section 3.1: the cosine to the best unit."""

    reason = "Ranked by your context map."

    def score(self, request: Request, candidates: Candidates) -> Scores:
        scores: Scores = request.reader.context_map.cosines(candidates.vectors).max(axis=1)
        return scores


RANKERS: dict[str, Ranker] = {
    "tree": TreeRanker(),
    "pva": TreeRanker(PVA, "Ranked by the categories that you read."),
    "pbcf": PBCF(),
    "cbcf": CBCF(),
    "mbcf": MBCF(),
    "som": MapRanker(),
    "newest": baselines.Newest(),
    "popular": baselines.Popular(),
    "centroid": baselines.Centroid(),
    "item-knn": baselines.ItemNeighbours(),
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
