"""The results set beside the paper's claims, as a section of the report."""

from dataclasses import replace

import numpy as np

from mynews.engine.documents import Rows
from mynews.evaluation.comparison import Comparison
from mynews.evaluation.intervals import bootstrap_statistic, mean
from mynews.evaluation.plots import Lines, Plot, Series
from mynews.evaluation.report import Cell, Section, Table
from mynews.evaluation.summary import by_day
from mynews.evaluation.tree_paper import experiments
from mynews.evaluation.tree_paper.daily import day_of
from mynews.evaluation.tree_paper.experiments import (
    CATEGORY_OGM,
    LITERAL_TREE,
    NO_EVENTS,
    Curves,
    Results,
)
from mynews.evaluation.tree_paper.gains import DEPTHS, EVENT_COLUMNS, event_cells, gain

FEWEST_DAYS = 4
CEILING = "ceiling"
LITERAL, OURS = "the paper's settings", "our settings"

CLAIMS = [
    ("pbcf", "tree", 20),
    ("pbcf", "cbcf", 20),
    ("pbcf", "mbcf", 20),
]
"""The paper says that the first of each pair has the better precision at this depth."""


def findings(results: Results) -> Section:
    literal_run, ours_run = results.literal, results.ours
    literal, ours = _with_ceiling(literal_run.comparison), _with_ceiling(ours_run.comparison)
    name, trials = literal.log, literal.trials
    runs = {LITERAL: literal, OURS: ours}
    blocks: list[str | Table | Plot] = [
        f"{len(trials):,} daily lists of up to 50 articles, for"
        f" {len({trial.user for trial in trials}):,} users, in the later half of the log. The"
        " ceiling is the precision of a perfect ranker. Intervals are 95%, from resampling users.",
        _tree_against_pva(results),
        Table(
            "The paper's other claims: the gain in precision of one method over another. The paper"
            " gives +8.2% for PBCF over the tree, and no figure for the others.",
            ["claim", *runs],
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
        *_over_time(literal),
        Table(
            "What event nodes add, the paper's future work, and our other changes.",
            ["comparison", "gain in precision at 10"],
            [
                [
                    "events over none, with the paper's settings",
                    _gain(literal, "tree", NO_EVENTS, 10),
                ],
                ["events over none, with ours", _gain(ours, "tree", NO_EVENTS, 10)],
                ["OGM on stories over categories", _gain(ours, "pbcf", CATEGORY_OGM, 10)],
                ["tree over centroid", _gain(ours, "tree", "centroid", 10)],
                ["pbcf over popular", _gain(ours, "pbcf", "popular", 10)],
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


def _tree_against_pva(results: Results) -> Table:
    trees = {
        experiments.TFIDF: (results.literal.comparison, "tree"),
        experiments.SENTENCES: (results.ours.comparison, LITERAL_TREE),
        experiments.OURS: (results.ours.comparison, "tree"),
    }
    rows: list[list[Cell]] = [
        [
            reading,
            *event_cells(*results.events[reading]),
            *(_gain(comparison, tree, "pva", depth) for depth in DEPTHS),
        ]
        for reading, (comparison, tree) in trees.items()
    ]
    return Table(
        "The tree's gain in precision over PVA, and the shares that go to its event nodes.",
        ["settings", *EVENT_COLUMNS, *(f"at {depth}" for depth in DEPTHS)],
        rows,
    )


def _claim(literal: Comparison, ours: Comparison, one: str, other: str, depth: int) -> list[Cell]:
    gains = [_gain(run, one, other, depth) for run in (literal, ours)]
    return [f"{one} beats {other} at {depth}", *gains]


def _gain(comparison: Comparison, one: str, other: str, depth: int) -> str:
    first, second = (comparison.values[ranker][f"precision@{depth}"] for ranker in (one, other))
    return gain(first, second, [trial.user for trial in comparison.trials])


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


def _over_time(comparison: Comparison) -> list[Table]:
    """Nothing, if the test has too few days."""
    days = np.array([day_of(trial.at) for trial in comparison.trials])
    if len(every := np.unique(days)) < FEWEST_DAYS:
        return []
    precision = {ranker: values["precision@20"] for ranker, values in comparison.values.items()}
    lead, is_late = precision["pbcf"] - precision["tree"], days >= every[len(every) // 2]

    def shrinkage(places: Rows) -> float:
        return mean(lead[places[~is_late[places]]]) - mean(lead[places[is_late[places]]])

    def spread(ranker: str, places: Rows) -> float:
        by_day = [mean(precision[ranker][places[days[places] == day]]) for day in every]
        return float(np.nanstd(by_day))

    statistics = {
        "pbcf's lead over tree shrinks: earlier days less later ones": shrinkage,
        "mbcf varies more than pbcf: standard deviations by day": (
            lambda places: spread("mbcf", places) - spread("pbcf", places)
        ),
        "mbcf varies more than cbcf": lambda places: (
            spread("mbcf", places) - spread("cbcf", places)
        ),
    }
    users, rows = [trial.user for trial in comparison.trials], list[list[Cell]]()
    for claim, statistic in statistics.items():
        found = bootstrap_statistic(statistic, users)
        rows.append([claim, found, found.verdict("holds", "does not hold")])
    caption = "The claims about precision at 20 over time, with the paper's settings."
    return [Table(caption, ["claim", "difference", "verdict"], rows)]


def _sweep(name: str, whose: str, literal: Curves, ours: Curves) -> Plot:
    def line(label: str, curve: dict[str, float]) -> Series:
        return Series(label, list(curve), list(curve.values()))

    panels = [
        Lines(setting, "", "auc", [line(OURS, ours[setting]), line(LITERAL, literal[setting])])
        for setting in ours
    ]
    caption = f"The sweep of {whose} settings, one at a time, on the earlier half of the log."
    return Plot(name, caption, panels, same_scale=True)
