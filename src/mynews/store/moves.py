"""Following a feed to another address."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, update

from mynews.domain.feeds import Entry
from mynews.domain.times import Seconds
from mynews.store import articles as stored_articles
from mynews.store import entries, postings, subscriptions, transfers
from mynews.store.feeds import Feed
from mynews.store.subscriptions import Subscription
from mynews.store.tables import articles, texts


def hand_over(db: Connection, moving: Sequence[Subscription], target: Feed) -> None:
    """Let a new feed recognise the old one's items, and edit them if nobody stays behind."""
    feed = moving[0].feed
    old, new = feed.scope.name, target.scope.name
    if entries.has_any(db, new):
        return
    entries.copy(db, old, new)
    if len(subscriptions.to(db, feed.id)) == len(moving):
        for table in (articles, texts):
            db.execute(update(table).where(table.c.origin == old).values(origin=new))


def exchange(
    db: Connection,
    own: Subscription,
    given: Sequence[Entry],
    had: Mapping[int, str],
    ids: Sequence[str],
    now: Seconds,
) -> None:
    """Give a subscription the new feed's articles, in place of its own for the same items.

    `had` and `ids` give the old feed's and the new one's ids, by each entry's place in `given`.
    """
    posted = stored_articles.find_visible(db, own.user, postings.of(db, [own.id]))
    by_wording = {(a.title, a.summary): id for id, a in posted.items() if id not in ids}
    wanted, heirs = [], {}
    for place, (entry, id) in enumerate(zip(given, ids, strict=True)):
        twin = had.get(place) or by_wording.get((entry.article.title, entry.article.summary))
        if twin is None or twin in posted:  # otherwise it was pruned, and stays so
            wanted.append(id)
        if twin and twin != id and twin in posted:
            heirs[twin] = id
    postings.add(db, own.id, wanted, now)
    existing = stored_articles.existing(db, heirs.values())
    heirs = {old: new for old, new in heirs.items() if new in existing}
    transfers.transfer(db, own.user, heirs, now)
    postings.remove(db, own.id, heirs)


def reassign(db: Connection, own: Subscription, target: Feed, at: datetime) -> None:
    """Move a subscription to `target`. If its reader has one there too, they become one."""
    other = next((s for s in subscriptions.to(db, target.id) if s.user == own.user), None)
    if other and other.active:
        subscriptions.absorb(db, other, own, at)
        return
    if other:
        subscriptions.absorb(db, own, other, at)
    subscriptions.change(db, own.id, feed=target.id)
