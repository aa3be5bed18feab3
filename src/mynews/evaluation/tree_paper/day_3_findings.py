"""The contests on a labelled stream, as a section of the report."""

from collections.abc import Callable

import numpy as np

from mynews.engine.documents import Mask, Rows
from mynews.evaluation.intervals import Estimate, bootstrap, bootstrap_statistic, mean
from mynews.evaluation.plots import Lines, Plot, Series
from mynews.evaluation.report import Cell, Section, Table
from mynews.evaluation.tree_paper.day_3 import BY_EVENTS, READS_BY_EVENTS, Contest, Figures
from mynews.evaluation.tree_paper.gains import DEPTHS, EVENT_COLUMNS, event_cells, gain
from mynews.evaluation.tree_paper.moving_readers import Phase

_AT_DEPTHS = [f"at {depth}" for depth in DEPTHS]


def day_3_findings(name: str, contests: list[Contest]) -> Section:
    def table(
        caption: str, header: list[str], rows: Callable[[Contest], list[list[Cell]]]
    ) -> Table:
        cells = [[c.readers, c.reading, *row] for c in contests for row in rows(c)]
        return Table(caption, ["readers follow", "settings", *header], cells)

    sizes = {
        contest.readers: f"{len(contest.visits):,} lists over {len(set(_threads(contest)))} threads"
        for contest in contests
    }
    blocks: list[str | Table | Plot] = [
        "Simulated readers follow a labelled thread for a few polls, and then move to another. At"
        " each poll they rank 50 of its articles, which include their reads. "
        + " ".join(f"Those who follow {kind} give {size}." for kind, size in sizes.items())
        + " Intervals are 95%, from resampling threads, since readers share them.",
        table(
            "The tree's gain in precision over PVA, and the shares that go to its event nodes.",
            [*EVENT_COLUMNS, *_AT_DEPTHS],
            lambda c: [_against_pva(c, c.threshold, c.tree)],
        ),
        table(
            "The tree's AUC less PVA's, around a move. The paper says that PVA drops and the tree"
            " does not, so that the tree's lead is larger on the day of a move than on later days.",
            [*Phase, "move less later"],
            lambda c: [_by_phase(c)],
        ),
        Plot(
            f"{name}-day-3",
            "The same, drawn.",
            list(map(_panel, contests)),
            same_scale=True,
            columns=4,
        ),
        table(
            "What event nodes add: the tree's gain in precision over the same tree without them.",
            _AT_DEPTHS,
            lambda c: [_gains(c, c.tree, c.without_events)],
        ),
        table(
            "The gain over PVA with other thresholds, to show how much the choice matters.",
            [*EVENT_COLUMNS, *_AT_DEPTHS],
            lambda c: [_against_pva(c, *other) for other in sorted(c.other_thresholds.items())],
        ),
    ]
    return Section(f"Paper 1: readers who change threads, on {name}", blocks)


def _threads(contest: Contest) -> list[str]:
    return [visit.thread for visit in contest.visits]


def _in_phase(contest: Contest, phase: Phase) -> Mask:
    return np.array([visit.phase is phase for visit in contest.visits])


def _against_pva(contest: Contest, threshold: float, tree: Figures) -> list[Cell]:
    shares = event_cells(threshold, mean(tree[BY_EVENTS]), mean(tree[READS_BY_EVENTS]))
    return [*shares, *_gains(contest, tree, contest.pva)]


def _gains(contest: Contest, one: Figures, other: Figures) -> list[Cell]:
    metrics = [f"precision@{depth}" for depth in DEPTHS]
    return [gain(one[metric], other[metric], _threads(contest)) for metric in metrics]


def _by_phase(contest: Contest) -> list[Cell]:
    lead, threads = contest.tree["auc"] - contest.pva["auc"], _threads(contest)
    leads = {phase: np.where(_in_phase(contest, phase), lead, np.nan) for phase in Phase}

    def change(places: Rows) -> float:
        return mean(leads[Phase.MOVE][places]) - mean(leads[Phase.LATER][places])

    found: list[Estimate] = [bootstrap(each, threads) for each in leads.values()]
    found.append(bootstrap_statistic(change, threads))
    return [f"{estimate} {estimate.verdict()}" for estimate in found]


def _panel(contest: Contest) -> Lines:
    lines = {
        "tree": contest.tree,
        "pva": contest.pva,
        "tree without events": contest.without_events,
    }
    phases = {"move": Phase.MOVE, "day after": Phase.NEXT, "later": Phase.LATER}
    series = [
        Series(
            label, list(phases), [mean(each["auc"][_in_phase(contest, p)]) for p in phases.values()]
        )
        for label, each in lines.items()
    ]
    return Lines(f"{contest.reading}\n{contest.readers}", "", "auc", series)
