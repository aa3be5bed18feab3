"""Pruning old unread articles. Stars, reads, votes and what was learned all stay."""

from datetime import datetime

from mynews.engine.documents import DAY
from mynews.service.install import Install
from mynews.store import articles, marks, retention

BATCH = 500


def prune(install: Install, at: datetime, days: int | None = None, ingested: bool = False) -> int:
    """Remove what is older than `days`, by default the `keep_days` setting, and count it."""
    days = install.settings.keep_days if days is None else days
    if days == 0:
        return 0
    with install.database.read() as db:
        expired = retention.expired(db, at.timestamp() - days * DAY, ingested)
    removed = 0
    for start in range(0, len(expired), BATCH):
        batch = set(expired[start : start + BATCH])
        with install.database.write() as db:
            # Somebody may have starred one since the search, which held no lock.
            removed += len(articles.remove(db, batch - marks.kept(db, batch)))
    return removed
