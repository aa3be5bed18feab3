"""Pruning old articles. Opened, starred and rated ones are kept, and so is the learned state."""

from datetime import datetime

from mynews.domain.times import DAY, now
from mynews.service.install import Install
from mynews.store import articles, clock, log, marks, overrides, retention, rules

BATCH = 500


def prune(
    install: Install, at: datetime | None = None, days: int | None = None, ingested: bool = False
) -> int:
    """Remove what is older than `days`, by default the `keep_days` setting, and count it.

    Unless a time is given, age goes by the trusted time, so a clock that is ahead removes nothing.
    """
    days = install.settings.keep_days if days is None else days
    if days == 0:
        return 0
    with install.database.write() as db:
        present = at.timestamp() if at else min(now().timestamp(), clock.record_reading(db))
        overrides.drop_ended(db, present - days * DAY)
    with install.database.read() as db:
        position = log.head(db)
        expired = retention.expired(db, present - days * DAY, ingested)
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
