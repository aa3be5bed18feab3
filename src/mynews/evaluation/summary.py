"""A comparison of rankers, as a report and as JSON."""

from collections.abc import Sequence

import numpy as np

from mynews.domain.times import DAY, iso, moment
from mynews.evaluation.comparison import Comparison
from mynews.evaluation.plots import Intervals, Lines, Plot, Series
from mynews.evaluation.report import Cell, Section, Table


def summarise(comparison: Comparison) -> list[Section]:
    metrics = headline_metrics(comparison)
    means = comparison.means()
    rankers = sorted(means, key=lambda ranker: -means[ranker][metrics[0]])
    estimates = {m: {r: comparison.estimate(r, m) for r in rankers} for m in metrics}
    headline = Table(
        "Means, with 95% intervals from resampling users.",
        ["ranker", *metrics],
        [[ranker, *(estimates[metric][ranker] for metric in metrics)] for ranker in rankers],
    )
    others = [metric for metric in means[rankers[0]] if metric not in metrics]
    rest = Table(
        "Other measures. Repeats are the share of a top 20 whose story is already higher up,"
        " before any folding. Coverage is the share of articles that were ever in a top 20.",
        ["ranker", *others, "ms each"],
        [[r, *(means[r][m] for m in others), _milliseconds(comparison, r)] for r in rankers],
    )
    panels = [Intervals(metric, estimates[metric]) for metric in metrics]
    blocks: list[str | Table | Plot] = [_protocol(comparison), headline]
    blocks.append(Plot("rankers", "The same, drawn.", panels))
    if len(rankers) > 1:
        blocks.append(_differences(comparison, rankers, metrics))
    if len({trial.at // DAY for trial in comparison.trials}) > 1:
        days = [by_day(comparison, metric, rankers) for metric in metrics]
        blocks.append(Plot("by-day", "Each day of the test period, in UTC.", days))
    return [Section(comparison.log, [*blocks, rest])]


def record(comparison: Comparison) -> dict[str, object]:
    """What `--json` prints. Differences are from the first ranker."""
    first, *others = comparison.values
    metrics = headline_metrics(comparison)

    def estimates(ranker: str, minus: str | None = None) -> dict[str, object]:
        return {m: comparison.estimate(ranker, m, minus)._asdict() for m in metrics}

    return {
        "log": comparison.log,
        "candidates": "shown" if comparison.shown else "all",
        "trials": len(comparison.trials),
        "rankers": comparison.means(),
        "intervals": {ranker: estimates(ranker) for ranker in comparison.values},
        "differences": {ranker: estimates(ranker, minus=first) for ranker in others},
        "seconds": comparison.seconds,
    }


def headline_metrics(comparison: Comparison) -> list[str]:
    return ["auc", "mrr", "ndcg@10"] if comparison.shown else ["hr@20", "mrr@20", "ndcg@10"]


def by_day(comparison: Comparison, metric: str, rankers: Sequence[str]) -> Lines:
    days = np.array([trial.at // DAY for trial in comparison.trials])
    numbers = [int(day - days[0]) + 1 for day in np.unique(days).tolist()]
    series = [
        Series(r, numbers, [np.nanmean(values[days == day]) for day in np.unique(days)])
        for r in rankers
        for values in [comparison.values[r][metric]]
    ]
    return Lines(metric, "day", "", series)


def _protocol(comparison: Comparison) -> str:
    trials = comparison.trials
    task = (
        "shown lists, each ranked before it was revealed"
        if comparison.shown
        else "reads, each to be picked from all that its user had not read"
    )
    return (
        f"{len(trials):,} {task}. They are of {len({trial.user for trial in trials}):,} users,"
        f" from {iso(moment(trials[0].at))} to {iso(moment(trials[-1].at))}."
    )


def _differences(comparison: Comparison, rankers: list[str], metrics: list[str]) -> Table:
    best, *others = rankers
    rows: list[list[Cell]] = [
        [ranker, *(comparison.estimate(ranker, metric, minus=best) for metric in metrics)]
        for ranker in others
    ]
    return Table(
        f"Paired differences from {best}. An interval that includes 0 shows no clear difference.",
        ["ranker", *metrics],
        rows,
    )


def _milliseconds(comparison: Comparison, ranker: str) -> str:
    return f"{1000 * comparison.seconds[ranker] / len(comparison.trials):.2f}"
