"""The rule that tells choosing from clearing, for reads that an app reports.

Apps send an item that was opened, scrolled past or cleared with its feed in the same way, and often
much later. But a reader who chooses passes other items over. Here an item is its position in one
list as the app shows it, and `unread` holds the sorted positions of those that were passed over.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from mynews.domain.times import Seconds

LONG_RUN = 8
"""This many neighbours, with none passed over between them, were cleared or scrolled past."""
MOST_SPARED = 0.1
"""A reader who clears a list may keep this many items unread for each that they mark."""


class Batch(NamedTuple):
    """The items of one list that an app marked as read in one call."""

    positions: list[int]
    at: Seconds
    delivered: Seconds = 0.0
    """When the latest of them reached the reader."""


def cleared(batches: Sequence[Batch], unread: Sequence[int], long_run: int = LONG_RUN) -> set[int]:
    """The positions that the last batch shows were not chosen. Some may be of earlier batches.

    >>> cleared([Batch([0, 2, 3], at=0)], unread=[1, 4])
    set()
    >>> cleared([Batch([1], at=0), Batch([0, 2, 3], at=9)], unread=[])
    {0, 2, 3}
    >>> cleared([Batch([n], at=n) for n in (9, 0, 1, 2)], unread=[3, 4], long_run=3)
    {0, 1, 2}
    """
    latest = sorted(batches[-1].positions)
    if len(latest) > 1 and not len(unread):
        return set(latest)
    if len(latest) >= long_run and _between(latest, unread) <= MOST_SPARED * len(latest):
        return set(latest)
    runs = [list(run) for _, run in groupby(latest, lambda position: bisect(unread, position))]
    if len(runs) == 1:
        runs = [_last_run(batches, unread)]
    return {position for run in runs if len(run) >= long_run for position in run}


def _last_run(batches: Sequence[Batch], unread: Sequence[int]) -> list[int]:
    """The last batch, with those before it that each went on from where the one before stopped."""
    later = sorted(position for batch in batches for position in batch.positions)
    run: list[int] = []
    previous: list[int] = []
    started = 0.0

    def is_unbroken(positions: list[int]) -> bool:
        return not _between(positions, unread) and not _between(positions, later)

    for positions, at, delivered in batches:
        later = sorted(set(later).difference(positions))
        # Reading each post as it comes is no run, and nor is clearing the items around a choice.
        goes_on = run and delivered <= started and not min(positions) < run[0] < max(positions)
        if goes_on and is_unbroken(run + positions):
            low, high = sorted((run[-1], positions[0]))
            # Items that it had to step over were chosen before it began.
            run = [p for p in run if not low < p < high or p in previous] + positions
        else:
            run, started = list(positions) if is_unbroken(positions) else [], at
        previous = positions
    return run


def _between(positions: list[int], others: Sequence[int]) -> int:
    return bisect(others, max(positions)) - bisect(others, min(positions))
