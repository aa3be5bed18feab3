"""The results set beside the paper's claims, as a section of the report."""

from dataclasses import replace

import numpy as np

from mynews.evaluation.comparison import Comparison
from mynews.evaluation.intervals import Estimate
from mynews.evaluation.plots import Lines, Plot, Series
from mynews.evaluation.report import Cell, Section, Table
from mynews.evaluation.summary import by_day
from mynews.evaluation.tree_paper.experiments import CATEGORY_OGM, Curves, Run

DEPTHS = [5, 10, 20]
CEILING = "ceiling"
LITERAL, OURS = "the paper's settings", "our settings"

CLAIMS = [
    ("tree", "pva", 5),
    ("tree", "pva", 10),
    ("tree", "pva", 20),
    ("pbcf", "tree", 20),
    ("pbcf", "cbcf", 20),
    ("pbcf", "mbcf", 20),
]
"""The paper says that the first of each pair has the better precision at this depth."""


def findings(literal_run: Run, ours_run: Run) -> Section:
    literal, ours = _with_ceiling(literal_run.comparison), _with_ceiling(ours_run.comparison)
    name, trials = literal.log, literal.trials
    runs = {LITERAL: literal, OURS: ours}
    blocks: list[str | Table | Plot] = [
        f"{len(trials):,} daily lists of up to 50 articles, for"
        f" {len({trial.user for trial in trials}):,} users, in the later half of the log. The"
        " ceiling is the precision of a perfect ranker. Intervals are 95%, from resampling users.",
        Table(
            "The paper's claims: the gain in precision of one method over another. The paper"
            " gives +8.2% for PBCF over the tree, and no figure for the others.",
            ["claim", *(heading for run in runs for heading in (run, "verdict"))],
            [_claim(literal, ours, *claim) for claim in CLAIMS],
        ),
        *(_precisions(run, comparison) for run, comparison in runs.items()),
        Plot(
            f"{name}-tree",
            "The tree against PVA, with the paper's settings (its figure 6).",
            [_panel(literal, depth, ["tree", "pva"]) for depth in DEPTHS],
        ),
        Plot(
            f"{name}-collaborative",
            "With and without PBCF, and PBCF against CBCF and MBCF, with the paper's settings"
            " (its figures 7 and 8).",
            [_panel(literal, depth, ["tree", "pbcf", "cbcf", "mbcf"]) for depth in DEPTHS],
        ),
        _steadiness(literal),
        Table(
            "The paper's future work and our other changes.",
            ["comparison", "gain in precision at 10", "verdict"],
            [
                ["OGM on stories over categories", *_gain(ours, "pbcf", CATEGORY_OGM, 10)],
                ["tree over centroid", *_gain(ours, "tree", "centroid", 10)],
                ["pbcf over popular", *_gain(ours, "pbcf", "popular", 10)],
            ],
        ),
    ]
    if ours_run.tree_sweep:
        blocks += [
            _sweep(f"{name}-sweep", "the tree's", literal_run.tree_sweep, ours_run.tree_sweep),
            _sweep(f"{name}-sweep-pbcf", "PBCF's", literal_run.filter_sweep, ours_run.filter_sweep),
        ]
    return Section(f"Paper 1: the interest tree on {name}", blocks)


def _with_ceiling(comparison: Comparison) -> Comparison:
    wanted = np.array([len(trial.wanted) for trial in comparison.trials])
    ceiling = {f"precision@{depth}": np.minimum(wanted / depth, 1) for depth in DEPTHS}
    return replace(comparison, values=comparison.values | {CEILING: ceiling})


def _claim(literal: Comparison, ours: Comparison, one: str, other: str, depth: int) -> list[Cell]:
    gains = [cell for run in (literal, ours) for cell in _gain(run, one, other, depth)]
    return [f"{one} beats {other} at {depth}", *gains]


def _gain(comparison: Comparison, one: str, other: str, depth: int) -> list[Cell]:
    metric = f"precision@{depth}"
    base = comparison.values[other][metric].mean() or np.nan
    gain = Estimate(*np.divide(comparison.estimate(one, metric, minus=other), base))
    verdict = "better" if gain.low > 0 else "worse" if gain.high < 0 else "unclear"
    return [f"{gain.mean:+.1%} ({gain.low:+.1%} to {gain.high:+.1%})", verdict]


def _precisions(run: str, comparison: Comparison) -> Table:
    rows: list[list[Cell]] = [
        [ranker, *(comparison.estimate(ranker, f"precision@{depth}") for depth in DEPTHS)]
        for ranker in comparison.values
    ]
    return Table(f"Precision with {run}.", ["ranker", *(f"at {depth}" for depth in DEPTHS)], rows)


def _panel(comparison: Comparison, depth: int, rankers: list[str]) -> Lines:
    panel = by_day(comparison, f"precision@{depth}", [*rankers, CEILING, "random"])
    series = [replace(line, reference=line.label not in rankers) for line in panel.series]
    return replace(panel, series=series)


def _steadiness(comparison: Comparison) -> Table:
    lines = by_day(comparison, "precision@20", ["tree", "pbcf", "cbcf", "mbcf"]).series
    rows: list[list[Cell]] = []
    for line in lines:
        days = np.array(line.y)
        early, late = days[: (len(days) + 1) // 2], days[len(days) // 2 :]
        rows.append([line.label, early.mean(), late.mean(), f"{days.std():.4f}"])
    return Table(
        "Precision at 20 over time, with the paper's settings. The paper says that PBCF's lead"
        " over the tree shrinks, and that MBCF varies most.",
        ["ranker", "earlier days", "later days", "standard deviation by day"],
        rows,
    )


def _sweep(name: str, whose: str, literal: Curves, ours: Curves) -> Plot:
    def line(label: str, curve: dict[str, float]) -> Series:
        return Series(label, list(curve), list(curve.values()))

    panels = [
        Lines(setting, "", "auc", [line(OURS, ours[setting]), line(LITERAL, literal[setting])])
        for setting in ours
    ]
    caption = f"The sweep of {whose} settings, one at a time, on the earlier half of the log."
    return Plot(name, caption, panels, same_scale=True)
