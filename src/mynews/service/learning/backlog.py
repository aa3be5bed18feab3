"""A cache of each reader's unread articles, as arrays. The log says which rows to reload.

Every page shows unread counts, and counting 100,000 rows in SQL would take longer than the rest of
the page. Pruning bounds a backlog, so this does not grow with the archive.
"""

import threading
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from mynews.domain.events import ActionType
from mynews.domain.marks import MARK_CHANGES
from mynews.domain.times import Seconds
from mynews.store import listings, log, postings
from mynews.store.database import Database
from mynews.store.log import Kind

CAPACITY = 1_000_000
"""Rows for all readers together. Past it, those who came least recently are dropped."""
LONGEST_TAIL = 50_000
"""With more log entries than this to look through, loading afresh is quicker."""

_READ_TYPES = {type for type, (field, _) in MARK_CHANGES.items() if field == "read"}
_ROW = np.dtype(
    [("key", "i8"), ("feed", "i8"), ("number", "i8"), ("time", "f8"), ("arrived", "f8")]
)
_OPAQUE = np.dtype((np.void, _ROW.itemsize))
"""NumPy joins such rows several times as fast as rows with fields."""

Backlog = NDArray[np.void]
"""A row for each unread article and each of the reader's feeds that carries it, in order of
`time` and `number`. `key` is a hash of the article's id."""


class Backlogs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._held: dict[str, tuple[int, Backlog]] = {}
        """With the log position that each is true of, the least recently used first."""

    def of(self, user: str) -> Backlog:
        with self._database.read() as db:
            head = log.head(db)
            position, backlog = self._held.get(user, (0, None))
            if backlog is None or head - position > LONGEST_TAIL:
                backlog = _load(db, user)
            elif head != position:
                backlog = _caught_up(db, user, backlog, position)
        with self._lock:
            self._held.pop(user, None)
            while self._held and sum(len(rows) for _, rows in self._held.values()) > CAPACITY:
                del self._held[next(iter(self._held))]
            self._held[user] = head, backlog
        return backlog


def until(backlog: Backlog, time: Seconds) -> Backlog:
    """Without the articles that are dated later."""
    return backlog[: np.searchsorted(backlog["time"], time, side="right")]


def newest(backlog: Backlog, before: Seconds, count: int) -> list[int]:
    numbers = until(backlog, before)["number"][::-1]
    return list(map(int, numbers[np.diff(numbers, prepend=-1) != 0][:count]))


def _caught_up(db: Connection, user: str, backlog: Backlog, position: int) -> Backlog:
    touched, feeds = set(), set()
    for kind, type_, target in log.changes_for(db, user, position):
        if kind == Kind.RESET:
            return _load(db, user)
        if type_ in (ActionType.SUBSCRIBE, ActionType.UNSUBSCRIBE) and target.isdecimal():
            feeds.add(int(target))
        elif type_ is None or type_ in _READ_TYPES:
            touched.add(target)
    touched.update(postings.of(db, feeds))
    if not touched:
        return backlog
    stale = np.isin(backlog["key"], [hash(id) for id in touched])
    kept, fresh = backlog.compress(~stale), _load(db, user, touched)
    return _in_order(np.concatenate([kept.view(_OPAQUE), fresh.view(_OPAQUE)]).view(_ROW))


def _load(db: Connection, user: str, among: Collection[str] | None = None) -> Backlog:
    rows = listings.unread_postings(db, user, among)
    return _in_order(np.fromiter(((hash(id), *facts) for id, *facts in rows), _ROW))


def _in_order(rows: Backlog) -> Backlog:
    # Complex numbers sort by both parts at once, and this sort is quick on rows nearly in order.
    return rows.take(np.argsort(rows["time"] + 1j * rows["number"], kind="stable"))
