"""Running the paper's comparisons, with its own settings and with ours."""

from dataclasses import dataclass, replace

from mynews.domain.times import Seconds
from mynews.engine.ranking.ranker import Ranker
from mynews.engine.stories.analyser import Analyser
from mynews.errors import InputError
from mynews.evaluation.comparison import Comparison, compare
from mynews.evaluation.logs import Log
from mynews.evaluation.timeline import Timeline, build_timeline
from mynews.evaluation.tree_paper.calibration import event_threshold, with_tfidf
from mynews.evaluation.tree_paper.daily import daily_lists, halfway
from mynews.evaluation.tree_paper.hierarchy import with_hierarchy
from mynews.evaluation.tree_paper.sweep import Mapper, event_shares, periods, sweep
from mynews.papers.collaborative import PBCF
from mynews.papers.rankers import RANKERS, TreeRanker
from mynews.papers.trees import LITERAL, TUNED, TreeVariant
from mynews.service.progress import Progress

TFIDF, SENTENCES, OURS = "paper's, TF-IDF", "paper's, sentence vectors", "ours"
"""The readings of the paper: whose settings its tree has, and on which vectors."""
COMPARED = ["tree", "pva", "pbcf", "cbcf", "mbcf", "centroid", "popular", "random"]
CATEGORY_OGM = "pbcf, OGM on categories"
LITERAL_TREE = "tree, the paper's settings"
NO_EVENTS = "tree without events"
NEIGHBOURS = [10, 30, 60]
SELF_WEIGHTS = [0.5, 2.0, 8.0]

Curves = dict[str, dict[str, float]]
"""The AUC, by setting and then by its value."""


@dataclass(frozen=True, slots=True)
class Run:
    comparison: Comparison
    """On the later half of the log."""
    tree_sweep: Curves
    """On the earlier half, like the next. Both are empty if it has no daily list."""
    filter_sweep: Curves


@dataclass(frozen=True, slots=True)
class Results:
    literal: Run
    """With the paper's settings, on TF-IDF vectors."""
    ours: Run
    events: dict[str, list[float]]
    """By reading: its threshold, and the shares of candidates and reads that go to event nodes."""


def run_experiments(
    log: Log, analyser: Analyser, *, progress: Progress, mapper: Mapper = map
) -> Results:
    if not log.events:
        raise InputError(f"{log.name}: nothing to test on, as it has no events.")
    timeline = build_timeline(log, analyser, progress=progress)
    start = halfway(timeline)
    given = {article.id: article.category for article in log.articles}
    encoded = daily_lists(with_hierarchy(timeline, given, start))
    tfidf = encoded.with_documents(with_tfidf(encoded.documents().values()))
    literal, on_sentences = (_calibrated(each, start) for each in (tfidf, encoded))

    def run(timeline: Timeline, pbcf: PBCF, others: dict[str, Ranker]) -> Run:
        rankers = {name: RANKERS[name] for name in COMPARED}
        rankers.update(others, tree=TreeRanker(pbcf.tree), pbcf=pbcf)
        rankers[NO_EVENTS] = TreeRanker(pbcf.tree.without_events())
        comparison = compare(timeline, rankers, start, progress)
        if not (earlier := _before(timeline, start)).trials():
            return Run(comparison, {}, {})
        tree_sweep = sweep(periods(earlier), pbcf.tree, mapper)
        return Run(comparison, tree_sweep, _filter_sweep(earlier, pbcf, progress))

    others: dict[str, Ranker] = {
        CATEGORY_OGM: PBCF(stories=False),
        LITERAL_TREE: TreeRanker(on_sentences),
    }
    readings = [(TFIDF, tfidf, literal), (SENTENCES, encoded, on_sentences), (OURS, encoded, TUNED)]
    return Results(
        run(tfidf, PBCF(tree=literal, stories=False), {}),
        run(encoded, PBCF(), others),
        {
            name: [tree.config.threshold, *event_shares(periods(each), tree, start)]
            for name, each, tree in readings
        },
    )


def _before(timeline: Timeline, start: Seconds) -> Timeline:
    return replace(timeline, steps=[step for step in timeline.steps if step.at < start])


def _calibrated(timeline: Timeline, start: Seconds) -> TreeVariant:
    """The paper's tree, with a threshold from the articles that came before the test."""
    earlier = _before(timeline, start).documents().values()
    return LITERAL.with_settings(threshold=event_threshold(earlier))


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
