"""Who may see which articles. Every query on a reader's behalf uses these conditions."""

from functools import lru_cache
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, bindparam, exists, literal_column, or_, select

from mynews.domain import times
from mynews.domain.overrides import OverrideAction
from mynews.domain.times import Seconds
from mynews.store import origins
from mynews.store.tables import articles, marks, overrides, postings, subscriptions

# Adding 0 makes SQLite start from an article's few postings, and not the reader's many feeds.
POSTING_JOIN = subscriptions.c.id == postings.c.subscription + 0

# Building one of these conditions takes longer than running it.
_cached = lru_cache(256)

_NOW = bindparam("present", callable_=lambda: times.now().timestamp(), type_=overrides.c.until.type)
_HIDES = (
    exists()
    .where(overrides.c.article == articles.c.id, overrides.c.action == OverrideAction.HIDE)
    .correlate(articles)
)
HIDDEN_FOR_GOOD = _HIDES.where(overrides.c.until.is_(None))
SHOWN_TO_ALL = articles.c.public & ~_HIDES.where(
    overrides.c.until.is_(None) | (overrides.c.until > _NOW)
)
"""The public articles, less those that editors are hiding."""


@_cached
def offered_to(user: str | None) -> ColumnElement[bool]:
    """Public articles, and those of the feeds that the user subscribes to."""
    if user is None:
        return SHOWN_TO_ALL
    return or_(SHOWN_TO_ALL, _for_each_article(_postings_to(followed_by(user))))


@_cached
def visible_to(user: str | None) -> ColumnElement[bool]:
    """Offered articles, the user's private articles, and those they marked in former feeds."""
    if user is None:
        return SHOWN_TO_ALL
    # A cleared mark counts too, so that clearing it can be undone.
    marked = _for_each_article(_marks_of(user))
    # A mark alone is not enough, since an API key can post one on any id.
    ever_posted = _for_each_article(_postings_to(subscriptions.c.user == user))
    return or_(offered_to(user), articles.c.origin == origins.of_user(user), marked & ever_posted)


def is_released(now: Seconds) -> ColumnElement[bool]:
    """False for a public article with a future date, which is withheld until then."""
    return ~articles.c.public | articles.c.published.is_(None) | (articles.c.time <= now)


def followed_by(user: str) -> ColumnElement[bool]:
    """The user's active subscriptions."""
    return (subscriptions.c.user == user) & subscriptions.c.active


def read_or_starred_by(user: str) -> ColumnElement[bool]:
    kept = or_(marks.c.read.is_not(None), marks.c.starred.is_not(None))
    return _for_each_article(_marks_of(user).where(kept)) & visible_to(user)


@_cached
def unread_by(user: str | None, id: Column[str] = articles.c.id) -> ColumnElement[bool]:
    read = exists().where(marks.c.user == user, marks.c.article == id, marks.c.read.is_not(None))
    return ~read.correlate(id.table)


def _postings_to(chosen: ColumnElement[bool]) -> Select[str]:
    return select(postings.c.article).where(
        postings.c.article == articles.c.id, POSTING_JOIN, chosen
    )


def _marks_of(user: str) -> Select[str]:
    return select(marks.c.article).where(marks.c.user == user, marks.c.article == articles.c.id)


def _for_each_article(rows: Select[Any]) -> ColumnElement[bool]:
    # Without the offset, PostgreSQL may first gather all the reader's rows, to check only a few.
    return rows.correlate(articles).offset(literal_column("0")).exists()
