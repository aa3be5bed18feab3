"""Pruning old articles, what the log says of them, and old impressions.

Opened, starred and rated articles are kept, and so is the learned state.
"""

from collections.abc import Callable, Sequence
from datetime import datetime

from sqlalchemy import Connection

from mynews.domain.times import DAY, Seconds, now
from mynews.service.install import Install
from mynews.store import (
    articles,
    clock,
    experiments,
    log,
    log_pruning,
    marks,
    overrides,
    retention,
    rules,
)

BATCH = 500
ENTRIES_AT_ONCE = 2_000
REMOVALS_KEPT = 7 * DAY
"""A process or a cache that is further behind the log than this has to load afresh."""


def prune(
    install: Install, at: datetime | None = None, days: int | None = None, ingested: bool = False
) -> int:
    """Remove the articles older than `days`, by default the `keep_days` setting, and count them.

    Unless a time is given, age goes by the trusted time, so a clock that is ahead removes nothing.
    """
    days = install.settings.keep_days if days is None else days
    impression_days = install.settings.keep_impression_days
    if not (days or impression_days):
        return 0
    with install.database.write() as db:
        present = at.timestamp() if at else min(now().timestamp(), clock.record_reading(db))
    if impression_days:
        _prune_impressions(install, present - impression_days * DAY)
    if not days:
        return 0
    _prune_leftovers(install, present - REMOVALS_KEPT)
    return _prune_articles(install, present, present - days * DAY, ingested)


def _prune_articles(install: Install, present: Seconds, before: Seconds, ingested: bool) -> int:
    with install.database.write() as db:
        overrides.drop_ended(db, before)
    with install.database.read() as db:
        position = log.head(db)
        expired = retention.expired(db, before, ingested)
    removed = 0
    for start in range(0, len(expired), BATCH):
        batch = set(expired[start : start + BATCH])
        with install.database.write() as db:
            # A reader may have starred or followed one since the query above, which held no lock.
            spared = marks.kept(db, batch) | rules.thread_anchors(db, after=position)
            spared |= overrides.promoted(db, present)
            gone = articles.remove(db, batch - spared)
            marks.remove(db, gone)
        removed += len(gone)
    return removed


def _prune_leftovers(install: Install, removed_before: Seconds) -> None:
    with install.database.snapshot() as db:
        head = log.head(db)
        # A removal's entry has no time, so it is dated by the articles that arrived after it.
        before = log_pruning.first_arrival_since(db, removed_before) or head
        found = log_pruning.leftovers(db, before)
    if (
        found.removals
        and _delete(install, head, found.entries, log_pruning.remove)
        and _delete(install, head, found.removals, log_pruning.remove_removals)
    ):
        with install.database.write() as db:
            log_pruning.remove_needless_resets(db, before)


def _prune_impressions(install: Install, older_than: Seconds) -> None:
    # An impression that has just been loaded may be old, and must be learned from before it goes.
    install.learner.checkpoint()
    start, learned = 0, install.learner.position
    with install.database.write() as db:
        experiments.stop_counting(db, stopped_before=older_than)
    while True:
        with install.database.snapshot() as db:
            head = log.head(db)
            part = range(start, min(learned, head))
            numbers = log_pruning.impressions(db, older_than, part, ENTRIES_AT_ONCE)
        if not (numbers and _delete(install, head, numbers, log_pruning.remove)):
            return
        start = numbers[-1] + 1


def _delete(
    install: Install,
    chosen_at: int,
    numbers: Sequence[int],
    remove: Callable[[Connection, Sequence[int]], None],
) -> bool:
    """Stop and return False after a reset, since a restore gives the numbers to other entries."""
    for start in range(0, len(numbers), ENTRIES_AT_ONCE):
        with install.database.write() as db:
            if log.targets_after(db, chosen_at, log.Kind.RESET):
                return False
            remove(db, numbers[start : start + ENTRIES_AT_ONCE])
    return True
