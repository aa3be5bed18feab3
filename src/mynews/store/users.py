"""Listing, renaming and erasing users, across every table that has a `user` column."""

from collections.abc import Collection

from sqlalchemy import Connection, Table, delete, exists, func, select, update

from mynews.domain.times import now
from mynews.store import articles as stored_articles
from mynews.store import experiment_counts, indexing, origins, versions
from mynews.store import feeds as stored_feeds
from mynews.store import subscriptions as stored_subscriptions
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, log, metadata, postings, subscriptions, texts

_PERSONAL = [table for table in metadata.tables.values() if "user" in table.c]


def known(db: Connection, user: str) -> bool:
    """Whether the user has any log entry."""
    return bool(db.scalar(select(exists().where(log.c.user == user))))


def every(db: Connection) -> list[str]:
    query = select(log.c.user).where(log.c.user.is_not(None)).distinct().order_by(log.c.user)
    return list(db.scalars(query))


def rename(db: Connection, old: str, new: str) -> None:
    """Move `old`'s rows to `new`. Where both have the same row, `new`'s is kept."""
    db.execute(update(log).where(log.c.user == old).values(fingerprint=None))
    _renumber_subscriptions(db, old, new)
    move_rows(db, old, new)
    fetched = select(texts.c.article).where(texts.c.origin == origins.of_user(new)).correlate(None)
    versions.remove(db, (texts.c.origin == origins.of_user(old)) & texts.c.article.in_(fetched))
    for table in (articles, texts):
        owned = update(table).where(table.c.origin == origins.of_user(old))
        db.execute(owned.values(origin=origins.of_user(new)))


def move_rows(db: Connection, old: str, new: str, sparing: Collection[Table] = ()) -> None:
    for table in (table for table in _PERSONAL if table not in sparing):
        if table.c.user.primary_key:
            theirs = table.alias()
            same = [theirs.c[c.name] == c for c in table.primary_key if c.name != "user"]
            clash = exists().where(theirs.c.user == new, *same)
            db.execute(delete(table).where(table.c.user == old, clash))
        db.execute(update(table).where(table.c.user == old).values(user=new))


def erase(db: Connection, user: str) -> None:
    """Delete the user's rows, and the articles and feeds that nobody else has had."""
    theirs = select(subscriptions.c.id).where(subscriptions.c.user == user)
    feeds = db.scalars(select(subscriptions.c.feed).where(subscriptions.c.user == user)).all()
    received = select(postings.c.article).where(postings.c.subscription.in_(theirs))
    to_others = exists().where(
        postings.c.article == articles.c.id, postings.c.subscription.not_in(theirs)
    )
    unshared = articles.c.id.in_(received) & ~articles.c.public & ~to_others
    own = db.scalars(
        select(articles.c.id).where(unshared | (articles.c.origin == origins.of_user(user)))
    )
    removed = stored_articles.remove(db, own.all())
    fetched = versions.remove(db, texts.c.origin == origins.of_user(user))
    db.execute(delete(postings).where(postings.c.subscription.in_(theirs)))
    for table in _PERSONAL:
        db.execute(delete(table).where(table.c.user == user))
    experiment_counts.erase(db, user)
    for feed in feeds:
        stored_feeds.remove_if_unused(db, feed)
    if removed or fetched or feeds:  # this is slow, and a publisher's users have no texts
        indexing.index_all_words(db)  # a shared article's text may have been replaced
        dialect_of(db).scrub_words(db)


def _renumber_subscriptions(db: Connection, old: str, new: str) -> None:
    """Merge the two users' subscriptions to the same feeds, and make their numbers distinct."""
    theirs = {s.feed.id: s for s in stored_subscriptions.including_ended(db, new)}
    for own in stored_subscriptions.including_ended(db, old):
        if own.feed.id in theirs:
            stored_subscriptions.merge(db, theirs[own.feed.id], own, now())
    if theirs:
        highest = func.max(subscriptions.c.number)
        offset = db.scalar(select(highest).where(subscriptions.c.user.in_([old, new])))
        moved = update(subscriptions).where(subscriptions.c.user == old)
        db.execute(moved.values(number=subscriptions.c.number + offset))
