"""The paper's day 3 on real news: the tree against PVA, for readers who change threads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mynews.domain.categories import section_of
from mynews.engine.documents import Document
from mynews.engine.stories.analyser import Analyser
from mynews.errors import InputError
from mynews.evaluation.metrics import Ranking, Values
from mynews.evaluation.streams import Stream
from mynews.evaluation.timeline import Arrivals
from mynews.evaluation.tree_paper.calibration import QUANTILE, event_threshold, with_tfidf
from mynews.evaluation.tree_paper.experiments import OURS, SENTENCES, TFIDF
from mynews.evaluation.tree_paper.moving_readers import (
    ReaderConfig,
    Readers,
    Visit,
    is_tested,
    periods_of,
)
from mynews.evaluation.tree_paper.sweep import Period, scored
from mynews.papers.trees import LITERAL, PVA, TUNED, TreeVariant
from mynews.service.progress import Progress, silent

READERS = 100
FIRST_POLLS = 3
"""These calibrate the threshold and start the profiles. The rest are the test."""
KINDS = {"a thread alone": ReaderConfig(), "a thread and two subjects": ReaderConfig(subjects=2)}
ONE_LEVEL = "paper's, TF-IDF, one level"
"""With top categories alone, the tree and PVA differ in nothing but events."""
OTHER_QUANTILES = [0.8, 0.99]

MEASURES: dict[str, Callable[[Ranking], float]] = {
    "auc": Ranking.auc,
    **{f"precision@{depth}": partial(Ranking.precision, depth=depth) for depth in (5, 10, 20)},
}
BY_EVENTS, READS_BY_EVENTS = "by events", "reads by events"
Figures = dict[str, Values]
"""Each of the `MEASURES`, and the shares that go to event nodes, with one value for each list."""


@dataclass(frozen=True, slots=True)
class Contest:
    """One kind of reader, and one reading of the paper."""

    readers: str
    reading: str
    threshold: float
    visits: list[Visit]
    tree: Figures
    pva: Figures
    without_events: Figures
    """The same tree, if it never splits."""
    other_thresholds: dict[float, Figures]


def run_contests(
    stream: Stream, analyser: Analyser, progress: Progress = silent, readers: int = READERS
) -> list[Contest]:
    if len(stream.polls) <= FIRST_POLLS:
        raise InputError(f"{stream.name}: a stream needs more than {FIRST_POLLS} polls.")
    start = stream.polls[FIRST_POLLS].at.timestamp()
    encoded = _analysed(stream, analyser, progress)
    tfidf = with_tfidf(encoded.values())
    readings = [
        (TFIDF, tfidf, LITERAL),
        (ONE_LEVEL, _in_top_categories(tfidf), LITERAL),
        (SENTENCES, encoded, LITERAL),
        (OURS, encoded, TUNED),
    ]
    population, contests = Readers(stream, encoded), list[Contest]()
    for kind, config in KINDS.items():
        visits = [list(population.visits(config, seed)) for seed in range(readers)]
        tested = [visit for reader in visits for visit in reader if is_tested(visit, start)]
        if not tested:
            raise InputError(f"{stream.name}: too few threads run for a reader to change between.")
        for reading, documents, variant in readings:
            progress("Following threads", len(contests), len(KINDS) * len(readings))
            measure = partial(_figures, [periods_of(each, documents, start) for each in visits])
            threshold, *others = _thresholds(
                variant, [d for d in documents.values() if d.time < start]
            )
            contests.append(
                Contest(
                    kind,
                    reading,
                    threshold,
                    tested,
                    measure(variant.with_settings(threshold=threshold)),
                    measure(PVA),
                    measure(variant.without_events()),
                    {other: measure(variant.with_settings(threshold=other)) for other in others},
                )
            )
    return contests


def _thresholds(variant: TreeVariant, early: list[Document]) -> list[float]:
    """The one to report, and then others that show how much the choice matters."""
    if variant is TUNED:
        return [TUNED.config.threshold]
    calibrated = [event_threshold(early, quantile) for quantile in (QUANTILE, *OTHER_QUANTILES)]
    return list(dict.fromkeys([*calibrated, variant.config.threshold]))


def _analysed(stream: Stream, analyser: Analyser, progress: Progress) -> dict[str, Document]:
    arrivals = Arrivals([article for poll in stream.polls for article in poll.articles], analyser)
    documents: dict[str, Document] = {}
    for done, poll in enumerate(stream.polls):
        progress("Analysing articles", done, len(stream.polls))
        arrivals.mentioned([article.id for article in poll.articles], poll.at.timestamp())
        documents.update((document.id, document) for document in arrivals.take())
    return documents


def _in_top_categories(documents: dict[str, Document]) -> dict[str, Document]:
    return {
        id_: replace(d, analysis=replace(d.analysis, category=section_of(d.analysis.category)))
        for id_, d in documents.items()
        if d.analysis
    }


def _figures(users: list[list[Period]], variant: TreeVariant) -> Figures:
    lists = list(scored(users, variant))
    return {
        BY_EVENTS: np.array([each.by_events for each in lists]),
        READS_BY_EVENTS: np.array([each.reads_by_events for each in lists]),
    } | {
        name: np.array([measure(each.ranking) for each in lists])
        for name, measure in MEASURES.items()
    }
