"""Chronological lists of a reader's articles."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    exists,
    func,
    select,
    tuple_,
    union_all,
)

from mynews.domain import times
from mynews.domain.articles import Article
from mynews.domain.selections import NO_FEED, Place, Selection
from mynews.domain.times import Seconds
from mynews.store import versions
from mynews.store.articles import COLUMNS, ID_IN_VALUES, article_of
from mynews.store.database import VALUES, Query, rows_for
from mynews.store.deliveries import delivery_to
from mynews.store.tables import articles, marks, postings, subscriptions
from mynews.store.visibility import (
    POSTING_JOIN,
    SHOWN_TO_ALL,
    followed_by,
    is_released,
    offered_to,
    unread_by,
    visible_to,
)

FEW = 3_000
"""Up to this many articles, fetching them by id and sorting beats scanning the time index."""

_PUBLIC = select(articles.c.id).where(articles.c.public).correlate(None)


class Listed(NamedTuple):
    article: Article
    number: int
    time: Seconds
    delivered: Seconds


class ThreadRow(NamedTuple):
    id: str
    story: str
    time: Seconds
    format: str
    has_text: bool


def places(
    db: Connection,
    user: str,
    selection: Selection,
    feeds: Collection[int] | None,
    after: Place | None,
    count: int,
    now: Seconds,
) -> list[Place]:
    """The positions of the selection's next articles. `feeds` limits it to those feed numbers."""
    query = _selected(db, user, selection, feeds, now, FEW)
    if selection.arrived_before is not None:
        query = query.where(articles.c.arrived <= selection.arrived_before)
    place = tuple_(articles.c.time, articles.c.number)
    if after:
        query = query.where(place > after if selection.oldest_first else place < after)
    order = [c if selection.oldest_first else c.desc() for c in articles.c["time", "number"]]
    return [Place(*row) for row in db.execute(query.order_by(*order).limit(count)).all()]


def selected(
    db: Connection, user: str, selection: Selection, feeds: Collection[int] | None, now: Seconds
) -> Query:
    """A query for the time and number of the selection's articles, to be sorted by the caller."""
    return _selected(db, user, selection, feeds, now, None)


def numbers_if_few(db: Connection, user: str, most: int) -> list[int] | None:
    """The numbers of the user's offered and marked articles, or None if they reach `most`."""
    marked = select(marks.c.article).where(marks.c.user == user)
    ids = select(union_all(_offered(user)[1], marked).subquery())
    if not _is_shorter(db, ids, most):
        return None
    return list(db.scalars(select(articles.c.number).where(articles.c.id.in_(ids))))


def by_number(db: Connection, user: str, numbers: Collection[int]) -> list[Listed]:
    """The articles with these numbers that the user may see, in the order of `numbers`."""
    query = select(*COLUMNS, *articles.c["number", "time"], delivery_to(user)).where(
        articles.c.number.in_(VALUES), visible_to(user), is_released(times.now().timestamp())
    )
    rows = rows_for(db, query, numbers)
    given = versions.for_user(db, user, {row.id: article_of(row) for row in rows})
    found = {row.number: Listed(given[row.id], *row[-3:]) for row in rows}
    return [found[number] for number in numbers if number in found]


def by_id(db: Connection, user: str, ids: Collection[str]) -> dict[str, Article]:
    """Those that the user may see, less any that are withheld until a later date."""
    query = select(*COLUMNS).where(
        ID_IN_VALUES, visible_to(user), is_released(times.now().timestamp())
    )
    return versions.for_user(db, user, {r.id: article_of(r) for r in rows_for(db, query, ids)})


def has_feedless_articles(db: Connection, user: str) -> bool:
    """Whether there are public articles, or starred ones that are in none of the user's feeds."""
    _, starred = _marked(user, "starred")
    in_feeds = exists().where(
        postings.c.article == marks.c.article, POSTING_JOIN, followed_by(user)
    )
    return bool(db.scalar(select(_PUBLIC.exists() | starred.where(~in_feeds).exists())))


def ids_of(db: Connection, user: str, numbers: Collection[int]) -> dict[int, str]:
    query = select(articles.c.number, articles.c.id).where(
        articles.c.number.in_(VALUES), visible_to(user)
    )
    return {row.number: row.id for row in rows_for(db, query, numbers)}


def story(db: Connection, user: str, id: str, count: int) -> list[Article]:
    """The latest articles of a story that the user may see, oldest first."""
    query = select(*COLUMNS).where(
        articles.c.story == id, visible_to(user), is_released(times.now().timestamp())
    )
    latest = query.order_by(articles.c.time.desc(), articles.c.number.desc()).limit(count)
    found = {row.id: article_of(row) for row in db.execute(latest).all()[::-1]}
    return list(versions.for_user(db, user, found).values())


def thread(db: Connection, user: str, article: Article, count: int) -> list[ThreadRow]:
    """The article, and then the latest others of its thread that the user may see."""
    is_given = articles.c.id == article.id
    has_text = (articles.c.summary != "") | (articles.c.body != "")
    others = (articles.c.thread == article.thread) & is_released(times.now().timestamp())
    query = (
        select(*articles.c["id", "story", "time", "format"], has_text)
        .where(is_given | others, visible_to(user))
        .order_by(is_given.desc(), articles.c.time.desc(), articles.c.number.desc())
    )
    return list(map(ThreadRow._make, db.execute(query.limit(count))))


def threads_of(db: Connection, ids: Collection[str]) -> dict[str, str]:
    query = select(*articles.c["id", "thread"]).where(ID_IN_VALUES)
    return {row.id: row.thread for row in rows_for(db, query, ids)}


def feeds_of(db: Connection, user: str, ids: Collection[str]) -> dict[str, list[int]]:
    """By article id, the numbers of the user's feeds that list it, if any do."""
    query = select(postings.c.article, subscriptions.c.number).where(
        postings.c.article.in_(VALUES), POSTING_JOIN, followed_by(user)
    )
    found: dict[str, list[int]] = {}
    for id, feed in rows_for(db, query.order_by(subscriptions.c.number + 0), ids):
        found.setdefault(id, []).append(feed)
    return found


_Filter = tuple[ColumnElement[bool], Select[Any]]


def _selected(
    db: Connection,
    user: str,
    selection: Selection,
    feeds: Collection[int] | None,
    now: Seconds,
    most_by_id: int | None,
) -> Query:
    query = select(articles.c.time, articles.c.number).where(articles.c.time <= now)
    # Each filter is a condition, and a query for the ids of all articles that can match it.
    filters = [_marked(user, name) for name in ("starred", "read") if getattr(selection, name)]
    if filters:
        query = query.where(visible_to(user))
    if feeds is not None:
        filters.append((SHOWN_TO_ALL, _PUBLIC) if NO_FEED in feeds else _in_feeds(user, feeds))
    filters = filters or [_offered(user)]
    query = query.where(*(condition for condition, _ in filters))
    ids = filters[0][1]
    if most_by_id is None or _is_shorter(db, ids, most_by_id):
        query = query.where(articles.c.id.in_(ids))
    if selection.unread:
        query = query.where(unread_by(user))
    if selection.unstarred:
        query = query.where(~_marked(user, "starred")[0])
    return query


def _is_shorter(db: Connection, rows: Select[Any], length: int) -> bool:
    counted = select(func.count()).select_from(rows.limit(length).subquery())
    return db.execute(counted).scalar_one() < length


def _subscriptions(user: str) -> Select[int]:
    return select(subscriptions.c.id).where(followed_by(user))


def _marked(user: str, column: str) -> _Filter:
    ids = select(marks.c.article).where(marks.c.user == user, marks.c[column].is_not(None))
    return ids.where(marks.c.article == articles.c.id).correlate(articles).exists(), ids


def _in_feeds(user: str, feeds: Collection[int]) -> _Filter:
    chosen = _subscriptions(user).where(subscriptions.c.number.in_(feeds))
    posted = select(postings.c.article).where(postings.c.article == articles.c.id)
    # Adding 0 makes the database look up the article's few feeds, not try each of the folder's.
    in_feeds = posted.where((postings.c.subscription + 0).in_(chosen)).correlate(articles).exists()
    return in_feeds, select(postings.c.article).where(postings.c.subscription.in_(chosen))


def _offered(user: str) -> _Filter:
    in_feeds = select(postings.c.article).where(postings.c.subscription.in_(_subscriptions(user)))
    return offered_to(user), select(union_all(in_feeds, _PUBLIC).subquery())
