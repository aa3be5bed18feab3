"""Postings: the rows that record which articles each subscription has received."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, delete, exists, func, select, update

from mynews.domain.times import Seconds
from mynews.store import clock, imports, log
from mynews.store.articles import ID_IN_VALUES
from mynews.store.database import VALUES, chunks, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, postings, subscriptions
from mynews.store.visibility import POSTING_JOIN

_OWN = postings.c.subscription == bindparam("subscription")
_LACKING = select(articles.c.id).where(
    ID_IN_VALUES, ~exists().where(_OWN, postings.c.article == articles.c.id)
)
_MISSED = _LACKING.where(articles.c.arrived <= bindparam("started"))
_READERS = select(func.count(subscriptions.c.user.distinct())).where(
    postings.c.article == articles.c.id, POSTING_JOIN
)
# The first reader's folders may have decided an article's category, so a second reader resets it.
_ANALYSE_AGAIN = (
    update(articles).where(ID_IN_VALUES, _READERS.scalar_subquery() == 2).values(pending=True)
)


def add(
    db: Connection,
    subscription: int,
    ids: Collection[str],
    now: Seconds,
    added: Collection[str] = (),
) -> None:
    """Add existing articles to a subscription. `added` are those just inserted and logged."""
    fresh = set(ids).intersection(added)
    earlier = sorted(
        id for (id,) in rows_for(db, _LACKING, set(ids) - fresh, subscription=subscription)
    )
    if fresh or earlier:
        posting = {"subscription": subscription, "delivered": clock.next_delivery(db, now)}
        rows = [posting | {"article": id} for id in (*fresh, *earlier)]
        db.execute(dialect_of(db).insert(postings).on_conflict_do_nothing(), rows)
    log.append_changes(db, log.Kind.ARTICLE, earlier)
    for part in chunks(earlier):
        db.execute(_ANALYSE_AGAIN, part)
    imports.replace_copies(db, [*fresh, *earlier], now)


def deliver_again(db: Connection, subscription: int, now: Seconds) -> None:
    """For a feed that is followed again. Apps deleted its articles when the reader left it."""
    own = update(postings).where(postings.c.subscription == subscription)
    db.execute(own.values(delivered=clock.next_delivery(db, now)))


def missed(db: Connection, subscription: int, started: Seconds, ids: Collection[str]) -> list[str]:
    """The `ids` that were stored before the subscription started, and that it has not received.

    The feed had dropped these articles by then, and now lists them again.
    """
    return [id for (id,) in rows_for(db, _MISSED, ids, subscription=subscription, started=started)]


def remove(db: Connection, subscription: int, ids: Collection[str]) -> None:
    for part in chunks(ids):
        db.execute(
            delete(postings).where(_OWN, postings.c.article.in_(VALUES)),
            {**part, "subscription": subscription},
        )
    log.append_changes(db, log.Kind.ARTICLE, sorted(ids))


def of(db: Connection, ids: Collection[int]) -> list[str]:
    """The ids of the articles that these subscriptions have received."""
    query = select(postings.c.article).where(postings.c.subscription.in_(VALUES))
    return [id for (id,) in rows_for(db, query, ids)]
