"""All that is stored under one user's name. Any table with a `user` column is covered."""

from sqlalchemy import Connection, delete, exists, func, select, update

from mynews.domain.times import now
from mynews.store import articles as stored_articles
from mynews.store import feeds as stored_feeds
from mynews.store import indexing, versions
from mynews.store import subscriptions as stored_subscriptions
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, log, metadata, postings, subscriptions, texts
from mynews.store.visibility import shelf_of

_PERSONAL = [table for table in metadata.tables.values() if "user" in table.c]


def known(db: Connection, user: str) -> bool:
    """Whether the user has done anything."""
    return bool(db.scalar(select(exists().where(log.c.user == user))))


def every(db: Connection) -> list[str]:
    query = select(log.c.user).where(log.c.user.is_not(None)).distinct().order_by(log.c.user)
    return list(db.scalars(query))


def rename(db: Connection, old: str, new: str) -> None:
    """Give one user's rows to another. Where both have the same row, the latter's stays."""
    db.execute(update(log).where(log.c.user == old).values(fingerprint=None))
    _renumber_subscriptions(db, old, new)
    for table in _PERSONAL:
        if table.c.user.primary_key:
            theirs = table.alias()
            same = [theirs.c[c.name] == c for c in table.primary_key if c.name != "user"]
            clash = exists().where(theirs.c.user == new, *same)
            db.execute(delete(table).where(table.c.user == old, clash))
        db.execute(update(table).where(table.c.user == old).values(user=new))
    fetched = select(texts.c.article).where(texts.c.origin == shelf_of(new)).correlate(None)
    versions.remove(db, (texts.c.origin == shelf_of(old)) & texts.c.article.in_(fetched))
    for table in (articles, texts):
        shelved = update(table).where(table.c.origin == shelf_of(old))
        db.execute(shelved.values(origin=shelf_of(new)))


def erase(db: Connection, user: str) -> None:
    """Delete the user's rows, and the articles and feeds that nobody else has had."""
    theirs = select(subscriptions.c.id).where(subscriptions.c.user == user)
    feeds = db.scalars(select(subscriptions.c.feed).where(subscriptions.c.user == user)).all()
    brought = select(postings.c.article).where(postings.c.subscription.in_(theirs))
    to_others = exists().where(
        postings.c.article == articles.c.id, postings.c.subscription.not_in(theirs)
    )
    alone = articles.c.id.in_(brought) & ~articles.c.public & ~to_others
    own = db.scalars(select(articles.c.id).where(alone | (articles.c.origin == shelf_of(user))))
    removed = stored_articles.remove(db, own.all())
    fetched = versions.remove(db, texts.c.origin == shelf_of(user))
    db.execute(delete(postings).where(postings.c.subscription.in_(theirs)))
    for table in _PERSONAL:
        db.execute(delete(table).where(table.c.user == user))
    for feed in feeds:
        stored_feeds.remove_if_unused(db, feed)
    if removed or fetched or feeds:  # it is slow, and a publisher's user has no texts
        indexing.index_all_words(db)  # a shared article may have lost their feed's text
        dialect_of(db).scrub_words(db)


def _renumber_subscriptions(db: Connection, old: str, new: str) -> None:
    """Make one user's subscriptions fit beside another's."""
    theirs = {s.feed.id: s for s in stored_subscriptions.ever(db, new)}
    for own in stored_subscriptions.ever(db, old):
        if own.feed.id in theirs:
            stored_subscriptions.absorb(db, theirs[own.feed.id], own, now())
    if theirs:
        highest = func.max(subscriptions.c.number)
        offset = db.scalar(select(highest).where(subscriptions.c.user.in_([old, new])))
        moved = update(subscriptions).where(subscriptions.c.user == old)
        db.execute(moved.values(number=subscriptions.c.number + offset))
