"""Each reader's standing with articles: read, starred, rated."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, or_, select

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.times import Seconds
from mynews.store.database import VALUES, parts, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import marks


class Mark(NamedTuple):
    read: bool = False
    starred: bool = False
    rating: int = 0
    separated: bool = False


_COLUMNS: dict[EventType | ActionType, str] = {
    EventType.READ: "read",
    EventType.STAR: "starred",
    EventType.LIKE: "rating",
    EventType.DISLIKE: "rating",
    ActionType.UNREAD: "read",
    ActionType.UNSTAR: "starred",
    ActionType.UNRATE: "rating",
    ActionType.SEPARATE: "separated",
    ActionType.REJOIN: "separated",
}
_RATINGS = {EventType.LIKE: 1, EventType.DISLIKE: -1}
_AMONG = marks.c.article.in_(VALUES)
KEPT = or_(marks.c.weight > 0, marks.c.starred.is_not(None), marks.c.rating.is_not(None))
"""Opened, starred or rated. An article that was only marked as read is not worth keeping."""
_MARKS = select(*marks.c["article", "read", "starred", "rating", "separated"]).where(
    marks.c.user == bindparam("user"), _AMONG
)


def of(db: Connection, user: str, articles: Collection[str]) -> defaultdict[str, Mark]:
    found = defaultdict[str, Mark](Mark)
    for article, read, starred, rating, separated in rows_for(db, _MARKS, articles, user=user):
        found[article] = Mark(
            read is not None, starred is not None, rating or 0, separated is not None
        )
    return found


def kept(db: Connection, articles: Collection[str]) -> set[str]:
    """Those of the articles that anybody has opened, starred or rated."""
    query = select(marks.c.article).where(_AMONG, KEPT)
    return {article for (article,) in rows_for(db, query, articles)}


def remove(db: Connection, articles: Collection[str]) -> None:
    for part in parts(articles):
        db.execute(delete(marks).where(_AMONG), part)


def reads(db: Connection, user: str, articles: Collection[str]) -> dict[str, tuple[Seconds, float]]:
    """When those of the articles that the user has read were, and with what weight."""
    query = select(*marks.c["article", "read", "weight"]).where(
        marks.c.user == user, _AMONG, marks.c.read.is_not(None)
    )
    return {article: (at, weight) for article, at, weight in rows_for(db, query, articles)}


def apply(db: Connection, changes: Iterable[Event | Action]) -> None:
    """Set the marks that events make, and clear those that actions take back."""
    rows = defaultdict[str, dict[tuple[str, str], dict[str, Any]]](dict)
    for change in changes:
        if column := _COLUMNS.get(change.type):
            article, value, weight = _effect(change)
            row: dict[str, Any] = {"user": change.user, "article": article, column: value}
            if column == "read":
                earlier = rows[column].get((change.user, article), {}).get("weight") or 0
                row["weight"] = None if weight is None else max(weight, earlier)
            rows[column][change.user, article] = row
    insert = dialect_of(db).insert(marks)
    for column, latest in rows.items():
        new: dict[str, object] = {column: insert.excluded[column]}
        if column == "read":
            stronger = marks.c.weight > insert.excluded.weight
            new["weight"] = case((stronger, marks.c.weight), else_=insert.excluded.weight)
        upsert = insert.on_conflict_do_update(index_elements=["user", "article"], set_=new)
        db.execute(upsert, list(latest.values()))


def _effect(change: Event | Action) -> tuple[str, float | None, float | None]:
    """The article, its column's new value, and the weight if it is a read."""
    if isinstance(change, Event):
        return change.article, _RATINGS.get(change.type) or change.at.timestamp(), change.weight
    return (
        change.target,
        change.at.timestamp() if change.type == ActionType.SEPARATE else None,
        None,
    )
