"""Following a feed to another address."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, select, update

from mynews.store import entries, feeds, subscriptions, versions
from mynews.store.feeds import Feed
from mynews.store.subscriptions import Subscription
from mynews.store.tables import articles, texts


def rename(db: Connection, feed: Feed, url: str) -> None:
    """Adopt an address that no other feed has. The feed stays as private as it was."""
    for own in subscriptions.to(db, feed.id):
        subscriptions.add_alias(db, own, feed.url)
    feeds.set_address(db, feed.id, url)


def hand_over(db: Connection, moving: Sequence[Subscription], target: Feed) -> None:
    """Let `target` recognise the old feed's items, and edit them if nobody stays behind."""
    feed = moving[0].feed
    old, new = feed.scope.name, target.scope.name
    if not entries.has_any(db, new):
        entries.copy(db, old, new)
    if len(subscriptions.to(db, feed.id)) > len(moving):
        return
    main = select(articles.c.id).where(articles.c.origin.in_([old, new]))
    versioned = select(texts.c.article).where(texts.c.origin == new).correlate(None)
    versions.remove(db, texts.c.origin.in_([old, new]) & texts.c.article.in_(main))
    versions.remove(db, (texts.c.origin == old) & texts.c.article.in_(versioned))
    for table in (articles, texts):
        db.execute(update(table).where(table.c.origin == old).values(origin=new))


def reassign(db: Connection, own: Subscription, target: Feed, at: datetime) -> None:
    """Move a subscription to `target`. If its reader has one there too, they become one."""
    subscriptions.add_alias(db, own, own.feed.url)
    other = next((s for s in subscriptions.to(db, target.id) if s.user == own.user), None)
    if other and other.active:
        subscriptions.absorb(db, other, own, at)
        return
    if other:
        subscriptions.absorb(db, own, other, at)
    subscriptions.change(db, own.id, feed=target.id)
