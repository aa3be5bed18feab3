"""Feeds and their polling state. Readers who subscribe to one address share one feed."""

from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlsplit

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, select, update

from mynews.engine.documents import Seconds
from mynews.store import origins
from mynews.store.database import VALUES, parts
from mynews.store.entries import Scope
from mynews.store.tables import aliases, feeds, subscriptions

_AMONG = feeds.c.number.in_(VALUES)
_SUBSCRIBED = exists().where(subscriptions.c.feed == feeds.c.number)
_CHANGE = update(feeds).where(feeds.c.number == bindparam("changed"))


@dataclass(frozen=True, slots=True, repr=False)  # the address may hold a secret
class Feed:
    number: int
    url: str
    host: str
    private: bool
    title: str
    site_url: str
    etag: str
    last_modified: str
    digest: int | None
    interval: Seconds | None
    due: Seconds | None
    paused_until: Seconds
    succeeded: Seconds | None
    failures: int
    error: str
    started: Seconds | None
    quiet: bool

    @property
    def scope(self) -> Scope:
        return Scope(origins.of_feed(self.number), self.number, self.private)


def find(db: Connection, url: str) -> Feed | None:
    """The feed at this address, or that has moved from it."""
    moved = select(aliases.c.feed).where(aliases.c.url == url)
    row = db.execute(select(feeds).where((feeds.c.url == url) | feeds.c.number.in_(moved))).first()
    return Feed(*row) if row else None


def ensure(db: Connection, url: str, private: bool) -> Feed:
    if feed := find(db, url):
        return feed
    new = insert(feeds).values(url=url, host=_host(url), private=private, due=0)
    return Feed(*db.execute(new.returning(*feeds.c)).one())


def count_due(db: Connection, now: Seconds) -> int:
    query = select(func.count()).where(_SUBSCRIBED, feeds.c.paused_until <= now, feeds.c.due <= now)
    return db.execute(query).scalar_one()


def claim(
    db: Connection, now: Seconds, lease: Seconds, every: bool, only: Collection[int] | None
) -> list[Feed]:
    """Take the feeds to poll, and put off their next turn so that no other process takes them."""
    query = select(feeds).where(_SUBSCRIBED, feeds.c.paused_until <= now)
    if not every:
        query = query.where(feeds.c.due <= now)
    found = [Feed(*row) for row in db.execute(query.order_by(feeds.c.number))]
    # A feed that is gone is polled again only when it is asked for by name.
    claimed = [f for f in found if (f.due is not None if only is None else f.number in only)]
    for part in parts([feed.number for feed in claimed]):
        db.execute(update(feeds).where(_AMONG).values(due=now + lease), part)
    return claimed


def change(db: Connection, feed: int, **columns: object) -> None:
    db.execute(_CHANGE, columns | {"changed": feed})


def move(db: Connection, feed: Feed, url: str) -> None:
    """Adopt a new address, unless it is another feed's, and keep the old one as an alias."""
    other = find(db, url)
    if url == feed.url or (other and other.number != feed.number):
        return
    db.execute(delete(aliases).where(aliases.c.url.in_([url, feed.url])))
    db.execute(insert(aliases).values(url=feed.url, feed=feed.number))
    change(db, feed.number, url=url, host=_host(url))


def pause_host(db: Connection, host: str, until: Seconds) -> None:
    sooner = (feeds.c.host == host) & (feeds.c.paused_until < until)
    db.execute(update(feeds).where(sooner).values(paused_until=until))


def folders(db: Connection, feed: int) -> list[str]:
    """The folders that the feed's subscribers keep it in."""
    query = select(func.distinct(subscriptions.c.folder)).where(subscriptions.c.feed == feed)
    return sorted(filter(None, db.scalars(query)))


def counts(db: Connection) -> tuple[int, int]:
    """How many feeds have subscribers, and how many of those are failing."""
    query = select(func.count(), func.count().filter(feeds.c.failures > 0)).where(_SUBSCRIBED)
    subscribed, failing = db.execute(query).one()
    return subscribed, failing


def _host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower()
