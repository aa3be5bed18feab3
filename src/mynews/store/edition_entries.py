"""The stories of editions that a reader's apps have been given."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, Select, delete, select, update

from mynews.domain.times import Seconds
from mynews.store.database import VALUES, chunks, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import edition_entries as entries
from mynews.store.tables import marks

KEPT = 2_500
"""For each reader, beside the starred ones: two months of two editions a day."""


class StoredEntry(NamedTuple):
    number: int
    article: str
    rank: int
    made: Seconds
    delivered: Seconds


_ALL = select(*entries.c[StoredEntry._fields])


def add(db: Connection, user: str, given: Sequence[StoredEntry]) -> None:
    """An entry that is already there keeps its delivery."""
    rows = [entry._asdict() | {"user": user} for entry in given]
    db.execute(dialect_of(db).insert(entries).on_conflict_do_nothing(), rows)
    theirs = entries.c.user == user
    stale = select(entries.c.number).where(theirs).order_by(entries.c.number.desc()).offset(KEPT)
    db.execute(
        delete(entries).where(theirs, entries.c.number.in_(stale), entries.c.starred.is_(None))
    )


def every(db: Connection, user: str) -> list[StoredEntry]:
    return list(map(StoredEntry._make, db.execute(_ALL.where(entries.c.user == user)).all()))


def find(db: Connection, user: str, numbers: Collection[int]) -> dict[int, StoredEntry]:
    query = _ALL.where(entries.c.user == user, entries.c.number.in_(VALUES))
    return {row.number: StoredEntry(*row) for row in rows_for(db, query, numbers)}


def starred_articles(user: str) -> Select[str]:
    """The articles whose present star was set on an entry, and so is shown there."""
    return (
        select(entries.c.article)
        .where(entries.c.user == user, entries.c.starred >= marks.c.starred)
        .where(marks.c.user == user, marks.c.article == entries.c.article)
    )


def starred(db: Connection, user: str) -> dict[str, int]:
    """By article, the number of the entry that shows its star."""
    return dict(db.execute(starred_articles(user).add_columns(entries.c.number)).all())


def move_stars(
    db: Connection, user: str, articles: Collection[str], to: Collection[int], now: Seconds
) -> None:
    """Show the articles' stars on the entries with these numbers, and on no other entries."""
    theirs = update(entries).where(entries.c.user == user)
    for part in chunks(articles):
        db.execute(theirs.where(entries.c.article.in_(VALUES)).values(starred=None), part)
    for part in chunks(to):
        db.execute(theirs.where(entries.c.number.in_(VALUES)).values(starred=now), part)
