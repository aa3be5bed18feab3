"""Which articles are old enough to prune."""

from sqlalchemy import Connection, and_, exists, func, or_, select

from mynews.domain.times import Seconds
from mynews.store import origins, rules
from mynews.store.marks import KEPT
from mynews.store.tables import articles, marks, postings, subscriptions

NEWEST_KEPT = 50
"""How many of each feed's newest articles are never pruned, so that a quiet blog is not emptied."""


def expired(db: Connection, before: Seconds, ingested: bool) -> list[str]:
    """Feed articles, and optionally `ingested` ones, older than `before` and not worth keeping.

    Kept are those opened, starred or rated, those of "never miss" feeds, each feed's newest, and
    those by which a reader follows a thread or has had enough of it.
    """
    posted = postings.c.article == articles.c.id
    marked = exists().where(marks.c.article == articles.c.id, KEPT)
    never_miss = exists().where(
        posted, subscriptions.c.id == postings.c.subscription, subscriptions.c.never_miss
    )
    from_feed = and_(~articles.c.public, origins.is_feed(articles.c.origin))
    old = select(articles.c.id).where(
        articles.c.time < before,
        articles.c.arrived < before,
        or_(from_feed, articles.c.public) if ingested else from_feed,
        ~marked,
        ~never_miss,
    )
    ids = list(db.scalars(old))
    spared = _newest_of_each_feed(db) | rules.thread_anchors(db) if ids else set()
    return [id for id in ids if id not in spared]


def _newest_of_each_feed(db: Connection) -> set[str]:
    place = func.row_number().over(
        partition_by=postings.c.subscription, order_by=articles.c.time.desc()
    )
    ranked = (
        select(articles.c.id, place.label("place"))
        .join(postings, postings.c.article == articles.c.id)
        .where(
            postings.c.subscription.in_(select(subscriptions.c.id).where(subscriptions.c.active))
        )
        .subquery()
    )
    return set(db.scalars(select(ranked.c.id).where(ranked.c.place <= NEWEST_KEPT)))
