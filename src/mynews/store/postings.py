"""Giving a feed's articles to its subscriptions."""

from collections.abc import Collection

from sqlalchemy import Connection, exists, func, select, update

from mynews.engine.documents import Seconds
from mynews.store import imports, log
from mynews.store.articles import AMONG
from mynews.store.database import VALUES, parts, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, postings, subscriptions

_READERS = select(func.count(subscriptions.c.user.distinct())).where(
    postings.c.article == articles.c.id, subscriptions.c.id == postings.c.subscription + 0
)
# The first reader's folders may have decided its category.
_ANALYSE_AGAIN = update(articles).where(AMONG, _READERS.scalar_subquery() == 2).values(pending=True)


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
        earlier = sorted(set(ids).difference(logged))
        log.append_changes(db, log.Kind.ARTICLE, earlier)
        for part in parts(earlier):
            db.execute(_ANALYSE_AGAIN, part)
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


def of(db: Connection, ids: Collection[int]) -> list[str]:
    """The ids of the articles that these subscriptions have brought."""
    query = select(postings.c.article).where(postings.c.subscription.in_(VALUES))
    return [id for (id,) in rows_for(db, query, ids)]
