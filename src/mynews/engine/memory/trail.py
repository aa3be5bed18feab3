"""The install's latest reads, each linked to the same reader's read before it and after it."""

import numpy as np

from mynews.engine.archive import State
from mynews.engine.documents import Seconds
from mynews.engine.memory.columns import Rows, with_room

LENGTH = 100_000
"""When the trail is this long, its older half is dropped."""


class Trail:
    """Entry 0 stands for "none": it links to itself and has no article, so walks need no checks."""

    _COLUMNS = ("rows", "times", "readers", "before", "after")

    def __init__(self) -> None:
        self.size = 1
        self.rows = np.full(1, -1, np.int32)
        """The article's row in the live index, or -1 if it has gone."""
        self.times = np.zeros(1)
        self.readers = np.zeros(1, np.int32)
        """A number for each reader, below `size`."""
        self.before = np.zeros(1, np.int32)
        self.after = np.zeros(1, np.int32)
        self._latest: dict[str, int] = {}
        """Each reader's last entry, in the order of those entries."""

    @property
    def population(self) -> int:
        return len(self._latest)

    def recent_readers(self, count: int) -> list[str]:
        """Those who read last, latest first."""
        return [user for user, _ in zip(reversed(self._latest), range(count), strict=False)]

    def number(self, user: str) -> int:
        """What stands for this user in `readers`; 0 if they have no entry."""
        return int(self.readers[self._latest.get(user, 0)])

    def latest_reads(self, row: int, count: int) -> Rows:
        """The last entries for an article."""
        return np.flatnonzero(self.rows[: self.size] == row)[-count:]

    def append(self, user: str, row: int, at: Seconds) -> None:
        if self.size >= LENGTH:
            self._drop_older_half()
        entry, previous = self.size, self._latest.pop(user, 0)
        self.size += 1
        if self.size > len(self.rows):
            for name in self._COLUMNS:
                setattr(self, name, with_room(getattr(self, name), self.size))
        self._latest[user] = entry
        self.rows[entry], self.times[entry], self.before[entry] = row, at, previous
        self.readers[entry] = self.readers[previous] if previous else entry
        if previous:
            self.after[previous] = entry

    def take_back(self, user: str, row: int) -> list[Seconds]:
        """Blank the user's reads of an article. Returns when they were."""
        entries = self.latest_reads(row, LENGTH)
        entries = entries[self.readers[entries] == self.number(user)]
        self.rows[entries] = -1
        return list(self.times[entries].tolist())

    def erase(self, user: str) -> list[tuple[int, Seconds]]:
        """Blank all the user's entries. Returns the row and time of each that had an article."""
        if user not in self._latest:
            return []
        entries = np.flatnonzero(self.readers[: self.size] == self.number(user))
        reads = list(zip(self.rows[entries].tolist(), self.times[entries].tolist(), strict=True))
        for name in self._COLUMNS:
            column = getattr(self, name)
            column[entries] = column[0]
        del self._latest[user]
        return [(row, at) for row, at in reads if row >= 0]

    def keep(self, kept: Rows, size: int) -> None:
        """Follow a live index of `size` rows as it drops all but the kept ones."""
        moved = np.full(size + 1, -1, np.int32)
        moved[kept] = np.arange(len(kept))
        self.rows[: self.size] = moved[self.rows[: self.size]]

    def _drop_older_half(self) -> None:
        dropped = self.size // 2
        kept = np.r_[0, dropped + 1 : self.size]
        for name in self._COLUMNS:
            setattr(self, name, getattr(self, name)[kept])
        self.size = len(kept)
        self.before, self.after = (
            np.maximum(links - dropped, 0) for links in (self.before, self.after)
        )
        self.readers[:] = np.unique(self.readers, return_inverse=True)[1]
        self._latest = {
            user: entry - dropped for user, entry in self._latest.items() if entry > dropped
        }

    def state(self) -> State:
        columns = {name: getattr(self, name)[: self.size].copy() for name in self._COLUMNS}
        return {**columns, "users": list(self._latest), "latest": list(self._latest.values())}

    def load(self, state: State) -> None:
        for name in self._COLUMNS:
            setattr(self, name, state[name].copy())
        self.size = len(self.rows)
        self._latest = dict(zip(state["users"], state["latest"], strict=True))
