"""When an article reached a reader, which is the order of the streams that apps sync.

It differs from the article's arrival if the reader subscribed later, or if it was withheld.
"""

from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, case, func, select

from mynews.store.tables import articles, postings, subscriptions
from mynews.store.visibility import POSTING_JOIN, followed_by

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
