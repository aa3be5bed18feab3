"""The rankers that can be chosen by name."""

from mynews.engine.ranking import baselines, collaborative, profiles
from mynews.engine.ranking.default import DefaultRanker
from mynews.engine.ranking.ranker import Ranker


def built_in(default: DefaultRanker) -> dict[str, Ranker]:
    """None of them learns anything of its own, so those that nobody asks for cost nothing."""
    return {
        "default": default,
        "tree": profiles.Tree(),
        "pva": profiles.PersonalView(),
        "pbcf": collaborative.PBCF(),
        "cbcf": collaborative.CBCF(),
        "mbcf": collaborative.MBCF(),
        "som": profiles.SelfOrganisingMap(),
        "newest": baselines.Newest(),
        "popular": baselines.Popular(),
        "centroid": baselines.Centroid(),
        "item-knn": baselines.ItemNeighbours(),
        "random": baselines.Random(),
    }
