"""Who subscribes to which feed. A subscription never reveals whether its feed has others."""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    Text,
    bindparam,
    cast,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from mynews.domain.events import Action, ActionType
from mynews.domain.times import Seconds, moment
from mynews.store import feeds as stored_feeds
from mynews.store import imports, log
from mynews.store import postings as stored_postings
from mynews.store.dialects import dialect_of
from mynews.store.feeds import Feed
from mynews.store.tables import aliases, feeds, postings, subscriptions
from mynews.store.visibility import followed_by

_FOLDERS = cast(subscriptions.c.folders, Text)
_ALL = (
    select(*(_FOLDERS if c.name == "folders" else c for c in subscriptions.c), feeds)
    .where(feeds.c.id == subscriptions.c.feed)
    .order_by(subscriptions.c.id)
)
_OF_FEED = _ALL.where(subscriptions.c.feed == bindparam("feed"))
_CHANGE = update(subscriptions).where(subscriptions.c.id == bindparam("changed"))


class Subscription(NamedTuple):
    id: int
    user: str
    number: int
    """The feed's id in the reader's pages and apps. It is numbered separately for each reader."""
    feed: Feed
    active: bool
    name: str
    """The reader's own name for the feed, if any."""
    folders: tuple[str, ...]
    since: datetime
    started: Seconds | None
    never_miss: bool
    full_text: bool

    @property
    def title(self) -> str:
        return self.name or self.feed.title or self.feed.host


def of(db: Connection, user: str, number: int | None = None) -> list[Subscription]:
    """The user's subscriptions by folder and title, or only the one with this number."""
    chosen = followed_by(user)
    found = _where(db, chosen if number is None else chosen & (subscriptions.c.number == number))
    return sorted(found, key=lambda s: ([f.casefold() for f in s.folders], s.title.casefold()))


def including_ended(db: Connection, user: str) -> list[Subscription]:
    """The user's subscriptions, including ended ones."""
    return _where(db, subscriptions.c.user == user)


def of_feed(db: Connection, feed: int) -> list[Subscription]:
    """All subscriptions to a feed, including ended ones."""
    return _subscriptions(db.execute(_OF_FEED, {"feed": feed}).all())


def by_url(db: Connection, user: str, url: str) -> Subscription | None:
    """The user's subscription, ended or not, to the feed that has or had this address."""
    here = select(feeds.c.id).where(feeds.c.url == url).scalar_subquery().correlate(None)
    moved = select(aliases.c.subscription).where(aliases.c.user == user, aliases.c.url == url)
    found = _where(db, (subscriptions.c.user == user) & (subscriptions.c.feed == here))
    return next(iter(found or _where(db, subscriptions.c.id.in_(moved))), None)


def has_any(db: Connection, user: str) -> bool:
    return bool(db.scalar(select(exists().where(followed_by(user)))))


def folders(db: Connection, user: str) -> dict[int, tuple[str, ...]]:
    """By number, the folders of each of the user's feeds."""
    query = select(subscriptions.c.number, _FOLDERS).where(followed_by(user))
    return {number: _decoded(own) for number, own in db.execute(query).all()}


def quiet_or_never_miss(db: Connection, user: str) -> list[tuple[int, Seconds, Seconds | None]]:
    """The `number`, `since` and `started` of the user's quiet and "never miss" subscriptions."""
    query = select(*subscriptions.c["number", "since", "started"]).where(
        followed_by(user),
        subscriptions.c.feed == feeds.c.id,
        subscriptions.c.never_miss | feeds.c.quiet,
    )
    return list(db.execute(query).all())


def add(db: Connection, user: str, feed: int, at: datetime) -> Subscription:
    """Subscribe to a feed that the user does not follow. Its articles come with the next poll."""
    row = {"active": True, "title": "", "folders": [], "since": at.timestamp(), "started": None}
    row |= {"never_miss": False, "full_text": False}
    theirs = subscriptions.c.user == user
    if id := db.scalar(select(subscriptions.c.id).where(theirs, subscriptions.c.feed == feed)):
        change(db, id, **row)
        stored_postings.deliver_again(db, id, at.timestamp())
    else:
        number = (db.scalar(select(func.max(subscriptions.c.number)).where(theirs)) or 0) + 1
        new = insert(subscriptions).values(user=user, number=number, feed=feed, **row)
        id = db.execute(new.returning(subscriptions.c.id)).scalar_one()
    stored_feeds.change(db, feed, due=0)
    log.append_actions(db, [Action(user, ActionType.SUBSCRIBE, str(id), at)])
    imports.replace_copies(db, stored_postings.of(db, [id]), at.timestamp())
    return _where(db, subscriptions.c.id == id)[0]


def change(db: Connection, id: int, **columns: object) -> None:
    db.execute(_CHANGE, columns | {"changed": id})


def end(db: Connection, own: Subscription, at: datetime) -> None:
    """Unsubscribe. The row stays, so that marked articles stay visible in this feed's version."""
    change(db, own.id, active=False, title="", folders=[], never_miss=False, full_text=False)
    log.append_actions(db, [Action(own.user, ActionType.UNSUBSCRIBE, str(own.id), at)])


def add_alias(db: Connection, own: Subscription, url: str) -> None:
    row = dialect_of(db).insert(aliases).values(user=own.user, url=url, subscription=own.id)
    db.execute(row.on_conflict_do_update(index_elements=["user", "url"], set_=row.excluded))


def remove_aliases(db: Connection, own: Subscription) -> None:
    db.execute(delete(aliases).where(aliases.c.subscription == own.id))


def merge(db: Connection, kept: Subscription, other: Subscription, at: datetime) -> None:
    """Merge `other` into `kept`, when both have turned out to be subscriptions to one feed."""
    stored_postings.add(db, kept.id, stored_postings.of(db, [other.id]), at.timestamp())
    change(
        db,
        kept.id,
        title=kept.name or other.name,
        folders=list(dict.fromkeys([*kept.folders, *other.folders])),
        never_miss=kept.never_miss or other.never_miss,
        full_text=kept.full_text or other.full_text,
    )
    theirs = update(aliases).where(aliases.c.subscription == other.id)
    db.execute(theirs.values(subscription=kept.id))
    end(db, other, at)
    db.execute(delete(postings).where(postings.c.subscription == other.id))
    db.execute(delete(subscriptions).where(subscriptions.c.id == other.id))


def _where(db: Connection, condition: ColumnElement[bool]) -> list[Subscription]:
    return _subscriptions(db.execute(_ALL.where(condition)).all())


def _subscriptions(rows: Sequence[Row[*tuple[Any, ...]]]) -> list[Subscription]:
    found = []
    for row in rows:
        id, user, number, _, active, name, folders, since, started, never_miss, full_text, *rest = (
            row
        )
        feed = Feed(*rest) if started is not None else _without_earlier_state(Feed(*rest), since)
        own = (name, _decoded(folders), moment(since), started, never_miss, full_text)
        found.append(Subscription(id, user, number, feed, active, *own))
    return found


@lru_cache(1024)
def _decoded(folders: str) -> tuple[str, ...]:
    """Cached, because every list decodes all the reader's feeds, and most share their folders."""
    return tuple(json.loads(folders))


def _without_earlier_state(feed: Feed, since: Seconds) -> Feed:
    """The feed without its state from before `since`, which would reveal other subscribers."""
    new = Feed(feed.id, feed.url, feed.host, feed.private, paused_until=feed.paused_until)
    if feed.polled < since:
        return new
    return new._replace(error=feed.error, failures=min(feed.failures, 1), due=feed.due)
