"""Giving a feed's articles to its subscriptions."""

from collections.abc import Collection

from sqlalchemy import Connection, exists, select

from mynews.engine.documents import Seconds
from mynews.store import imports, log
from mynews.store.articles import AMONG
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, postings


def add(
    db: Connection,
    subscription: int,
    ids: Collection[str],
    now: Seconds,
    logged: Collection[str] = (),
) -> None:
    """Give a subscription those of the articles that exist. Some may be `logged` already."""
    existing = {id for (id,) in rows_for(db, select(articles.c.id).where(AMONG), ids)}
    if ids := [id for id in ids if id in existing]:
        rows = [{"subscription": subscription, "article": id} for id in ids]
        db.execute(dialect_of(db).insert(postings).on_conflict_do_nothing(), rows)
        log.append_changes(db, log.Kind.ARTICLE, sorted(set(ids).difference(logged)))
        imports.recognise(db, ids, now)


def missed(db: Connection, subscription: int, started: Seconds, ids: Collection[str]) -> list[str]:
    """Those of a feed's articles that had left it when a subscription started, and are back."""
    own = postings.c.subscription == subscription
    twin = articles.alias()
    has_it = exists().where(own, postings.c.article == articles.c.id)
    # After a move to another reader's feed, it has the old feed's article for the same item.
    has_twin = exists().where(
        own, postings.c.article == twin.c.id, twin.c.title == articles.c.title
    )
    query = select(articles.c.id).where(AMONG, articles.c.arrived <= started, ~has_it, ~has_twin)
    return [id for (id,) in rows_for(db, query, ids)]


def of(db: Connection, subscriptions: Collection[int]) -> list[str]:
    """The ids of the articles that these subscriptions have brought."""
    query = select(postings.c.article).where(postings.c.subscription.in_(VALUES))
    return [id for (id,) in rows_for(db, query, subscriptions)]
