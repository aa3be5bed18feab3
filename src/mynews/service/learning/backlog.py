"""A cache of each reader's unread articles, as arrays. The log says which rows to reload.

Every page shows unread counts, and counting 100,000 rows in SQL would take longer than the rest of
the page. Pruning bounds a backlog, so this does not grow with the archive.
"""

import threading
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from mynews.domain.events import ActionType
from mynews.domain.marks import MARK_CHANGES
from mynews.domain.selections import Selection, StreamPlace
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
    [(name, "i8") for name in ("key", "feed", "number")]
    + [(name, "f8") for name in ("time", "arrived", "delivered")]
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


def rows_of(postings: Iterable[Sequence[Any]]) -> Backlog:
    return _in_order(np.fromiter(((hash(id), *facts) for id, *facts in postings), _ROW))


def joined(first: Backlog, second: Backlog) -> Backlog:
    return _in_order(np.concatenate([first.view(_OPAQUE), second.view(_OPAQUE)]).view(_ROW))


def one_each(backlog: Backlog) -> Backlog:
    """A row for each article as apps have it: in its first feed, since its first delivery."""
    firsts = np.flatnonzero(np.diff(backlog["number"], prepend=-1))
    rows = backlog.take(firsts)
    for name in ("feed", "delivered"):
        rows[name] = np.minimum.reduceat(backlog[name], firsts)
    return rows


def by_delivery(
    backlog: Backlog,
    selection: Selection,
    feeds: Collection[int] | None,
    after: StreamPlace | None,
    count: int,
) -> list[StreamPlace]:
    """The selection's next articles. `feeds` limits it to those feed numbers."""
    if feeds is not None:
        numbers = backlog["number"]
        backlog = backlog.compress(np.isin(numbers, numbers[np.isin(backlog["feed"], list(feeds))]))
    rows = one_each(backlog)
    delivered = rows["delivered"]
    wanted = np.ones(len(rows), bool)
    if selection.arrived_after is not None:
        wanted &= delivered >= selection.arrived_after
    if selection.arrived_before is not None:
        wanted &= delivered <= selection.arrived_before
    if after:
        beyond = np.greater if selection.oldest_first else np.less
        is_beyond = np.zeros(len(rows), bool)
        for name, value in reversed(after._asdict().items()):
            is_beyond = beyond(rows[name], value) | ((rows[name] == value) & is_beyond)
        wanted &= is_beyond
    found = np.flatnonzero(wanted)
    found = found[np.argsort(delivered[found], kind="stable")]
    page = rows.take(found[:: 1 if selection.oldest_first else -1][:count])
    return list(map(StreamPlace, *(page[name].tolist() for name in StreamPlace._fields)))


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
    return joined(backlog.compress(~stale), _load(db, user, touched))


def _load(db: Connection, user: str, among: Collection[str] | None = None) -> Backlog:
    return rows_of(listings.unread_postings(db, user, among))


def _in_order(rows: Backlog) -> Backlog:
    # Complex numbers sort by both parts at once, and this sort is quick on rows nearly in order.
    return rows.take(np.argsort(rows["time"] + 1j * rows["number"], kind="stable"))
