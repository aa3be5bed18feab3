"""The latest time that the machine's clock is believed to have reached.

A clock can be wrong by years for a minute. So a reading is believed only once the clock has run on
from it for a day, and whatever cannot be undone goes by the believed time.
"""

from typing import NamedTuple

from sqlalchemy import Connection, select, update

from mynews.domain import times
from mynews.engine.documents import DAY, Seconds
from mynews.store import log, meta
from mynews.store.tables import articles, postings, subscriptions

SLACK: Seconds = 10 * 60
"""Replicas' clocks, and the start and end of one job, may differ by this much."""
LONGEST_STEP = 35 * DAY
"""A longer gap between two readings is a jump, and confirms nothing."""

_NAME = "clock"


class Readings(NamedTuple):
    believed: Seconds
    latest: Seconds
    """It is believed in its turn when a reading comes a day after it."""

    def after(self, now: Seconds) -> "Readings":
        """
        >>> Readings(0, 0).after(365 * DAY).after(60).after(2 * DAY).believed
        60
        """
        if DAY <= now - self.latest <= LONGEST_STEP:
            return Readings(self.latest, now)
        return self if -SLACK <= now - self.latest < DAY else Readings(self.believed, now)


def readings(db: Connection) -> Readings:
    return Readings(*map(float, meta.get(db, _NAME).split()))


def is_news(db: Connection) -> bool:
    """Whether `note` would change anything."""
    stored = readings(db)
    return stored.after(times.now().timestamp()) != stored


def note(db: Connection) -> Seconds:
    """Take a reading of the clock, and return the believed time."""
    stored = readings(db)
    if (updated := stored.after(times.now().timestamp())) != stored:
        meta.put(db, _NAME, f"{updated.believed} {updated.latest}")
    return updated.believed


def pull_back(db: Connection, feed: int, now: Seconds) -> None:
    """Correct a feed's articles and subscriptions that were dated by a clock that was ahead."""
    own = select(subscriptions.c.id).where(subscriptions.c.feed == feed)
    carried = articles.c.id.in_(select(postings.c.article).where(postings.c.subscription.in_(own)))
    early = carried & (articles.c.arrived > now) & ~articles.c.public
    for name in ("published", "time"):
        db.execute(update(articles).where(early, articles.c[name] > now).values({name: now}))
    ids = db.scalars(update(articles).where(early).values(arrived=now).returning(articles.c.id))
    log.append_changes(db, log.Kind.ARTICLE, ids.all())
    for name in ("since", "started"):
        ahead = (subscriptions.c.feed == feed) & (subscriptions.c[name] > now)
        db.execute(update(subscriptions).where(ahead).values({name: now}))
