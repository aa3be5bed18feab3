"""The install's latest reads, each linked to the same reader's read before it and after it."""

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.memory.columns import Rows, with_room

LENGTH = 100_000
"""When the trail is this long, its older half is dropped."""


class Trail:
    """Entry 0 stands for "none": it links to itself and has no article, so walks need no checks."""

    _COLUMNS = ("rows", "times", "readers", "before", "after")

    def __init__(self) -> None:
        self.size = 1
        self.rows = np.full(1, -1, np.intp)
        """The article's row in the live index, or -1 if it has gone."""
        self.times = np.zeros(1)
        self.readers = np.zeros(1, np.intp)
        """A small number for each reader."""
        self.before = np.zeros(1, np.int32)
        self.after = np.zeros(1, np.int32)
        self.changes = 0
        """It grows with every change, so that what follows from the trail can be kept till then."""
        self._numbered = 0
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

    def last_read_at(self, user: str) -> Seconds:
        return float(self.times[self._latest.get(user, 0)])

    def latest_reads(self, row: int, count: int, window: int = LENGTH) -> Rows:
        """An article's last `count` entries among the last `window` of all."""
        start = max(self.size - window, 0)
        return np.flatnonzero(self.rows[start : self.size] == row)[-count:] + start

    def walk(self, entries: Rows, steps: int) -> Rows:
        """(2 * steps, entries): the entries that follow each one, then those that precede it."""
        walks = np.empty((2, steps, len(entries)), np.intp)
        for walk, links in zip(walks, (self.after, self.before), strict=True):
            for step in range(steps):
                walk[step] = links[walk[step - 1] if step else entries]
        return walks.reshape(2 * steps, -1)

    def read_with(
        self, own: Rows, weights: NDArray[np.float64], size: int, window: int = LENGTH
    ) -> NDArray[np.float64]:
        """For each of `size` rows, the weighted sum of its cosines, over readers, to some rows."""
        latest = slice(max(self.size - window, 0), self.size)
        # Shifted by one, so that entries whose article has gone fall into a bin of their own.
        rows, readers = self.rows[latest] + 1, self.readers[latest]
        scales = 1 / np.sqrt(np.bincount(rows, minlength=size + 1) + 3)
        mine = np.zeros(size + 1)
        mine[own + 1] = weights * scales[own + 1]
        overlaps = np.bincount(readers, mine[rows])
        return np.asarray(np.bincount(rows, overlaps[readers], size + 1) * scales)[1:]

    def only(self, entries: Rows) -> "Trail":
        """These entries, linked as if there were no others. It has no names, and cannot grow."""
        part, kept = Trail(), np.append(0, entries)
        part.size = len(kept)
        part.rows, part.times, part.readers = self.rows[kept], self.times[kept], self.readers[kept]
        part.before, part.after = np.zeros((2, part.size), np.int32)
        # One number for both keys, which sorts much faster than a stable sort does.
        order = np.sort(part.readers * part.size + np.arange(part.size)) % part.size
        linked = part.readers[order[:-1]] == part.readers[order[1:]]
        earlier, later = order[:-1][linked], order[1:][linked]
        part.after[earlier], part.before[later] = later, earlier
        return part

    def append(self, user: str, row: int, at: Seconds) -> None:
        self.changes += 1
        if self.size >= LENGTH:
            self._drop_older_half()
        entry, previous = self.size, self._latest.pop(user, 0)
        self.size += 1
        if self.size > len(self.rows):
            for name in self._COLUMNS:
                setattr(self, name, with_room(getattr(self, name), self.size))
        self._latest[user] = entry
        self.rows[entry], self.times[entry], self.before[entry] = row, at, previous
        self.readers[entry] = self.readers[previous] if previous else self._new_number()
        if previous:
            self.after[previous] = entry

    def _new_number(self) -> int:
        self._numbered += 1
        return self._numbered

    def take_back(self, user: str, row: int) -> list[Seconds]:
        """Blank the user's reads of an article. Returns when they were."""
        entries = self.latest_reads(row, LENGTH)
        entries = entries[self.readers[entries] == self.number(user)]
        self.rows[entries] = -1
        self.changes += 1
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
        self.changes += 1
        return [(row, at) for row, at in reads if row >= 0]

    def keep(self, kept: Rows, size: int) -> None:
        """Follow a live index of `size` rows as it drops all but the kept ones."""
        moved = np.full(size + 1, -1)
        moved[kept] = np.arange(len(kept))
        self.rows[: self.size] = moved[self.rows[: self.size]]
        self.changes += 1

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
        self._numbered = int(self.readers.max())
        self._latest = {
            user: entry - dropped for user, entry in self._latest.items() if entry > dropped
        }

    def state(self) -> State:
        columns = {name: getattr(self, name)[: self.size].copy() for name in self._COLUMNS}
        return {**columns, "users": list(self._latest), "latest": list(self._latest.values())}

    def load(self, state: State) -> None:
        for name in self._COLUMNS:
            setattr(self, name, state[name].copy())
        self.size, self._numbered = len(self.rows), int(self.readers.max())
        self._latest = dict(zip(state["users"], state["latest"], strict=True))
