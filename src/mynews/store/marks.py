"""Each user's marks, derived from the log so that SQL can filter by them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, Literal

from sqlalchemy import Connection, bindparam, case, delete, func, null, or_, select, tuple_

from mynews.domain.events import Action, Event
from mynews.domain.marks import MARK_CHANGES, Mark, longer
from mynews.domain.times import Seconds
from mynews.store.database import VALUES, chunks, rows_for
from mynews.store.dialects import BulkInsert, Dialect, dialect_of
from mynews.store.tables import articles as article_rows
from mynews.store.tables import marks
from mynews.store.visibility import visible_to

_ID_IN_VALUES = marks.c.article.in_(VALUES)
_UNREAD = None, None, None
"""The columns `read`, `weight` and `dwell`."""
KEPT = or_(marks.c.weight > 0, marks.c.starred.is_not(None), marks.c.rating.is_not(None))
"""Opened, starred or rated. An article that was only marked as read is not worth keeping."""
_MARKS = select(*marks.c["article", *Mark._fields]).where(
    marks.c.user == bindparam("user"), _ID_IN_VALUES
)


def of(db: Connection, user: str, articles: Collection[str]) -> defaultdict[str, Mark]:
    found = defaultdict[str, Mark](Mark)
    for article, read, starred, rating, separated, weight, dwell in rows_for(
        db, _MARKS, articles, user=user
    ):
        found[article] = Mark(
            read is not None,
            starred is not None,
            rating or 0,
            separated is not None,
            weight or 0.0,
            dwell,
        )
    return found


def read_in_stories(
    db: Connection, user: str, stories: Collection[str], since: Seconds
) -> dict[str, list[str]]:
    """By story, its reports that the user has read since then, and has not separated from it."""
    read = select(marks.c.article).where(
        marks.c.user == user,
        marks.c.article == article_rows.c.id,
        marks.c.read >= since,
        marks.c.separated.is_(None),
    )
    query = select(*article_rows.c["story", "id"]).where(
        article_rows.c.story.in_(VALUES), read.correlate(article_rows).exists(), visible_to(user)
    )
    found = defaultdict[str, list[str]](list)
    for story, id in rows_for(db, query, stories):
        found[story].append(id)
    return found


def latest(
    db: Connection,
    user: str,
    flag: Literal["read", "starred"],
    after: tuple[Seconds, str] | None,
    count: int,
) -> list[tuple[Seconds, str]]:
    """When the user read or starred each article, and its id, the latest first."""
    time, id = marks.c[flag], marks.c.article
    query = select(time, id).where(marks.c.user == user, time.is_not(None))
    if after:
        query = query.where(tuple_(time, id) < after)
    rows = db.execute(query.order_by(time.desc(), id.desc()).limit(count))
    return [(at, article) for at, article in rows]


def kept(db: Connection, articles: Collection[str]) -> set[str]:
    """Those of the articles that anybody has opened, starred or rated."""
    query = select(marks.c.article).where(_ID_IN_VALUES, KEPT)
    return {article for (article,) in rows_for(db, query, articles)}


def remove(db: Connection, articles: Collection[str]) -> None:
    for part in chunks(articles):
        db.execute(delete(marks).where(_ID_IN_VALUES), part)


def apply(db: Connection, changes: Iterable[Event | Action]) -> None:
    """Set the marks that events make, and clear those that actions take back."""
    values = defaultdict[str, dict[tuple[str, str], tuple[Any, ...]]](dict)
    for change in changes:
        if change.type not in MARK_CHANGES:
            continue
        column, value = MARK_CHANGES[change.type]
        key = change.user, change.article if isinstance(change, Event) else change.target
        # A flag is stored as the time at which it was set, and a cleared mark as NULL.
        stored = change.at.timestamp() if value is True else value or None
        if column != "read":
            values[column][key] = (stored,)
        elif isinstance(change, Event):
            _, weight, dwell = values[column].get(key, _UNREAD)
            dwell = longer(change.dwell, dwell)
            weight = float(max(change.weight, weight or 0))
            values[column][key] = stored, weight, None if dwell is None else float(dwell)
        else:
            values[column][key] = _UNREAD
    for column, latest in values.items():
        _upsert(dialect_of(db), column)(db, [key + row for key, row in latest.items()])


@cache
def _upsert(dialect: Dialect, column: str) -> BulkInsert:
    insert = dialect.insert(marks)
    new: dict[str, object] = {column: insert.excluded[column]}
    if column == "read":
        stronger = marks.c.weight > insert.excluded.weight
        new["weight"] = case((stronger, marks.c.weight), else_=insert.excluded.weight)
        new["dwell"] = case(
            (insert.excluded.read.is_(None), null()),
            (marks.c.dwell > insert.excluded.dwell, marks.c.dwell),
            else_=func.coalesce(insert.excluded.dwell, marks.c.dwell),
        )
    upsert = insert.on_conflict_do_update(index_elements=["user", "article"], set_=new)
    return dialect.bulk(upsert, ["user", "article", *new])
