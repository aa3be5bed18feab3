"""A comparison of rankers, as a report and as JSON."""

from collections.abc import Sequence

import numpy as np

from mynews.domain.times import DAY, iso, moment
from mynews.engine.documents import Mask
from mynews.evaluation import beyond_accuracy
from mynews.evaluation.comparison import Comparison
from mynews.evaluation.intervals import mean
from mynews.evaluation.plots import Intervals, Lines, Plot, Series
from mynews.evaluation.report import Cell, Section, Table


def summarise(comparison: Comparison) -> list[Section]:
    metrics, beyond = headline_metrics(comparison), beyond_accuracy.METRICS
    means = comparison.means()
    rankers = sorted(means, key=lambda ranker: -means[ranker][metrics[0]])
    panels = [Intervals(m, {r: comparison.estimate(r, m) for r in rankers}) for m in metrics]
    blocks: list[str | Table | Plot] = [
        _protocol(comparison),
        *_tables(comparison, rankers, metrics, "Means, with 95% intervals from resampling users."),
        Plot("rankers", "The means, drawn.", panels),
    ]
    if len({trial.at // DAY for trial in comparison.trials}) > 1:
        days = [by_day(comparison, metric, rankers) for metric in metrics]
        blocks.append(Plot("by-day", "Each day of the test period, in UTC.", days))
    blocks += _by_history(comparison, rankers, metrics[0])
    blocks += _tables(
        comparison,
        rankers,
        beyond,
        "Beyond accuracy. Diversity is the mean cosine distance within the top; novelty, how rarely"
        " its articles had been read, in bits; unexpectedness, their distance from the user's"
        " nearest read. Serendipity counts that distance only for those that were then read.",
    )
    others = [metric for metric in means[rankers[0]] if metric not in metrics + beyond]
    rest = Table(
        "Other measures. Repeats are the share of a top 20 whose story is already higher up,"
        " before any folding. Coverage is the share of articles that were ever in a top 20.",
        ["ranker", *others, "ms each"],
        [[r, *(means[r][m] for m in others), _milliseconds(comparison, r)] for r in rankers],
    )
    return [Section(comparison.log, [*blocks, rest])]


def record(comparison: Comparison) -> dict[str, object]:
    """What `--json` prints."""
    baseline, trials, headline = (
        comparison.baseline,
        comparison.trials,
        headline_metrics(comparison),
    )

    def estimates(metrics: list[str], among: Mask | None = None) -> dict[str, object]:
        def of(ranker: str, minus: str | None = None) -> dict[str, object]:
            return {m: comparison.estimate(ranker, m, minus, among)._asdict() for m in metrics}

        return {
            "intervals": {ranker: of(ranker) for ranker in comparison.values},
            "differences": {r: of(r, baseline) for r in comparison.values if r != baseline},
        }

    return {
        "log": comparison.log,
        "candidates": "shown" if comparison.shown else "all",
        "frozen": comparison.frozen,
        "trials": len(trials),
        "first_trial": iso(moment(trials[0].at)),
        "last_trial": iso(moment(trials[-1].at)),
        "articles": comparison.articles,
        "encoded": comparison.encoded,
        "baseline": baseline,
        "rankers": comparison.means(),
        **estimates(headline + beyond_accuracy.METRICS),
        "by_history": {
            name: {"trials": int(members.sum()), **estimates(headline, members)}
            for name, members in comparison.by_history().items()
        },
        "seconds": comparison.seconds,
    }


def headline_metrics(comparison: Comparison) -> list[str]:
    return ["auc", "mrr", "ndcg@10"] if comparison.shown else ["hr@20", "mrr@20", "ndcg@10"]


def by_day(comparison: Comparison, metric: str, rankers: Sequence[str]) -> Lines:
    days = np.array([trial.at // DAY for trial in comparison.trials])
    numbers = [int(day - days[0]) + 1 for day in np.unique(days).tolist()]
    series = [
        Series(r, numbers, [mean(values[days == day]) for day in np.unique(days)])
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
    learning = "was frozen at the start of" if comparison.frozen else "went on through"
    return (
        f"{len(trials):,} {task}. They are of {len({trial.user for trial in trials}):,} users,"
        f" from {iso(moment(trials[0].at))} to {iso(moment(trials[-1].at))}."
        f" Learning {learning} the test. Of {comparison.articles:,} articles,"
        f" {comparison.encoded:,} have the encoder's vectors, and"
        f" {comparison.articles - comparison.encoded:,} have TF-IDF vectors."
    )


def _tables(
    comparison: Comparison, rankers: list[str], metrics: list[str], caption: str
) -> list[Table]:
    return _with_differences(comparison, rankers, {m: (m, None) for m in metrics}, caption)


def _by_history(comparison: Comparison, rankers: list[str], metric: str) -> list[Table]:
    columns: dict[str, tuple[str, Mask | None]] = {
        f"{name} reads ({members.sum():,})": (metric, members)
        for name, members in comparison.by_history().items()
    }
    caption = f"{metric} by the length of the user's known history, with the number of trials."
    return _with_differences(comparison, rankers, columns, caption)


def _with_differences(
    comparison: Comparison,
    rankers: list[str],
    columns: dict[str, tuple[str, Mask | None]],
    caption: str,
) -> list[Table]:
    """A table of means, and one of differences. A column is a metric on some of the trials."""

    def row(ranker: str, minus: str | None = None) -> list[Cell]:
        return [ranker, *(comparison.estimate(ranker, m, minus, a) for m, a in columns.values())]

    baseline, header = comparison.baseline, ["ranker", *columns]
    means = Table(caption, header, list(map(row, rankers)))
    differences = Table(
        f"Paired differences from {baseline}. An interval that includes 0 is unclear.",
        header,
        [row(ranker, baseline) for ranker in rankers if ranker != baseline],
    )
    return [means, differences] if differences.rows else [means]


def _milliseconds(comparison: Comparison, ranker: str) -> str:
    return f"{1000 * comparison.seconds[ranker] / len(comparison.trials):.2f}"
