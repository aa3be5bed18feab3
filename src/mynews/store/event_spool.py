"""Sorting more events than memory holds, in a temporary SQLite database."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

import msgspec

from mynews.domain.events import Event
from mynews.errors import StoreError

_DECODER = msgspec.msgpack.Decoder(Event)


@contextmanager
def sorted_by_time(events: Iterable[Event]) -> Iterator[tuple[int, Iterator[Event]]]:
    """Take in all the events, then yield their count and themselves. Ties keep their order."""
    rows = ((event.at.timestamp(), msgspec.msgpack.encode(event)) for event in events)
    try:
        # A database with no name is deleted when it is closed, or when the process dies.
        with closing(sqlite3.connect("")) as db:
            db.execute("CREATE TABLE events (at REAL, event BLOB)")
            count = db.executemany("INSERT INTO events VALUES (?, ?)", rows).rowcount
            in_order = db.execute("SELECT event FROM events ORDER BY at, rowid")
            yield count, (_DECODER.decode(event) for (event,) in in_order)
    except sqlite3.OperationalError as error:
        raise StoreError(
            f"The events cannot be sorted: {error}. Set TMPDIR to a folder with more room."
        ) from error
