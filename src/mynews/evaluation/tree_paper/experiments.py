"""Running the paper's comparisons, with its own settings and with ours."""

from dataclasses import dataclass, replace

from mynews.engine.documents import Seconds
from mynews.engine.interests.tree import OURS
from mynews.engine.ranking.collaborative import PBCF
from mynews.engine.ranking.ranker import Ranker
from mynews.engine.stories.analyser import Analyser
from mynews.engine.stories.taxonomy import Taxonomy
from mynews.engine.text.encoder import Encoder
from mynews.evaluation.comparison import Comparison, compare
from mynews.evaluation.logs import Log
from mynews.evaluation.timeline import Timeline, build_timeline
from mynews.evaluation.tree_paper.daily import daily_lists, halfway
from mynews.evaluation.tree_paper.hierarchy import with_hierarchy
from mynews.evaluation.tree_paper.sweep import Mapper, quizzes, sweep
from mynews.service.progress import Progress

CONTENDERS = ["tree", "pva", "pbcf", "cbcf", "mbcf"]
BASELINES = ["centroid", "popular", "random"]
CATEGORY_OGM = "pbcf, OGM on categories"
NEIGHBOURS = [5, 30, 80]
SELF_WEIGHTS = [0.5, 2, 8]

Curves = dict[str, dict[str, float]]
"""By setting and then by its value, the precision at 10."""


@dataclass(frozen=True, slots=True)
class Results:
    literal: Comparison
    """TF-IDF vectors and the paper's settings."""
    ours: Comparison
    sensitivity: Curves
    """On the days before the test."""


def run_experiments(
    log: Log, encoder: Encoder | None, taxonomy: Taxonomy, progress: Progress, mapper: Mapper = map
) -> Results:
    literal, start = _daily(log, Analyser(None, taxonomy), progress)
    ours = _daily(log, Analyser(encoder, taxonomy), progress)[0] if encoder else literal
    custom = {CATEGORY_OGM: PBCF(stories=False)}
    return Results(
        compare(literal, CONTENDERS, start, paper=True, progress=progress),
        compare(ours, CONTENDERS + BASELINES, start, custom=custom, progress=progress),
        _sensitivity(ours, start, progress, mapper),
    )


def _daily(log: Log, analyser: Analyser, progress: Progress) -> tuple[Timeline, Seconds]:
    timeline = build_timeline(log, analyser, progress=progress)
    start = halfway(timeline)
    given = {article.id: article.category for article in log.articles}
    return daily_lists(with_hierarchy(timeline, given, start)), start


def _sensitivity(timeline: Timeline, start: Seconds, progress: Progress, mapper: Mapper) -> Curves:
    earlier = replace(timeline, steps=[step for step in timeline.steps if step.at < start])
    if not earlier.trials():
        return {}
    filters = {
        "neighbours": {str(count): PBCF(neighbours=count) for count in NEIGHBOURS},
        "self_weight": {str(weight): PBCF(self_weight=weight) for weight in SELF_WEIGHTS},
    }
    custom: dict[str, Ranker] = {repr(f): f for row in filters.values() for f in row.values()}
    means = compare(earlier, [], float("-inf"), custom=custom, progress=progress).means()
    return sweep(quizzes(earlier), OURS, mapper) | {
        name: {value: means[repr(tried)]["precision@10"] for value, tried in row.items()}
        for name, row in filters.items()
    }
