"""Comparing rankers on one replay."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from mynews.domain.times import Seconds, iso, moment
from mynews.engine.documents import Mask
from mynews.engine.engine import Engine
from mynews.engine.ranking.ranker import Ranker
from mynews.errors import InputError
from mynews.evaluation.beyond_accuracy import BeyondAccuracy, pasts
from mynews.evaluation.intervals import Estimate, bootstrap, mean
from mynews.evaluation.metrics import Ranking, Values, repeat_rate
from mynews.evaluation.replay import Replay
from mynews.evaluation.timeline import Timeline
from mynews.evaluation.trials import Trial
from mynews.service.progress import Progress, silent
from mynews.service.rankers import available_rankers

TOP = 20
HISTORY_LENGTHS = [0, 1, 5, 20, 50]
"""Where each group of trials begins, by how many reads of the user were known."""

Measures = dict[str, Callable[[Ranking], float]]

OF_THE_TOP: Measures = {
    "hr@20": lambda ranking: ranking.hit_rate(TOP),
    "mrr@20": lambda ranking: ranking.reciprocal_rank(TOP),
    "ndcg@5": lambda ranking: ranking.ndcg(5),
    "ndcg@10": lambda ranking: ranking.ndcg(10),
    "precision@5": lambda ranking: ranking.precision(5),
    "precision@10": lambda ranking: ranking.precision(10),
    "precision@20": lambda ranking: ranking.precision(TOP),
}
OF_A_WHOLE_LIST: Measures = {
    "auc": Ranking.auc,
    "mrr": Ranking.reciprocal_rank,
    "map": Ranking.average_precision,
}


@dataclass(frozen=True, slots=True)
class Comparison:
    log: str
    shown: bool
    """Whether shown lists were ranked, rather than everything."""
    trials: list[Trial]
    values: dict[str, dict[str, Values]]
    """By ranker and then metric, with one value for each trial."""
    coverage: dict[str, float]
    """The share of the articles on offer that were ever in a ranker's top 20."""
    seconds: dict[str, float]
    """CPU time spent ranking."""
    history_lengths: list[int]
    """For each trial, how many of the user's reads the rankers had been told of."""
    frozen: bool
    articles: int
    encoded: int
    """How many of the articles the encoder understood."""
    baseline: str
    """The ranker that every output takes differences from."""

    def means(self) -> dict[str, dict[str, float]]:
        return {
            ranker: {metric: mean(values) for metric, values in metrics.items()}
            | {"coverage": self.coverage[ranker]}
            for ranker, metrics in self.values.items()
        }

    def estimate(
        self, ranker: str, metric: str, minus: str | None = None, among: Mask | None = None
    ) -> Estimate:
        """With `minus`, how far the ranker is ahead of that other one on the same trials."""
        values = self.values[ranker][metric] - (self.values[minus][metric] if minus else 0)
        if among is not None:
            values = np.where(among, values, np.nan)
        return bootstrap(values, groups=[trial.user for trial in self.trials])

    def by_history(self) -> dict[str, Mask]:
        """The trials in each range of `history_lengths` that has any, such as "5-19"."""
        lengths, groups = np.array(self.history_lengths), {}
        for low, end in pairwise([*HISTORY_LENGTHS, math.inf]):
            name = (
                f"{low}+" if end == math.inf else f"{low}-{end - 1}" if end > low + 1 else f"{low}"
            )
            groups[name] = (low <= lengths) & (lengths < end)
        return {name: members for name, members in groups.items() if members.any()}


def compare(
    timeline: Timeline,
    rankers: Mapping[str, Ranker],
    test_from: Seconds | None = None,
    progress: Progress = silent,
    freeze: bool = False,
) -> Comparison:
    """Measure the rankers on the trials from `test_from` on: by default, the last fifth.

    With `freeze`, they are told of no event from then on.
    """
    trials = _trials_from(timeline, test_from)
    start = trials[0].at if test_from is None else test_from
    frozen_from = start if freeze else math.inf
    replay = Replay(timeline, rankers, progress, frozen_from)
    analyses = {id_: d.analysis for id_, d in timeline.documents().items() if d.analysis}
    stories = {id_: analysis.story for id_, analysis in analyses.items()}
    vectors = {id_: analysis.vector for id_, analysis in analyses.items()}
    measures = OF_A_WHOLE_LIST | OF_THE_TOP if timeline.shown else OF_THE_TOP
    tallies = {name: _Tally(measures, stories) for name in rankers}
    tested, lengths = (trial for trial in replay if trial.at >= start), []
    for trial, past in zip(tested, pasts(timeline, start, frozen_from), strict=True):
        lengths.append(len(past.history))
        beyond = BeyondAccuracy(past, vectors, trial.wanted)
        for name, tally in tallies.items():
            tally.put(trial, replay.engine, name, beyond)

    offered = {article for trial in trials for article in trial.candidates or ()} or stories
    return Comparison(
        timeline.name,
        timeline.shown,
        trials,
        {name: tally.columns() for name, tally in tallies.items()},
        {name: len(tally.covered) / max(len(offered), 1) for name, tally in tallies.items()},
        {name: tally.seconds for name, tally in tallies.items()},
        lengths,
        freeze,
        len(analyses),
        timeline.encoded,
        baseline=next(iter(rankers), ""),
    )


def compare_apart(
    executor: Executor,
    timeline: Timeline,
    rankers: Mapping[str, str],
    test_from: Seconds | None,
    freeze: bool = False,
) -> Comparison:
    """As `compare`, with a replay for each ranker so that several machines can share the work.

    `rankers` maps each result's name to the name of an installed ranker.
    """
    each = partial(_compare_one, timeline, test_from, freeze)
    first, *others = executor.map(each, rankers.items())
    for other in others:
        first.values.update(other.values)
        first.coverage.update(other.coverage)
        first.seconds.update(other.seconds)
    return first


def _compare_one(
    timeline: Timeline, test_from: Seconds | None, freeze: bool, names: tuple[str, str]
) -> Comparison:
    label, name = names
    return compare(timeline, {label: available_rankers({})[name]}, test_from, freeze=freeze)


def _trials_from(timeline: Timeline, start: Seconds | None) -> list[Trial]:
    trials = timeline.trials()
    if not trials:
        raise InputError(
            f"{timeline.name}: nothing to test on. That takes a shown list that was partly read,"
            " or a second read by one user."
        )
    if start is None:
        start = trials[len(trials) * 4 // 5].at
    if trials[-1].at < start:
        first, last = (iso(moment(trial.at)) for trial in (trials[0], trials[-1]))
        raise InputError(
            f"{timeline.name}: nothing to test on from {iso(moment(start))}."
            f" Choose a time between {first} and {last}."
        )
    return [trial for trial in trials if trial.at >= start]


class _Tally:
    def __init__(self, measures: Measures, stories: dict[str, str]) -> None:
        self.covered: set[str] = set()
        self.seconds = 0.0
        self._measures, self._stories = measures, stories
        self._values: dict[str, list[float]] = defaultdict(list)

    def put(self, trial: Trial, engine: Engine, ranker: str, beyond: BeyondAccuracy) -> None:
        started = time.process_time()
        size = len(trial.candidates) if trial.candidates else TOP
        ids, scores = engine.scores(trial.user, trial.candidates, trial.at, ranker, size)
        self.seconds += time.process_time() - started

        relevant = [article in trial.wanted for article in ids]
        ranking = Ranking.by_score(scores, relevant, missing=len(trial.wanted) - sum(relevant))
        for metric, measure in self._measures.items():
            self._values[metric].append(measure(ranking))
        for metric, value in beyond.measure(ids).items():
            self._values[metric].append(value)
        stories = np.array([self._stories[article] for article in ids[:TOP]])
        self._values["repeats"].append(repeat_rate(stories[:, None] == stories))
        self.covered.update(ids[:TOP])

    def columns(self) -> dict[str, Values]:
        return {metric: np.array(values) for metric, values in self._values.items()}
