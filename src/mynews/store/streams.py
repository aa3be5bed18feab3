"""A reader's articles in order of delivery."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, select, tuple_

from mynews.domain.selections import Selection, StreamPlace
from mynews.domain.times import Seconds
from mynews.store import edition_entries, listings
from mynews.store.database import Query
from mynews.store.deliveries import PUBLIC_DELIVERY, delivery_to
from mynews.store.tables import articles, marks, postings, subscriptions
from mynews.store.visibility import SHOWN_TO_ALL, followed_by, offered_to, unread_by

_Source = tuple[Query, ColumnElement[Any]]
"""A query for the time and number of some articles, and the delivery of each."""


def places(
    db: Connection,
    user: str,
    selection: Selection,
    feeds: Collection[int] | None,
    after: StreamPlace | None,
    count: int,
    now: Seconds,
) -> list[StreamPlace]:
    """The selection's next articles. `feeds` limits it to those feed numbers."""
    if feeds is None and not (selection.starred or selection.unstarred or selection.unread):
        sources = [_posted(user), *_public(now)]
        if selection.read:
            # Of the articles that no feed offers, apps are given only the starred ones.
            starred = listings.selected(db, user, Selection(starred=True), None, now)
            sources.append((starred.where(~offered_to(user)), delivery_to(user)))
            sources = [(query.where(~unread_by(user)), delivered) for query, delivered in sources]
    else:
        query = listings.selected(db, user, selection, feeds, now)
        if selection.starred and feeds is None:
            query = query.where(articles.c.id.not_in(edition_entries.starred_articles(user)))
        sources = [(query, delivery_to(user))]
    pages = (_page(user, source, selection, after).limit(count) for source in sources)
    found = [StreamPlace(*row) for page in pages for row in db.execute(page).all()]
    return sorted(found, reverse=not selection.oldest_first)[:count]


def _posted(user: str) -> _Source:
    """Walks the index of deliveries, so that a page costs the same however many there are."""
    theirs = select(subscriptions.c.id).where(followed_by(user))
    other = postings.alias()
    # Adding 0, and IS NOT, keep the database from starting at another index.
    earlier = exists().where(
        other.c.article == postings.c.article,
        (other.c.subscription + 0).in_(theirs),
        tuple_(*other.c["delivered", "subscription"])
        < tuple_(*postings.c["delivered", "subscription"]),
    )
    query = select(*articles.c["time", "number"]).where(
        articles.c.id == postings.c.article,
        (postings.c.subscription + 0).in_(theirs),
        articles.c.public.is_not(True),
        ~earlier,
    )
    return query, postings.c.delivered


def _public(now: Seconds) -> list[_Source]:
    """Those that were withheld until their date come apart, so that the rest need no sorting."""
    query = select(*articles.c["time", "number"]).where(SHOWN_TO_ALL, articles.c.time <= now)
    withheld = articles.c.time > articles.c.delivered
    return [
        (query.where(~withheld), articles.c.delivered),
        (query.where(withheld), PUBLIC_DELIVERY),
    ]


def _page(user: str, source: _Source, selection: Selection, after: StreamPlace | None) -> Query:
    query, delivered = source
    order = (delivered.label("delivery"), articles.c.time, articles.c.number)
    query = query.with_only_columns(*order)
    if (since := selection.arrived_after) is not None and selection.read:
        # Apps ask for a month of reads, and must learn of an older article that was read today.
        read = (marks.c.user == user, marks.c.article == articles.c.id, marks.c.read >= since)
        query = query.where(exists().where(*read).correlate(articles))
    elif since is not None:
        query = query.where(delivered >= since)
    if selection.arrived_before is not None:
        query = query.where(delivered <= selection.arrived_before)
    if after:
        place = tuple_(delivered, *order[1:])
        query = query.where(place > after if selection.oldest_first else place < after)
    return query.order_by(*(c if selection.oldest_first else c.desc() for c in order))
