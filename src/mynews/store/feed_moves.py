"""Moving subscriptions when a feed's address changes."""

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


def copy_entries(db: Connection, moving: Sequence[Subscription], target: Feed) -> None:
    """Copy the old feed's entries to `target`, unless it has some, so that items still match.

    If every subscription is moving, `target` also becomes the origin of the old feed's texts.
    """
    feed = moving[0].feed
    old, new = feed.origin.name, target.origin.name
    if entries.has_any(db, new):
        return
    entries.copy(db, old, new)
    if len(subscriptions.of_feed(db, feed.id)) == len(moving):
        for table in (articles, texts):
            db.execute(update(table).where(table.c.origin == old).values(origin=new))


def replace_articles(
    db: Connection,
    own: Subscription,
    given: Sequence[Entry],
    old_ids: Mapping[int, str],
    ids: Sequence[str],
    now: Seconds,
) -> None:
    """Replace a subscription's articles with the new feed's articles for the same items.

    `old_ids` and `ids` are the old and the new feed's article ids, by each entry's index in
    `given`.
    """
    posted = stored_articles.find_visible(db, own.user, postings.of(db, [own.id]))
    by_text = {(a.title, a.summary): id for id, a in posted.items() if id not in ids}
    wanted, replacements = [], {}
    for index, (entry, id) in enumerate(zip(given, ids, strict=True)):
        old_id = old_ids.get(index) or by_text.get((entry.article.title, entry.article.summary))
        if old_id is None or old_id in posted:  # otherwise it was pruned, and is not restored
            wanted.append(id)
        if old_id and old_id != id and old_id in posted:
            replacements[old_id] = id
    postings.add(db, own.id, wanted, now)
    existing = stored_articles.existing(db, replacements.values())
    replacements = {old: new for old, new in replacements.items() if new in existing}
    transfers.move_marks(db, own.user, replacements, now)
    postings.remove(db, own.id, replacements)


def move_subscription(db: Connection, own: Subscription, target: Feed, at: datetime) -> None:
    """Move a subscription to `target`, merging it with any that its reader has there."""
    other = next((s for s in subscriptions.of_feed(db, target.id) if s.user == own.user), None)
    if other and other.active:
        subscriptions.merge(db, other, own, at)
        return
    if other:
        subscriptions.merge(db, own, other, at)
    subscriptions.change(db, own.id, feed=target.id)
