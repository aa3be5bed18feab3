"""Giving a feed's articles to its subscriptions."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, exists, func, select, update

from mynews.domain.times import Seconds
from mynews.store import imports, log
from mynews.store.articles import AMONG
from mynews.store.database import VALUES, parts, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, postings, subscriptions
from mynews.store.visibility import OF_POSTING

_OWN = postings.c.subscription == bindparam("subscription")
_LACKING = select(articles.c.id).where(
    AMONG, ~exists().where(_OWN, postings.c.article == articles.c.id)
)
_MISSED = _LACKING.where(articles.c.arrived <= bindparam("started"))
_READERS = select(func.count(subscriptions.c.user.distinct())).where(
    postings.c.article == articles.c.id, OF_POSTING
)
# The first reader's folders may have decided its category.
_ANALYSE_AGAIN = update(articles).where(AMONG, _READERS.scalar_subquery() == 2).values(pending=True)


def add(
    db: Connection,
    subscription: int,
    ids: Collection[str],
    now: Seconds,
    added: Collection[str] = (),
) -> None:
    """Give a subscription those of the articles that exist. Some may have just been `added`."""
    fresh = set(ids).intersection(added)
    earlier = sorted(
        id for (id,) in rows_for(db, _LACKING, set(ids) - fresh, subscription=subscription)
    )
    if rows := [{"subscription": subscription, "article": id} for id in (*fresh, *earlier)]:
        db.execute(dialect_of(db).insert(postings).on_conflict_do_nothing(), rows)
    log.append_changes(db, log.Kind.ARTICLE, earlier)
    for part in parts(earlier):
        db.execute(_ANALYSE_AGAIN, part)
    imports.recognise(db, [*fresh, *earlier], now)


def missed(db: Connection, subscription: int, started: Seconds, ids: Collection[str]) -> list[str]:
    """Those of a feed's articles that had left it when a subscription started, and are back."""
    return [id for (id,) in rows_for(db, _MISSED, ids, subscription=subscription, started=started)]


def remove(db: Connection, subscription: int, ids: Collection[str]) -> None:
    for part in parts(ids):
        db.execute(
            delete(postings).where(_OWN, postings.c.article.in_(VALUES)),
            {**part, "subscription": subscription},
        )
    log.append_changes(db, log.Kind.ARTICLE, sorted(ids))


def of(db: Connection, ids: Collection[int]) -> list[str]:
    """The ids of the articles that these subscriptions have brought."""
    query = select(postings.c.article).where(postings.c.subscription.in_(VALUES))
    return [id for (id,) in rows_for(db, query, ids)]
