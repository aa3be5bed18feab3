"""Loading a file of past events."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from mynews.domain.events import Event
from mynews.domain.times import Seconds
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.progress import Progress, silent
from mynews.sources.files import stream_events
from mynews.store import articles, log_order, states
from mynews.store.event_spool import sorted_by_time

BATCH = 2_000
"""Events in one transaction. Other writers get their turn between two."""


@dataclass(slots=True)
class BackfillResult:
    accepted: int = 0
    duplicates: int = 0
    without_article: int = 0
    """Events in the file whose article is not in the catalogue. They are stored like the rest."""
    reordered: bool = False
    """Whether later events were there already, so that everything was learned again."""


def backfill(
    install: Install, path: Path, *, reorder: bool = True, progress: Progress = silent
) -> BackfillResult:
    """Record a file's events in order of time. Nothing is stored unless every row is sound.

    With `reorder`, events that were recorded before but happened later are put after them.
    """
    result, times = BackfillResult(), list[Seconds]()
    with sorted_by_time(stream_events(path)) as (total, events):
        install.analysis.analyse_pending(progress)
        for batch in _batches(events):
            accepted = feedback.record(install, batch)
            result.accepted += accepted
            result.duplicates += len(batch) - accepted
            result.without_article += _without_article(install, batch)
            times += batch[0].at.timestamp(), batch[-1].at.timestamp()
            progress("Loading events", result.accepted + result.duplicates, total)
    if reorder and times:
        result.reordered = _reorder(install, times[0], times[-1], progress)
    progress("Learning", 0, 1)
    install.learner.checkpoint()
    return result


def _batches(events: Iterator[Event]) -> Iterator[list[Event]]:
    while batch := list(islice(events, BATCH)):
        yield batch


def _without_article(install: Install, events: list[Event]) -> int:
    with install.database.read() as db:
        known = articles.visible(db, None, {event.article for event in events})
    return sum(event.article not in known for event in events)


def _reorder(install: Install, start: Seconds, end: Seconds, progress: Progress) -> bool:
    """If this is cut short, events are still misplaced, and loading the file again finishes it."""
    with install.database.snapshot() as db:
        numbers = log_order.misplaced(db, start, end)
    for done in range(0, len(numbers), BATCH):
        with install.database.write() as db:
            log_order.move_to_end(db, numbers[done : done + BATCH].tolist())
            if done + BATCH >= len(numbers):
                states.discard(db)
        progress("Putting events in order", done, len(numbers))
    return len(numbers) > 0
