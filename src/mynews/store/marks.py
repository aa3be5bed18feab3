"""Each user's marks, derived from the log so that SQL can filter by them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Connection, bindparam, case, delete, or_, select

from mynews.domain.events import Action, Event
from mynews.domain.marks import MARK_CHANGES, Mark
from mynews.store.database import VALUES, chunks, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import marks

_ID_IN_VALUES = marks.c.article.in_(VALUES)
KEPT = or_(marks.c.weight > 0, marks.c.starred.is_not(None), marks.c.rating.is_not(None))
"""Opened, starred or rated. An article that was only marked as read is not worth keeping."""
_MARKS = select(*marks.c["article", *Mark._fields]).where(
    marks.c.user == bindparam("user"), _ID_IN_VALUES
)


def of(db: Connection, user: str, articles: Collection[str]) -> defaultdict[str, Mark]:
    found = defaultdict[str, Mark](Mark)
    for article, read, starred, rating, separated, weight in rows_for(
        db, _MARKS, articles, user=user
    ):
        found[article] = Mark(
            read is not None, starred is not None, rating or 0, separated is not None, weight or 0.0
        )
    return found


def kept(db: Connection, articles: Collection[str]) -> set[str]:
    """Those of the articles that anybody has opened, starred or rated."""
    query = select(marks.c.article).where(_ID_IN_VALUES, KEPT)
    return {article for (article,) in rows_for(db, query, articles)}


def remove(db: Connection, articles: Collection[str]) -> None:
    for part in chunks(articles):
        db.execute(delete(marks).where(_ID_IN_VALUES), part)


def apply(db: Connection, changes: Iterable[Event | Action]) -> None:
    """Set the marks that events make, and clear those that actions take back."""
    rows = defaultdict[str, dict[tuple[str, str], dict[str, Any]]](dict)
    for change in changes:
        if change.type in MARK_CHANGES:
            column, value = MARK_CHANGES[change.type]
            article = change.article if isinstance(change, Event) else change.target
            # A flag is stored as the time at which it was set, and a cleared mark as NULL.
            stored = change.at.timestamp() if value is True else value or None
            row: dict[str, Any] = {"user": change.user, "article": article, column: stored}
            if column == "read":
                earlier = rows[column].get((change.user, article), {}).get("weight") or 0
                row["weight"] = max(change.weight, earlier) if isinstance(change, Event) else None
            rows[column][change.user, article] = row
    insert = dialect_of(db).insert(marks)
    for column, latest in rows.items():
        new: dict[str, object] = {column: insert.excluded[column]}
        if column == "read":
            stronger = marks.c.weight > insert.excluded.weight
            new["weight"] = case((stronger, marks.c.weight), else_=insert.excluded.weight)
        upsert = insert.on_conflict_do_update(index_elements=["user", "article"], set_=new)
        db.execute(upsert, list(latest.values()))
