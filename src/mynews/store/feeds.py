"""Feeds and their polling state. Readers who subscribe to one address share one feed."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import (
    ColumnElement,
    Connection,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from mynews.domain.times import DAY, SKEW, Seconds
from mynews.store import articles as stored_articles
from mynews.store import entries, origins, versions
from mynews.store.database import VALUES, chunks
from mynews.store.merging import Origin
from mynews.store.tables import articles, feeds, postings, subscriptions, texts

LONGEST_PAUSE = 1.1 * DAY
"""The cap on a pause that a server asks for. One that ends later was set by a wrong clock."""

NEWSLETTER = "newsletter://"
"""The scheme of a feed that is made of one sender's mail, and so is never fetched."""

_SUBSCRIBED = exists().where(subscriptions.c.feed == feeds.c.id, subscriptions.c.active)
_POLLED = _SUBSCRIBED & ~feeds.c.url.startswith(NEWSLETTER)
_HAS_NEW_SUBSCRIBER = _SUBSCRIBED.where(subscriptions.c.started.is_(None))
_GET = select(feeds).where(feeds.c.id == bindparam("id"))
_CHANGE = update(feeds).where(feeds.c.id == bindparam("changed"))


class Feed(NamedTuple):
    id: int
    url: str
    host: str
    private: bool
    title: str = ""
    site_url: str = ""
    etag: str = ""
    last_modified: str = ""
    digest: int | None = None
    interval: Seconds | None = None
    due: Seconds | None = 0
    paused_until: Seconds = 0
    succeeded: Seconds | None = None
    failures: int = 0
    error: str = ""
    quiet: bool = False
    polled: Seconds = 0
    ttl: Seconds = 0
    lease: str = ""

    def __repr__(self) -> str:
        return f"Feed({self.id})"  # the address may hold a secret

    @property
    def origin(self) -> Origin:
        return Origin(
            origins.of_feed(self.id),
            public=False,
            private=self.private,
            exact_keys=self.is_newsletter,
        )

    @property
    def is_newsletter(self) -> bool:
        return self.url.startswith(NEWSLETTER)

    def is_paused(self, now: Seconds) -> bool:
        return now < self.paused_until <= now + LONGEST_PAUSE


def get(db: Connection, id: int) -> Feed | None:
    row = db.execute(_GET, {"id": id}).first()
    return Feed(*row) if row else None


def find(db: Connection, url: str) -> Feed | None:
    return next(iter(_where(db, feeds.c.url == url)), None)


def ensure(db: Connection, url: str, private: bool) -> Feed:
    if feed := find(db, url):
        return feed
    new = insert(feeds).values(url=url, host=_host(url), private=private, due=0)
    return Feed(*db.execute(new.returning(*feeds.c)).one())


def due(db: Connection, now: Seconds, leases: Collection[str]) -> list[Feed]:
    """The feeds that are due for polling, except those claimed under one of `leases`."""
    # A last poll in the future means that the clock has gone back, so `due` is wrong.
    is_due = (feeds.c.due <= now) | (feeds.c.due.is_not(None) & (feeds.c.polled > now + SKEW))
    found = _where(db, _POLLED & is_due & feeds.c.lease.not_in(leases))
    return [feed for feed in found if not feed.is_paused(now)]


def every(db: Connection, now: Seconds, only: Collection[int] | None) -> list[Feed]:
    """The feeds that may be polled. One that answered 410 Gone is included only through `only`."""
    chosen = feeds.c.due.is_not(None) if only is None else feeds.c.id.in_(only)
    return [feed for feed in _where(db, _POLLED & chosen) if not feed.is_paused(now)]


def claim(db: Connection, chosen: list[Feed], lease: str) -> list[Feed]:
    """Claim feeds for polling. Those with a new subscriber are returned without validators.

    That forces a full fetch, even if the feed has not changed.
    """
    for part in chunks([feed.id for feed in chosen]):
        db.execute(update(feeds).where(feeds.c.id.in_(VALUES)).values(lease=lease), part)
    newly_subscribed = set(db.scalars(select(feeds.c.id).where(_HAS_NEW_SUBSCRIBER)))
    return [
        feed._replace(etag="", last_modified="", digest=None)
        if feed.id in newly_subscribed
        else feed
        for feed in chosen
    ]


def change(db: Connection, feed: int, **columns: object) -> None:
    db.execute(_CHANGE, columns | {"changed": feed})


def set_address(db: Connection, feed: int, url: str) -> None:
    change(db, feed, url=url, host=_host(url))


def pause_host(db: Connection, host: str, now: Seconds, until: Seconds) -> None:
    for feed in _where(db, feeds.c.host == host):
        if not feed.is_paused(now) or feed.paused_until < until:
            change(db, feed.id, paused_until=until)


def latest_success(db: Connection) -> Seconds:
    """The time of the latest successful poll, among subscribed feeds that are not failing."""
    polled = _POLLED & feeds.c.due.is_not(None) & (feeds.c.failures == 0)
    return db.scalar(select(func.max(feeds.c.succeeded)).where(polled)) or 0


def counts(db: Connection) -> tuple[int, int]:
    """How many feeds have subscribers, and how many of those are failing."""
    query = select(func.count(), func.count().filter(feeds.c.failures > 0)).where(_SUBSCRIBED)
    subscribed, failing = db.execute(query).one()
    return subscribed, failing


def remove_if_unused(db: Connection, feed: int) -> None:
    """Remove a feed and its texts, if it has no subscriptions, active or ended."""
    if db.scalar(select(exists().where(subscriptions.c.feed == feed))):
        return
    origin = origins.of_feed(feed)
    versions.remove(db, texts.c.origin == origin)
    _reassign_articles(db, origin)
    entries.remove(db, origin)
    db.execute(delete(feeds).where(feeds.c.id == feed))


def _reassign_articles(db: Connection, origin: str) -> None:
    """Reassign an origin's articles to other feeds that list them. Delete the non-public rest."""
    ids = db.scalars(select(articles.c.id).where(articles.c.origin == origin)).all()
    stored, others = stored_articles.stored_rows(db, ids), versions.of(db, ids)
    listing_feeds = select(origins.OF_SUBSCRIPTION).where(
        postings.c.article == bindparam("id"), subscriptions.c.id == postings.c.subscription
    )
    edits = {}
    for id, article in stored_articles.find(db, ids).items():
        candidates = [*others.get(id, ()), *db.scalars(listing_feeds, {"id": id})]
        if candidates or stored[id].public:
            new_origin = next(iter(candidates), "")
            own = replace(article, category="", tags=(), **others.get(id, {}).get(new_origin, {}))
            edits[id] = stored_articles.content(own) | {"origin": new_origin}
            versions.remove(db, (texts.c.article == id) & (texts.c.origin == new_origin))
    stored_articles.edit(db, edits, stored)
    stored_articles.remove(db, stored.keys() - edits.keys())


def _where(db: Connection, condition: ColumnElement[bool]) -> list[Feed]:
    return [Feed(*row) for row in db.execute(select(feeds).where(condition).order_by(feeds.c.id))]


def _host(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2].lower()
