"""The install's latest reads, each linked to the same user's previous and next one."""

from enum import IntEnum
from operator import itemgetter

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Doubles, Rows
from mynews.engine.state.columns import with_room


class Arrival(IntEnum):
    """How a user came to a read. One without an impression is direct, as from search or a link."""

    FROM_LIST = 0
    DIRECT = 1
    DIRECT_FIRST = 2
    """It also began a visit."""


class ClickSequence:
    """Click 0 is a sentinel that links to itself and has no article, so walks need no checks."""

    _COLUMNS = ("rows", "times", "users", "arrivals", "before", "after")

    def __init__(self, capacity: int) -> None:
        self.capacity, self.size = capacity, 1
        self.rows = np.full(1, -1, np.intp)
        """The article's row in the live index, or -1 if it has gone."""
        self.times = np.zeros(1)
        self.users = np.zeros(1, np.intp)
        """A small number for each user."""
        self.arrivals = np.zeros(1, np.int8)
        self.before = np.zeros(1, np.int32)
        self.after = np.zeros(1, np.int32)
        self.version = 0
        """Grows with every change, for caches of what is computed from the sequence."""
        self._numbered = 0
        self._latest: dict[str, int] = {}
        """Each user's last click, in the order of those clicks."""

    @property
    def population(self) -> int:
        return len(self._latest)

    def recent_users(self, count: int) -> list[str]:
        """Those who read last, latest first."""
        return [user for user, _ in zip(reversed(self._latest), range(count), strict=False)]

    def number(self, user: str) -> int:
        """The user's number in `users`; 0 if they have no click."""
        return int(self.users[self._latest.get(user, 0)])

    def last_read_at(self, user: str) -> Seconds:
        return self.times.item(self._latest.get(user, 0))

    def latest_reads(self, row: int, count: int, window: int) -> Rows:
        """An article's last `count` clicks among the last `window` of all."""
        start = max(self.size - window, 0)
        return np.flatnonzero(self.rows[start : self.size] == row)[-count:] + start

    def walk(self, clicks: Rows, steps: int) -> Rows:
        """(2 * steps, clicks): the clicks that follow each one, then those that precede it."""
        walks = np.empty((2, steps, len(clicks)), np.intp)
        for walk, links in zip(walks, (self.after, self.before), strict=True):
            for step in range(steps):
                walk[step] = links[walk[step - 1] if step else clicks]
        return walks.reshape(2 * steps, -1)

    def co_reads(self, own: Rows, weights: Doubles, size: int, window: int) -> Doubles:
        """For each of `size` rows, a weighted sum of the readers that it shares with some rows.

        Times its `scales`, that is its cosine to them, over users.
        """
        latest = slice(max(self.size - window, 0), self.size)
        rows, users = self.rows[latest], self.users[latest]
        # The extra last place takes the -1 of a click whose article has gone.
        mine, is_mine = np.zeros(size + 1), np.zeros(size + 1, np.bool_)
        is_mine[own] = True
        shared = np.flatnonzero(is_mine.take(rows))
        mine[own] = weights * _scales(np.bincount(rows[shared], minlength=size)[own])
        overlaps = np.bincount(users[shared], mine[rows[shared]], users.max() + 1)
        return np.asarray(np.bincount(rows + 1, overlaps.take(users), size + 1), float)[1:]

    def scales(self, size: int) -> Doubles:
        """For each of `size` rows, what brings its vector of readers to about unit length."""
        return _scales(np.bincount(self.rows[: self.size] + 1, minlength=size + 1)[1:])

    def only(self, clicks: Rows) -> "ClickSequence":
        """These clicks, linked as if there were no others. It has no names, and cannot grow."""
        part, kept = ClickSequence(self.capacity), np.append(0, clicks)
        part.size = len(kept)
        part.rows, part.times, part.users = self.rows[kept], self.times[kept], self.users[kept]
        part.before, part.after = np.zeros((2, part.size), np.int32)
        # One number for both keys, which sorts much faster than a stable sort does.
        order = np.sort(part.users * part.size + np.arange(part.size)) % part.size
        linked = part.users[order[:-1]] == part.users[order[1:]]
        earlier, later = order[:-1][linked], order[1:][linked]
        part.after[earlier], part.before[later] = later, earlier
        return part

    def append(self, user: str, row: int, at: Seconds, arrival: Arrival) -> None:
        self.version += 1
        if self.size >= self.capacity:
            self._drop_older_half()
        click, previous = self.size, self._latest.pop(user, 0)
        self.size += 1
        if self.size > len(self.rows):
            for name in self._COLUMNS:
                setattr(self, name, with_room(getattr(self, name), self.size))
        self._latest[user] = click
        self.rows[click], self.times[click], self.before[click] = row, at, previous
        self.arrivals[click] = int(arrival)
        if previous:
            self.users[click], self.after[previous] = self.users[previous], click
        else:
            self.users[click] = self._numbered = self._numbered + 1

    def of_user(self, user: str) -> Rows:
        """Their clicks whose article has not gone."""
        is_own = self.users[: self.size] == self.number(user)
        return np.flatnonzero(is_own & (self.rows[: self.size] >= 0))

    def reads_of(self, user: str) -> list[tuple[int, Seconds]]:
        """The row and time of each of `of_user`, oldest first, without a pass over all clicks."""
        reads, click = [], self._latest.get(user, 0)
        while click:
            if (row := self.rows.item(click)) >= 0:
                reads.append((row, self.times.item(click)))
            click = self.before.item(click)
        return reads[::-1]

    def blank(self, clicks: Rows) -> None:
        self.rows[clicks] = -1
        self.version += 1

    def erase(self, user: str) -> None:
        if user not in self._latest:
            return
        clicks = np.flatnonzero(self.users[: self.size] == self.number(user))
        for name in self._COLUMNS:
            column = getattr(self, name)
            column[clicks] = column[0]
        del self._latest[user]
        self.version += 1

    def merge(self, visitor: str, user: str) -> Rows:
        """Give the visitor's clicks to the user. Returns those on what the user has read too."""
        if visitor not in self._latest:
            return np.zeros(0, np.intp)
        users = self.users[: self.size]
        moved = np.flatnonzero(users == self.number(visitor))
        own = np.flatnonzero(users == self.number(user)) if user in self._latest else moved[:0]
        repeated = moved[np.isin(self.rows[moved], self.rows[own]) & (self.rows[moved] >= 0)]
        clicks = np.union1d(moved, own)
        users[clicks] = users[clicks[0]]
        self.before[clicks], self.after[clicks] = np.r_[0, clicks[:-1]], np.r_[clicks[1:], 0]
        del self._latest[visitor]
        self._latest[user] = int(clicks[-1])
        self._latest = dict(sorted(self._latest.items(), key=itemgetter(1)))
        self.version += 1
        return np.asarray(repeated)

    def keep(self, kept: Rows, size: int) -> None:
        """Follow a live index of `size` rows as it drops all but the kept ones."""
        moved = np.full(size + 1, -1)
        moved[kept] = np.arange(len(kept))
        self.rows[: self.size] = moved[self.rows[: self.size]]
        self.version += 1

    def _drop_older_half(self) -> None:
        dropped = self.size // 2
        kept = np.r_[0, dropped + 1 : self.size]
        for name in self._COLUMNS:
            setattr(self, name, getattr(self, name)[kept])
        self.size = len(kept)
        self.before, self.after = (
            np.maximum(links - dropped, 0) for links in (self.before, self.after)
        )
        self.users[:] = np.unique(self.users, return_inverse=True)[1]
        self._numbered = int(self.users.max())
        self._latest = {
            user: click - dropped for user, click in self._latest.items() if click > dropped
        }

    def state(self) -> State:
        columns = {name: getattr(self, name)[: self.size].copy() for name in self._COLUMNS}
        return {**columns, "latest": dict(self._latest)}

    def load(self, state: State) -> None:
        for name in self._COLUMNS:
            setattr(self, name, state[name].copy())
        self.size, self._numbered = len(self.rows), int(self.users.max())
        self._latest = dict(state["latest"])


def _scales(readers: Rows) -> Doubles:
    return np.asarray(1 / np.sqrt(readers + 3))
