"""The filter's methods, compared on the top of their lists."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mynews.domain.filtering import FilterQuery, Method
from mynews.engine.documents import Rows
from mynews.engine.text.encoder import Encoder
from mynews.errors import InputError
from mynews.evaluation.intervals import Estimate, bootstrap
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

Estimates = dict[str, dict[str, Estimate]]
"""By method and then measure."""


def evaluate_collection(
    path: Path,
    methods: Sequence[str] = (),
    paper: bool = False,
    encoder: Encoder | None = None,
    progress: Progress = silent,
    baseline: str | None = None,
) -> tuple[dict[str, Any], list[Section]]:
    """What `--json` prints, and a report. No `methods` means all of them."""
    names = list(methods or map(str, Method))
    names = list(dict.fromkeys([baseline or names[0], *names]))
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
    estimates, gaps = _estimates(names, results), _estimates(names[1:], results[1:] - results[0])
    record = {"baseline": names[0], "rankers": means} | {
        key: {name: {m: e._asdict() for m, e in row.items()} for name, row in table.items()}
        for key, table in [("intervals", estimates), ("differences", gaps)]
    }
    return record, [_summary(estimates, gaps, len(trials)), Section("By context", [each_pair])]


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


def _estimates(names: list[str], results: NDArray[np.float64]) -> Estimates:
    """`results` is (methods, trials, measures)."""
    return {
        name: dict(zip(MEASURES, map(bootstrap, method.T), strict=True))
        for name, method in zip(names, results, strict=True)
    }


def _summary(estimates: Estimates, gaps: Estimates, trials: int) -> Section:
    header = ["Method", *MEASURES]
    blocks: list[str | Table | Plot] = [
        f"Each of {trials} trials draws a context from two topics and ranks the rest "
        f"of the collection. A repeat has a TF-IDF cosine above {REPEAT} to an earlier item. "
        "Balance is the rarer topic's share, so 0.5 is even. Coverage depends on the size of "
        "the map, which is 9 units for the default method and 100 for the others.",
        Table(
            "Means, with 95% intervals",
            header,
            [[name, *row.values()] for name, row in estimates.items()],
        ),
    ]
    if gaps:
        rows: list[list[Cell]] = [[name, *row.values()] for name, row in gaps.items()]
        blocks.append(Table(f"Paired differences from {next(iter(estimates))}", header, rows))
    panels = [
        Intervals(title, {name: row[title] for name, row in estimates.items()})
        for title in ("precision@20", "repeats", "balance")
    ]
    blocks.append(Plot("filter-methods", "The top 20 of each method.", panels))
    return Section("Relevant, new and balanced", blocks)
