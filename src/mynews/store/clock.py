"""The trusted time: the latest time that the system clock is known to have really reached.

A clock can be years wrong for a minute. So a reading is trusted only once the clock has run on from
it for a day, and irreversible work, such as pruning, uses the trusted time.
"""

import math
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from mynews.domain import times
from mynews.domain.times import DAY, HOUR, SKEW, Seconds
from mynews.store import log, meta, origins
from mynews.store.tables import articles, entries, postings, subscriptions

LONGEST_STEP = 35 * DAY
"""A longer gap between two readings counts as a clock jump, and does not confirm the first."""
LONGEST_LAG = 2 * DAY
"""While MyNews runs, the trusted time is at most this far behind the clock."""

_NAME = "clock"
_DELIVERY = "last delivery"


class Readings(NamedTuple):
    trusted: Seconds
    latest: Seconds
    """Becomes the trusted time when another reading is taken a day after it."""

    def after(self, now: Seconds) -> "Readings":
        """
        >>> Readings(0, 0).after(365 * DAY).after(60).after(2 * DAY).trusted
        60
        """
        if DAY <= now - self.latest <= LONGEST_STEP:
            return Readings(self.latest, now)
        return self if -SKEW <= now - self.latest < DAY else Readings(self.trusted, now)


def readings(db: Connection) -> Readings:
    return Readings(*map(float, meta.get(db, _NAME).split()))


def needs_reading(db: Connection) -> bool:
    """Whether `record_reading` would change the stored readings."""
    stored = readings(db)
    return stored.after(times.now().timestamp()) != stored


def record_reading(db: Connection) -> Seconds:
    """Record the current time, and return the trusted time."""
    stored = readings(db)
    if (updated := stored.after(times.now().timestamp())) != stored:
        meta.put(db, _NAME, f"{updated.trusted} {updated.latest}")
    return updated.trusted


def next_delivery(db: Connection, at: Seconds) -> Seconds:
    """The time of delivery for what a job that began `at` now stores. It follows the last one.

    A refresh stores each feed as it answers, and an app that syncs meanwhile must find the rest
    later in its stream. An `at` that is long past was given, as in a replay, and is kept.
    """
    now, last = times.now().timestamp(), float(meta.get(db, _DELIVERY) or 0)
    delivery = now if 0 <= now - at < HOUR else at
    if 0 <= last - delivery < SKEW:
        delivery = math.nextafter(last, math.inf)
    meta.put(db, _DELIVERY, repr(delivery))
    return delivery


def correct_feed_times(db: Connection, feed: int, last_poll: Seconds, now: Seconds) -> None:
    """If the clock has jumped since a feed's last poll, correct the times stored by that poll."""
    if last_poll > now + SKEW:
        _cap_future_times(db, feed, now)
    elif last_poll < now - DAY:
        _restore_dates(db, feed, now)


def _cap_future_times(db: Connection, feed: int, now: Seconds) -> None:
    """Move future times back to `now`. Dates from the feed stay, since `now` may be wrong."""
    own = select(subscriptions.c.id).where(subscriptions.c.feed == feed)
    in_feed = articles.c.id.in_(select(postings.c.article).where(postings.c.subscription.in_(own)))
    in_future = in_feed & (articles.c.arrived > now) & ~articles.c.public
    stated = articles.c.published < articles.c.arrived
    misdated = ~stated | (articles.c.published > now + LONGEST_LAG)
    db.execute(update(articles).where(in_future, misdated).values(published=now, time=now))
    db.execute(update(articles).where(in_future, articles.c.published.is_(None)).values(time=now))
    ids = db.scalars(update(articles).where(in_future).values(arrived=now).returning(articles.c.id))
    log.append_changes(db, log.Kind.ARTICLE, ids.all())
    early = postings.c.subscription.in_(own) & (postings.c.delivered > now)
    db.execute(update(postings).where(early).values(delivered=now))
    for name in ("since", "started"):
        ahead = (subscriptions.c.feed == feed) & (subscriptions.c[name] > now)
        db.execute(update(subscriptions).where(ahead).values({name: now}))


def _restore_dates(db: Connection, feed: int, now: Seconds) -> None:
    """Restore the feed's dates that were capped as future ones while the clock was behind."""
    stated = select(entries.c.article, entries.c.published).where(
        entries.c.scope == origins.of_feed(feed),
        entries.c.digest.is_not(None),
        articles.c.id == entries.c.article,
        entries.c.published > articles.c.arrived + LONGEST_LAG,
        entries.c.published <= now,
    )
    rows = db.execute(stated).all()
    for id, date in rows:
        restored = update(articles).values(published=date, time=date, arrived=now)
        db.execute(restored.where(articles.c.id == id))
    log.append_changes(db, log.Kind.ARTICLE, [id for id, _ in rows])
