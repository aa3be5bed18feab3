"""Merging a visitor's history into another user's.

The visitor's log entries stay in their places, and become the user's. Each points at a merge entry,
which alone keeps the visitor's id. An engine learns those entries under that id until it reaches
the merge, so one that follows the log and one that replays it go through the same steps. Once every
checkpoint is past the merge, the id is replaced with a random one.
"""

import secrets

from sqlalchemy import Connection, delete, exists, select, update

from mynews.domain.events import Event
from mynews.store import erasures, log, marks, tables, users
from mynews.store.database import VALUES, rows_for
from mynews.store.log import ANONYMISED, Kind

_LOG = tables.log
_MOVED_BY = select(_LOG).where(_LOG.c.merged.in_(VALUES))


def merge(db: Connection, visitor: str, user: str) -> int:
    """Give the visitor's rows to the user, and count the events among them."""
    # Saved states are left to the next checkpoint, and the user's marks are set below.
    for table in (tables.tokens, tables.editions, tables.marks):
        db.execute(delete(table).where(table.c.user == visitor))
    if not users.known(db, visitor):
        return 0
    number, own = log.append_merge(db, visitor, user), _LOG.c.user == visitor
    theirs = _LOG.alias()
    clash = exists().where(theirs.c.user == user, theirs.c.fingerprint == _LOG.c.fingerprint)
    db.execute(update(_LOG).where(own, clash).values(fingerprint=None))
    db.execute(update(_LOG).where(own, _LOG.c.merged.is_(None)).values(merged=number))
    users.move_rows(db, visitor, user, sparing=[tables.states])
    events = events_moved_by(db, number)
    marks.apply(db, events)
    return len(events)


def events_moved_by(db: Connection, merge: int) -> list[Event]:
    """In log order, with those that earlier merges had given to the visitor."""
    rows, merges = [], [merge]
    while merges:
        found = rows_for(db, _MOVED_BY, merges)
        merges = [row.number for row in found if row.kind == Kind.MERGE]
        rows += found
    entries = log.readable(sorted(rows, key=lambda row: row.number))
    return [entry.content for entry in entries if entry.kind == Kind.EVENT]


def anonymise(db: Connection, start: int, end: int) -> None:
    """Replace visitors' ids in this part of the log. No checkpoint may be before its end."""
    named = select(_LOG.c.number).where(
        _LOG.c.number.between(start, end),
        _LOG.c.kind == Kind.MERGE,
        _LOG.c.type.is_(None),
    )
    numbers = db.scalars(named).all()
    for number in numbers:
        entry = update(_LOG).where(_LOG.c.number == number)
        db.execute(entry.values(type=ANONYMISED, target=secrets.token_hex(16)))
    if numbers:
        erasures.request_scrub(db)
