"""Whole articles, extracted from their pages for one reader."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, exists, select

from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, full_texts, postings, subscriptions
from mynews.store.visibility import unread_by

_FIND = select(full_texts.c.article, full_texts.c.html).where(
    full_texts.c.user == bindparam("user"),
    full_texts.c.article.in_(VALUES),
)


def find(db: Connection, user: str, ids: Collection[str]) -> dict[str, str]:
    """By id, for the articles that have been tried. The text is "" where that failed."""
    return {row.article: row.html for row in rows_for(db, _FIND, ids, user=user)}


def put(db: Connection, user: str, id: str, html: str) -> None:
    insert = dialect_of(db).insert(full_texts).values(article=id, user=user, html=html)
    db.execute(
        insert.on_conflict_do_update(index_elements=["article", "user"], set_={"html": html})
    )


def wanted(db: Connection, user: str, count: int) -> list[str]:
    """The newest untried, unread articles that came to full-text feeds since subscribing."""
    tried = exists().where(full_texts.c.user == user, full_texts.c.article == articles.c.id)
    query = select(articles.c.id).where(
        subscriptions.c.user == user,
        subscriptions.c.full_text,
        postings.c.feed == subscriptions.c.feed,
        articles.c.id == postings.c.article,
        articles.c.time >= subscriptions.c.since,
        unread_by(user),
        ~tried.correlate(articles),
    )
    return list(dict.fromkeys(db.scalars(query.order_by(articles.c.time.desc()).limit(count))))
