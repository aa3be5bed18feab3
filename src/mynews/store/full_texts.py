"""Full texts extracted from articles' web pages.

Each reader has their own copy, since a shared one would reveal what others have read.
"""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, select, update

from mynews.store import origins, versions
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import articles, postings, subscriptions, texts
from mynews.store.visibility import followed_by, unread_by


class FullText(NamedTuple):
    html: str = ""
    body: str = ""
    """The same as plain text."""
    hidden: bool = False
    """Whether the reader is shown the feed's text instead."""
    problem: str = ""
    """What went wrong with the last fetch."""

    @property
    def shown(self) -> bool:
        return bool(self.html) and not self.hidden


_FIND = select(texts.c.article, *texts.c[FullText._fields]).where(
    texts.c.origin == bindparam("origin"), texts.c.article.in_(VALUES)
)


def find(db: Connection, user: str, ids: Collection[str]) -> dict[str, FullText]:
    """By article id, the results of the user's fetches, including failed ones."""
    rows = rows_for(db, _FIND, ids, origin=origins.of_user(user))
    return {id: FullText(*columns) for id, *columns in rows}


def put(db: Connection, user: str, id: str, text: FullText) -> None:
    versions.put(db, id, origins.of_user(user), **text._asdict())


def hide(db: Connection, user: str, id: str, hidden: bool) -> None:
    theirs = (texts.c.article == id) & (texts.c.origin == origins.of_user(user))
    db.execute(update(texts).where(theirs).values(hidden=hidden, problem=""))


def wanted(db: Connection, user: str, count: int) -> list[str]:
    """The newest unread, unfetched articles of full-text feeds, dated after subscribing."""
    tried = exists().where(
        texts.c.origin == origins.of_user(user), texts.c.article == articles.c.id
    )
    query = select(articles.c.id).where(
        followed_by(user),
        subscriptions.c.full_text,
        postings.c.subscription == subscriptions.c.id,
        articles.c.id == postings.c.article,
        articles.c.time >= subscriptions.c.since,
        unread_by(user),
        ~tried.correlate(articles),
    )
    return list(dict.fromkeys(db.scalars(query.order_by(articles.c.time.desc()).limit(count))))
