"""Who may see which articles. Every query on a reader's behalf uses these conditions."""

from sqlalchemy import ColumnElement, exists, or_

from mynews.store.tables import articles, marks, postings, subscriptions


def offered_to(user: str | None) -> ColumnElement[bool]:
    """Public articles, and those of the feeds that the user subscribes to."""
    if user is None:
        return articles.c.public
    subscribed = exists().where(
        postings.c.article == articles.c.id,
        subscriptions.c.feed == postings.c.feed,
        subscriptions.c.user == user,
    )
    return or_(articles.c.public, subscribed.correlate(articles))


def visible_to(user: str | None) -> ColumnElement[bool]:
    """What is offered, plus the reader's own texts and what they kept from feeds they left."""
    if user is None:
        return articles.c.public
    return or_(offered_to(user), articles.c.origin == shelf_of(user), kept_by(user))


def kept_by(user: str) -> ColumnElement[bool]:
    kept = exists().where(
        marks.c.user == user,
        marks.c.article == articles.c.id,
        or_(marks.c.read.is_not(None), marks.c.starred.is_not(None)),
    )
    return kept.correlate(articles)


def shelf_of(user: str) -> str:
    """The origin of articles that are one reader's alone: imports and descriptions."""
    return f"user:{user}"


def unread_by(user: str | None) -> ColumnElement[bool]:
    read = exists().where(
        marks.c.user == user, marks.c.article == articles.c.id, marks.c.read.is_not(None)
    )
    return ~read.correlate(articles)
