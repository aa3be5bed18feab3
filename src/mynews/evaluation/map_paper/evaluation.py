"""The filter's methods, compared on the top of their lists."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mynews.domain.filtering import FilterQuery, Method
from mynews.engine.documents import Rows
from mynews.engine.text.encoder import Encoder
from mynews.errors import InputError
from mynews.evaluation.intervals import bootstrap
from mynews.evaluation.map_paper.trials import DRAWS, REPEAT, Collection, FilterTrial, name_of
from mynews.evaluation.plots import Intervals, Plot
from mynews.evaluation.report import Cell, Section, Table
from mynews.filtering.annotation import Annotator
from mynews.filtering.methods import choose
from mynews.papers.novelty import coverage
from mynews.service.progress import Progress, silent
from mynews.sources.models.taxonomy import load_taxonomy

SIZE = 20
MEASURES = ("precision@20", "map", "repeats", "balance", "coverage")


def evaluate_collection(
    path: Path,
    methods: Sequence[str] = (),
    paper: bool = False,
    encoder: Encoder | None = None,
    progress: Progress = silent,
) -> tuple[dict[str, dict[str, float]], list[Section]]:
    """Each method's mean of each measure, and a report. No `methods` means all of them."""
    names = list(dict.fromkeys(methods or map(str, Method)))
    if unknown := [name for name in names if name not in list(Method)]:
        raise InputError(
            f"{path} is a collection, with no readers, so {unknown[0]!r} cannot run on it. "
            f"Choose from the filter's methods: {', '.join(Method)}."
        )
    collection = Collection(path)
    pairs = collection.pairs()
    trials = [trial for pair in pairs for trial in collection.trials(pair)]
    annotator = Annotator(encoder, load_taxonomy(None))
    results = np.empty((len(names), len(trials), len(MEASURES)))
    for row, name in enumerate(names):
        query = FilterQuery(SIZE, Method(name), paper and name != Method.DEFAULT)
        for column, trial in enumerate(trials):
            progress(name, column + 1, len(trials))
            results[row, column] = measure(trial, *top(trial, query, annotator))

    means = {
        name: dict(zip(MEASURES, values.mean(axis=0).tolist(), strict=True))
        for name, values in zip(names, results, strict=True)
    }
    by_pair = results.reshape(len(names), len(pairs), DRAWS, -1).mean(axis=2)
    rows = [
        [name_of(pair), name, *by_pair[row, column].tolist()]
        for column, pair in enumerate(pairs)
        for row, name in enumerate(names)
    ]
    each_pair = Table("Each pair of topics", ["Context", "Method", *MEASURES], rows)
    return means, [_summary(names, results), Section("By context", [each_pair])]


def top(trial: FilterTrial, query: FilterQuery, annotator: Annotator) -> tuple[Rows, list[int]]:
    """What the command would give, and each item's unit."""
    matches = choose(trial.task, query, annotator).matches
    return np.array([match.row for match in matches], np.intp), [match.unit for match in matches]


def measure(trial: FilterTrial, rows: Rows, units: list[int]) -> list[float]:
    """The `MEASURES`."""
    ranking = trial.ranking(rows, SIZE)
    return [
        ranking.precision(SIZE),
        ranking.average_precision(),
        trial.repeats(rows),
        trial.balance(rows),
        coverage(units),
    ]


def _summary(names: list[str], results: NDArray[np.float64]) -> Section:
    """`results` is (methods, trials, measures)."""
    estimates = [[bootstrap(values) for values in method.T] for method in results]
    gaps = [[bootstrap(values) for values in (method - results[0]).T] for method in results[1:]]
    header = ["Method", *MEASURES]
    blocks: list[str | Table | Plot] = [
        f"Each of {results.shape[1]} trials draws a context from two topics and ranks the rest "
        f"of the collection. A repeat has a TF-IDF cosine above {REPEAT} to an earlier item. "
        "Balance is the rarer topic's share, so 0.5 is even. Coverage depends on the size of "
        "the map, which is 9 units for the default method and 100 for the others.",
        Table(
            "Means, with 95% intervals",
            header,
            [[name, *row] for name, row in zip(names, estimates, strict=True)],
        ),
    ]
    if gaps:
        rows: list[list[Cell]] = [[name, *row] for name, row in zip(names[1:], gaps, strict=True)]
        blocks.append(Table(f"Paired differences from {names[0]}", header, rows))
    panels = [
        Intervals(title, {name: row[column] for name, row in zip(names, estimates, strict=True)})
        for column, title in enumerate(MEASURES)
        if title in ("precision@20", "repeats", "balance")
    ]
    blocks.append(Plot("filter-methods", "The top 20 of each method.", panels))
    return Section("Relevant, new and balanced", blocks)
