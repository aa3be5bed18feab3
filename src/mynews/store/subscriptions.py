"""Who subscribes to which feed."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, delete, exists, select, update

from mynews.domain.events import Action, ActionType
from mynews.domain.feeds import Outline
from mynews.domain.times import moment
from mynews.engine.documents import Seconds
from mynews.store import imports, log
from mynews.store.dialects import dialect_of
from mynews.store.feeds import Feed
from mynews.store.tables import feeds, subscriptions


@dataclass(frozen=True, slots=True)
class Subscription:
    feed: Feed
    title: str
    """The reader's own name for the feed, else the feed's, else its host."""
    folder: str
    since: datetime
    never_miss: bool
    full_text: bool


def of(db: Connection, user: str, feed: int | None = None) -> list[Subscription]:
    """The user's subscriptions by folder and title, or only the one to `feed`."""
    own = subscriptions.c["title", "folder", "since", "never_miss", "full_text"]
    query = select(feeds, *own).join(subscriptions, subscriptions.c.feed == feeds.c.number)
    query = query.where(subscriptions.c.user == user if feed is None else _one(user, feed))
    found = []
    for *columns, title, folder, since, never_miss, full_text in db.execute(query).all():
        shared = Feed(*columns)
        title = title or shared.title or shared.host
        found.append(Subscription(shared, title, folder, moment(since), never_miss, full_text))
    return sorted(found, key=lambda s: (s.folder.casefold(), s.title.casefold(), s.feed.number))


def has_any(db: Connection, user: str) -> bool:
    return bool(db.scalar(select(exists().where(subscriptions.c.user == user))))


def folders(db: Connection, user: str) -> dict[int, str]:
    """The folder of each of the user's feeds."""
    query = select(subscriptions.c.feed, subscriptions.c.folder)
    return dict(db.execute(query.where(subscriptions.c.user == user)).all())


def watched(db: Connection, user: str) -> list[tuple[int, Seconds, Seconds | None]]:
    """The user's quiet and "never miss" feeds, when they subscribed, and the first poll."""
    query = select(feeds.c.number, subscriptions.c.since, feeds.c.started).where(
        subscriptions.c.user == user,
        subscriptions.c.feed == feeds.c.number,
        subscriptions.c.never_miss | feeds.c.quiet,
    )
    return list(db.execute(query).all())


def add(db: Connection, user: str, feed: int, outline: Outline, at: datetime) -> bool:
    """Subscribe, and say whether that is new. An existing subscription stays as it is."""
    insert = dialect_of(db).insert(subscriptions).on_conflict_do_nothing()
    row = {"user": user, "feed": feed, "title": outline.title, "folder": outline.folder}
    row |= {"since": at.timestamp(), "never_miss": False, "full_text": False}
    if db.execute(insert.returning(subscriptions.c.feed), row).first() is None:
        return False
    log.append_actions(db, [Action(user, ActionType.SUBSCRIBE, str(feed), at)])
    imports.recognise_in_feed(db, user, feed, at.timestamp())
    return True


def change(db: Connection, user: str, feed: int, **columns: object) -> bool:
    return db.execute(update(subscriptions).where(_one(user, feed)).values(columns)).rowcount > 0


def remove(db: Connection, user: str, feed: int, at: datetime) -> bool:
    if db.execute(delete(subscriptions).where(_one(user, feed))).rowcount == 0:
        return False
    log.append_actions(db, [Action(user, ActionType.UNSUBSCRIBE, str(feed), at)])
    return True


def _one(user: str, feed: int) -> ColumnElement[bool]:
    return (subscriptions.c.user == user) & (subscriptions.c.feed == feed)
