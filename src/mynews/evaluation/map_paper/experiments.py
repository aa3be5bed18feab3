"""The experiments of paper 2: its three lists to a depth of 500, and the overlap of contexts."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mynews.domain.filtering import Method
from mynews.evaluation.intervals import bootstrap
from mynews.evaluation.map_paper.trials import DRAWS, Collection, FilterTrial, Pair, name_of
from mynews.evaluation.plots import Lines, Plot, Series
from mynews.evaluation.report import Cell, Section, Table
from mynews.papers.ngram_map import LITERAL, REPAIRED, MapSettings, NgramMap
from mynews.papers.novelty import DEPTH, ResultList, coverage, result_list
from mynews.service.progress import Progress, silent

READINGS = {"literal": LITERAL, "repaired": REPAIRED}
VARIATIONS = {
    "General English, no IDF": replace(REPAIRED, general_english=True),
    "Weight as a point's length": replace(REPAIRED, weight_as_length=True),
    "Random start": replace(REPAIRED, random_start=True),
    "σ shrinks to zero": replace(REPAIRED, last_sigma=0),
    "Single words": replace(REPAIRED, n=1),
    "Pairs of words": replace(REPAIRED, n=2),
    "No balancing (α = 1)": replace(REPAIRED, alpha=1),
}
LISTS = (Method.FILTERING, Method.NOVELTY, Method.EXTENDED)
DEPTHS = list(range(10, DEPTH + 1, 10))


@dataclass(frozen=True, slots=True)
class Run:
    """One list of one trial."""

    figures: dict[str, float]
    curves: dict[str, list[float]]
    """A value for each of `DEPTHS`."""


Runs = dict[tuple[Pair, Method], list[Run]]


def reproduce_context(path: Path, progress: Progress = silent) -> list[Section]:
    collection = Collection(path)
    trials = {pair: collection.trials(pair) for pair in collection.pairs()}
    name = path.resolve().name
    sections = [_overlap(name, trials)]
    for reading, settings in READINGS.items():
        runs: Runs = defaultdict(list)
        for done, pair in enumerate(trials):
            progress(f"Context map, {reading}", done + 1, len(trials))
            for trial in trials[pair]:
                for method, run in _runs(trial, settings).items():
                    runs[pair, method].append(run)
        blocks: list[Table | Plot] = [*_tables(runs), _plot(name, reading, runs, trials)]
        sections.append(Section(f"Paper 2: the three lists on {name}, {reading}", blocks))
    return [*sections, _variations(name, [trial for each in trials.values() for trial in each])]


def _runs(trial: FilterTrial, settings: MapSettings) -> dict[Method, Run]:
    cosines = NgramMap(trial.task.context, settings).cosines(trial.task.stream)
    return {method: _run(trial, result_list(cosines, method)) for method in LISTS}


def _run(trial: FilterTrial, results: ResultList) -> Run:
    rows, winners = trial.task.stream[results.documents], results.winners.tolist()
    ranking = trial.ranking(rows, DEPTH)
    figures = {
        "P@20": ranking.precision(20),
        "P@100": ranking.precision(100),
        "MAP": ranking.average_precision(),
        "Mean score": float(results.scores.sum()) / max(len(rows), 1),
        "Coverage@100": coverage(winners[:100]),
        "Coverage@500": coverage(winners),
        "Repeats@20": trial.repeats(rows[:20]),
        "Balance@20": trial.balance(rows[:20]),
    }
    curves = {
        "Precision": [ranking.precision(depth) for depth in DEPTHS],
        "Coverage": [coverage(winners[:depth]) for depth in DEPTHS],
        "Mean score": [float(results.scores[:depth].sum()) / depth for depth in DEPTHS],
    }
    return Run(figures, curves)


def _tables(runs: Runs) -> list[Table]:
    names = list(next(iter(runs.values()))[0].figures)
    values = {key: np.array([list(r.figures.values()) for r in each]) for key, each in runs.items()}
    pooled = {
        wanted: np.concatenate([each for (_, method), each in values.items() if method == wanted])
        for wanted in LISTS
    }
    means: list[list[Cell]] = [
        [name_of(pair), str(method), *each.mean(axis=0).tolist()]
        for (pair, method), each in values.items()
    ]
    means += [["All", str(method), *each.mean(axis=0).tolist()] for method, each in pooled.items()]
    gaps = [(pooled[method] - pooled[Method.FILTERING]).T for method in LISTS[1:]]
    differences: list[list[Cell]] = [
        [name, *(bootstrap(gap[row]) for gap in gaps)] for row, name in enumerate(names)
    ]
    return [
        Table(f"Means of {DRAWS} draws of each context", ["Context", "List", *names], means),
        Table("Paired differences from Filtering", ["Measure", *map(str, LISTS[1:])], differences),
    ]


def _plot(name: str, reading: str, runs: Runs, trials: dict[Pair, list[FilterTrial]]) -> Plot:
    def series(pair: Pair, method: Method, measure: str) -> Series:
        curve = np.mean([run.curves[measure] for run in runs[pair, method]], axis=0)
        return Series(method.capitalize(), DEPTHS, curve.tolist())

    panels = []
    for pair, (trial, *_) in trials.items():
        for measure in ("Precision", "Coverage", "Mean score"):
            lines = [series(pair, method, measure) for method in LISTS]
            if measure == "Precision":
                chance = float(trial.relevant[trial.task.stream].mean())
                lines.append(Series("A random list", DEPTHS, [chance] * len(DEPTHS), True))
            panels.append(Lines(name_of(pair), "Depth", measure, lines))
    caption = (
        f"Figures 1 and 2, {reading}. The score is the cosine to the best unit for Filtering, "
        "and the novelty score for the other two."
    )
    return Plot(f"{name}-context-{reading}", caption, panels)


def _variations(name: str, trials: list[FilterTrial]) -> Section:
    def precisions(settings: MapSettings) -> NDArray[np.float64]:
        found = []
        for trial in trials:
            cosines = NgramMap(trial.task.context, settings).cosines(trial.task.stream)
            rows = trial.task.stream[result_list(cosines, Method.FILTERING).documents]
            found.append(trial.ranking(rows, DEPTH).precision(100))
        return np.array(found)

    repaired = precisions(REPAIRED)
    rows: list[list[Cell]] = []
    for change, settings in VARIATIONS.items():
        varied = precisions(settings)
        rows.append([change, float(varied.mean()), bootstrap(varied - repaired)])
    table = Table("The repaired Filtering list with one change", ["Change", "P@100", "Gain"], rows)
    return Section(f"Paper 2: what each setting is worth on {name}", [table])


def _overlap(name: str, trials: dict[Pair, list[FilterTrial]]) -> Section:
    """Table 1, on the first draw of each context."""
    contexts = {name_of(pair): each[0].task.context for pair, each in trials.items()}
    words = {pair: set(c.corpus.counts[c.rows].indices.tolist()) for pair, c in contexts.items()}
    rows = [
        [pair, *(f"{len(own & other) / len(own):.1%}" for other in words.values())]
        for pair, own in words.items()
    ]
    caption = "The share of each row's distinct words that the column's context also has"
    table = Table(caption, ["Context", *words], rows)
    return Section(f"Paper 2: overlap of contexts in {name}", [table])
