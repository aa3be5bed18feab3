"""All that is stored under one user's name. Any table with a `user` column is covered."""

from sqlalchemy import Connection, delete, exists, select, update

from mynews.domain.events import ActionType
from mynews.store import articles as stored_articles
from mynews.store.tables import aliases, articles, feeds, log, metadata, postings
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
    for table in _PERSONAL:
        if table.c.user.primary_key:
            theirs = table.alias()
            same = [theirs.c[c.name] == c for c in table.primary_key if c.name != "user"]
            clash = exists().where(theirs.c.user == new, *same)
            db.execute(delete(table).where(table.c.user == old, clash))
        db.execute(update(table).where(table.c.user == old).values(user=new))
    shelved = update(articles).where(articles.c.origin == shelf_of(old))
    db.execute(shelved.values(origin=shelf_of(new)))


def own_articles(db: Connection, user: str) -> list[str]:
    """The user's imports and descriptions, and the articles of private feeds only they have."""
    carried = select(postings.c.article).where(postings.c.feed.in_(_own_feeds(db, user)))
    own = (articles.c.origin == shelf_of(user)) | articles.c.id.in_(carried)
    return list(db.scalars(select(articles.c.id).where(own)))


def erase(db: Connection, user: str) -> None:
    stored_articles.remove(db, own_articles(db, user))
    private = _own_feeds(db, user)
    db.execute(delete(feeds).where(feeds.c.number.in_(private)))
    db.execute(delete(aliases).where(aliases.c.feed.in_(private)))
    for table in _PERSONAL:
        db.execute(delete(table).where(table.c.user == user))


def _own_feeds(db: Connection, user: str) -> list[int]:
    """Private feeds that only this user has ever had. Whoever left one keeps their stars in it."""
    ever = select(log.c.target).where(log.c.type == ActionType.SUBSCRIBE)
    theirs = set(map(int, db.scalars(ever.where(log.c.user == user))))
    private = theirs.intersection(db.scalars(select(feeds.c.number).where(feeds.c.private)))
    if not private:  # which spares reading the whole log
        return []
    return sorted(private.difference(map(int, db.scalars(ever.where(log.c.user != user)))))
