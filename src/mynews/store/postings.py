"""Giving a feed's articles to its subscriptions."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from mynews.engine.documents import Seconds
from mynews.store import imports, log
from mynews.store.articles import AMONG
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, postings


def add(
    db: Connection,
    subscriptions: Collection[int],
    ids: Collection[str],
    now: Seconds,
    logged: Collection[str] = (),
) -> None:
    """Give each subscription those of the articles that exist. Some may be `logged` already."""
    if not (subscriptions and ids):
        return
    existing = {id for (id,) in rows_for(db, select(articles.c.id).where(AMONG), ids)}
    if ids := [id for id in ids if id in existing]:
        rows = [{"subscription": own, "article": id} for own in subscriptions for id in ids]
        db.execute(dialect_of(db).insert(postings).on_conflict_do_nothing(), rows)
        log.append_changes(db, log.Kind.ARTICLE, sorted(set(ids).difference(logged)))
        imports.recognise(db, ids, now)


def of(db: Connection, subscriptions: Collection[int]) -> list[str]:
    """The ids of the articles that these subscriptions have brought."""
    query = select(postings.c.article).where(postings.c.subscription.in_(VALUES))
    return [id for (id,) in rows_for(db, query, subscriptions)]
