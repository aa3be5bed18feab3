"""When an article reached a reader, which is the order of the streams that apps sync.

It differs from the article's arrival if the reader subscribed later, or if it was withheld.
"""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, false, func, literal, select

from mynews.domain.selections import NO_FEED
from mynews.store.articles import ID_IN_VALUES
from mynews.store.database import Query, rows_for
from mynews.store.tables import articles, postings, subscriptions
from mynews.store.visibility import HIDDEN_FOR_GOOD, POSTING_JOIN, followed_by, unread_by

PUBLIC_DELIVERY = case(
    (articles.c.time > articles.c.delivered, articles.c.time), else_=articles.c.delivered
)


@lru_cache(256)
def delivery_to(user: str) -> ColumnElement[Any]:
    """Through the first of their feeds to list it, or else the first that they have left."""
    first = select(func.min(postings.c.delivered)).where(
        postings.c.article == articles.c.id, POSTING_JOIN
    )
    posted = (
        first.where(theirs).correlate(articles).scalar_subquery()
        for theirs in (followed_by(user), subscriptions.c.user == user)
    )
    return case(
        (articles.c.public, PUBLIC_DELIVERY), else_=func.coalesce(*posted, articles.c.delivered)
    )


def unread_postings(
    db: Connection,
    user: str,
    among: Collection[str] | None = None,
    feeds: Collection[int] | None = None,
) -> Iterable[Row[*tuple[Any, ...]]]:
    """As `postings_of`, for unread articles. `feeds` limits it to those feed numbers."""
    subscribed, public = _postings(user)
    subscribed = subscribed.where(unread_by(user, postings.c.article))
    public = public.where(unread_by(user) if feeds is None else false())
    if feeds is not None:
        subscribed = subscribed.where(subscriptions.c.number.in_(feeds))
    if among is not None:
        return _among(db, subscribed, public, among)
    # Given a plain equality, SQLite takes the unique index and reads each long row. A range makes
    # it take the covering one, and the equality of texts lets PostgreSQL use a hash join.
    is_posted = articles.c.id.between(postings.c.article, postings.c.article)
    subscribed = subscribed.where(is_posted, articles.c.id + "" == postings.c.article)
    subscribed = subscribed.where(postings.c.subscription == subscriptions.c.id)
    return chain.from_iterable(map(db.execute, (subscribed, public)))


def postings_of(db: Connection, user: str, ids: Collection[str]) -> list[Row[*tuple[Any, ...]]]:
    """Rows of id, feed, number, time, arrival and delivery: one for each feed of each article."""
    return _among(db, *_postings(user), ids)


def _postings(user: str) -> tuple[Query, Query]:
    """The caller joins the tables of the first."""
    columns = articles.c["number", "time", "arrived"]
    subscribed = select(
        articles.c.id, subscriptions.c.number.label("feed"), *columns, postings.c.delivered
    ).where(followed_by(user))
    public = select(articles.c.id, literal(NO_FEED), *columns, PUBLIC_DELIVERY)
    # These rows are cached, and no log entry would bring one back when a timed hide ends.
    return subscribed, public.where(articles.c.public, ~HIDDEN_FOR_GOOD)


def _among(
    db: Connection, subscribed: Query, public: Query, ids: Collection[str]
) -> list[Row[*tuple[Any, ...]]]:
    both = (subscribed.where(articles.c.id == postings.c.article, POSTING_JOIN), public)
    return [row for query in both for row in rows_for(db, query.where(ID_IN_VALUES), ids)]
