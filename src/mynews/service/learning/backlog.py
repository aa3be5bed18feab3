"""A cache of each reader's unread articles, as arrays. The log says which rows to reload.

Lists show unread counts, and counting 100,000 rows in SQL would take longer than the rest of
the page. Pruning bounds a backlog, so this does not grow with the archive.
"""

import threading
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from mynews.domain.events import ActionType
from mynews.domain.marks import MARK_CHANGES
from mynews.domain.selections import Selection, StreamPlace
from mynews.domain.times import Seconds
from mynews.store import deliveries, log, postings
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
Feeds = frozenset[int] | None
"""Feed numbers, or None for all that reaches the reader."""


class _Held(NamedTuple):
    position: int
    """The log position that it is true of."""
    feeds: Feeds
    rows: Backlog


class Backlogs:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = threading.Lock()
        self._held: dict[tuple[str, bool], _Held] = {}
        """Each reader's whole backlog and their latest part, the least recently used first."""

    def of(self, user: str, feeds: Feeds = None) -> Backlog:
        """With `feeds`, only that part is loaded, which is far quicker for a few small feeds."""
        key = user, feeds is None
        with self._database.read() as db:
            head, held = log.head(db), self._held.get(key)
            if held is None or held.feeds != feeds or head - held.position > LONGEST_TAIL:
                backlog = _load(db, user, feeds)
            else:
                backlog = held.rows if head == held.position else _caught_up(db, user, held)
        with self._lock:
            self._held.pop(key, None)
            while self._held and sum(len(each.rows) for each in self._held.values()) > CAPACITY:
                del self._held[next(iter(self._held))]
            self._held[key] = _Held(head, feeds, backlog)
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
    rows = backlog.view(_OPAQUE).copy().view(_ROW)
    for name in ("feed", "delivered"):
        rows[name] = _least_of_article(backlog, name)
    return rows.compress(np.diff(rows["number"], prepend=-1) != 0)


def by_delivery(
    backlog: Backlog,
    selection: Selection,
    feeds: list[int] | None,
    after: StreamPlace | None,
    count: int,
) -> list[StreamPlace]:
    """The selection's next articles. `feeds` limits it to those feed numbers."""
    delivered = _least_of_article(backlog, "delivered")
    wanted = np.ones(len(backlog), bool) if feeds is None else np.isin(backlog["feed"], feeds)
    if selection.arrived_after is not None:
        wanted &= delivered >= selection.arrived_after
    if selection.arrived_before is not None:
        wanted &= delivered <= selection.arrived_before
    if after:
        beyond = np.greater if selection.oldest_first else np.less
        tied = np.flatnonzero(wanted & (delivered == after.delivered))
        wanted &= beyond(delivered, after.delivered)
        wanted[tied] = beyond(_sort_keys(backlog[tied]), after.time + 1j * after.number)
    rows = np.flatnonzero(wanted)
    rows = rows[np.diff(backlog["number"][rows], prepend=-1) != 0]
    rows = rows[np.argsort(delivered[rows], kind="stable")]
    rows = rows[:: 1 if selection.oldest_first else -1][:count]
    columns = (delivered, backlog["time"], backlog["number"])
    return list(map(StreamPlace, *(column[rows].tolist() for column in columns)))


def _least_of_article(backlog: Backlog, name: str) -> NDArray[Any]:
    """For each row, a field's least value in its article's rows, which are adjacent."""
    numbers, values = backlog["number"], backlog[name].copy()
    repeats = np.flatnonzero(numbers[1:] == numbers[:-1])
    shared = np.union1d(repeats, repeats + 1)
    is_first = np.diff(numbers[shared], prepend=-1) != 0
    least = np.minimum.reduceat(values[shared], np.flatnonzero(is_first))
    values[shared] = least[np.cumsum(is_first) - 1]
    return values


def _caught_up(db: Connection, user: str, held: _Held) -> Backlog:
    backlog, touched, feeds = held.rows, set(), set()
    for kind, type_, target in log.changes_for(db, user, held.position):
        if kind in (Kind.RESET, Kind.MERGE):
            return _load(db, user, held.feeds)
        if type_ in (ActionType.SUBSCRIBE, ActionType.UNSUBSCRIBE) and target.isdecimal():
            feeds.add(int(target))
        elif type_ is None or type_ in _READ_TYPES:
            touched.add(target)
    touched.update(postings.of(db, feeds))
    if not touched:
        return backlog
    stale = np.isin(backlog["key"], [hash(id) for id in touched])
    return joined(backlog.compress(~stale), _load(db, user, held.feeds, touched))


def _load(db: Connection, user: str, feeds: Feeds, among: Collection[str] | None = None) -> Backlog:
    return rows_of(deliveries.unread_postings(db, user, among, feeds))


def _in_order(rows: Backlog) -> Backlog:
    # This sort is quick on rows that are nearly in order.
    return rows.take(np.argsort(_sort_keys(rows), kind="stable"))


def _sort_keys(rows: Backlog) -> NDArray[np.complex128]:
    """Complex numbers compare by both parts at once."""
    return np.asarray(rows["time"] + 1j * rows["number"])
