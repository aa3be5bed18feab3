"""Running the paper's comparisons, with its own settings and with ours."""

from dataclasses import dataclass, replace

from mynews.engine.ranking.ranker import Ranker
from mynews.engine.stories.analyser import Analyser
from mynews.errors import InputError
from mynews.evaluation.comparison import Comparison, compare
from mynews.evaluation.logs import Log
from mynews.evaluation.timeline import Timeline, build_timeline
from mynews.evaluation.tree_paper.daily import daily_lists, halfway
from mynews.evaluation.tree_paper.hierarchy import with_hierarchy
from mynews.evaluation.tree_paper.sweep import Mapper, periods, sweep
from mynews.papers.collaborative import PBCF
from mynews.papers.rankers import LITERAL_RANKERS, RANKERS, literal_name
from mynews.papers.trees import LITERAL, LITERAL_CONFIG, CategoryTreeConfig
from mynews.service.progress import Progress

COMPARED = ["tree", "pva", "pbcf", "cbcf", "mbcf", "centroid", "popular", "random"]
CATEGORY_OGM = "pbcf, OGM on categories"
NEIGHBOURS = [10, 30, 60]
SELF_WEIGHTS = [0.5, 2.0, 8.0]

Curves = dict[str, dict[str, float]]
"""The AUC, by setting and then by its value."""


@dataclass(frozen=True, slots=True)
class Reading:
    """One reading of the paper: the settings that its methods are run with."""

    rankers: dict[str, Ranker]
    tree: CategoryTreeConfig
    pbcf: PBCF


LITERAL_READING = Reading(
    {name: (RANKERS | LITERAL_RANKERS)[literal_name(name)] for name in COMPARED},
    LITERAL_CONFIG,
    PBCF(tree=LITERAL, stories=False),
)
OUR_READING = Reading(
    {name: RANKERS[name] for name in COMPARED} | {CATEGORY_OGM: PBCF(stories=False)},
    CategoryTreeConfig(),
    PBCF(),
)


@dataclass(frozen=True, slots=True)
class Run:
    comparison: Comparison
    """On the later half of the log."""
    tree_sweep: Curves
    """On the earlier half, like the next. Both are empty if it has no daily list."""
    filter_sweep: Curves


def run_experiments(
    log: Log, analyser: Analyser, reading: Reading, *, progress: Progress, mapper: Mapper = map
) -> Run:
    if not log.events:
        raise InputError(f"{log.name}: nothing to test on, as it has no events.")
    timeline = build_timeline(log, analyser, progress=progress)
    start = halfway(timeline)
    given = {article.id: article.category for article in log.articles}
    timeline = daily_lists(with_hierarchy(timeline, given, start))
    comparison = compare(timeline, reading.rankers, start, progress)

    earlier = replace(timeline, steps=[step for step in timeline.steps if step.at < start])
    if not earlier.trials():
        return Run(comparison, {}, {})
    tree_sweep = sweep(periods(earlier), reading.tree, mapper)
    return Run(comparison, tree_sweep, _filter_sweep(earlier, reading.pbcf, progress))


def _filter_sweep(timeline: Timeline, base: PBCF, progress: Progress) -> Curves:
    """A filter needs the whole crowd, so all its settings share one replay."""
    tried = {
        "neighbours": {str(count): replace(base, neighbours=count) for count in NEIGHBOURS},
        "self_weight": {str(weight): replace(base, self_weight=weight) for weight in SELF_WEIGHTS},
    }
    rankers = {repr(ranker): ranker for row in tried.values() for ranker in row.values()}
    start = timeline.steps[0].at
    means = compare(timeline, rankers, start, progress).means()
    return {
        name: {value: means[repr(ranker)]["auc"] for value, ranker in row.items()}
        for name, row in tried.items()
    }
