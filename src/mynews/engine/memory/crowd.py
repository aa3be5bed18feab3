"""What all readers together have been shown and have read."""

import numpy as np

from mynews.engine.archive import State
from mynews.engine.documents import DAY, HOUR, Floats, Seconds
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.counters import FadingCounts
from mynews.engine.memory.trail import Trail

HALF_LIVES = {"minutes": HOUR / 4, "hour": HOUR, "hours": 6 * HOUR, "day": DAY, "week": 7 * DAY}

QUORUM = 5
"""Fewer readers than this are a household, where "popular" would tell on somebody."""


class Crowd:
    """Its rows are those of the live index."""

    def __init__(self) -> None:
        half_lives = list(HALF_LIVES.values())
        self.reads = FadingCounts(half_lives)
        self.chosen = FadingCounts(half_lives)
        """The reads that followed a showing."""
        self.expected = FadingCounts(half_lives)
        """What `chosen` would be if readers went by position alone."""
        self.has_showings = False
        self.trail = Trail()
        self._counts = {"reads": self.reads, "chosen": self.chosen, "expected": self.expected}

    def __bool__(self) -> bool:
        return self.trail.population >= QUORUM

    def read(self, user: str, row: int, at: Seconds) -> None:
        self.reads.add(row, at)
        self.trail.append(user, row, at)

    def choose(self, row: int, shown: Rows, positions: Floats, at: Seconds) -> None:
        """One article was read from a list. Each in the list had a chance, by its position."""
        chances = 1 / np.sqrt(1 + np.maximum(positions, 0))
        self.chosen.add(row, at)
        self.expected.add_each(shown, at, chances / chances.sum())
        self.has_showings = True

    def appeal(self, rows: Rows, now: Seconds) -> Floats:
        """(half-lives, rows): the log of reads over reads expected. Exposure cannot raise it."""
        return np.log((self.chosen.at(rows, now) + 1) / (self.expected.at(rows, now) + 1))

    def unread(self, user: str, row: int) -> None:
        for at in self.trail.take_back(user, row):
            self.reads.add(row, at, -1)

    def erase(self, user: str) -> None:
        for row, at in self.trail.erase(user):
            self.reads.add(row, at, -1)

    def make_room(self, rows: int) -> None:
        for counts in self._counts.values():
            counts.make_room(rows)

    def keep(self, kept: Rows, size: int) -> None:
        """Follow a live index of `size` rows as it drops all but the kept ones."""
        self.trail.keep(kept, size)
        for counts in self._counts.values():
            counts.keep(kept)

    def state(self, size: int) -> State:
        counts = {name: counts.state(size) for name, counts in self._counts.items()}
        return {**counts, "trail": self.trail.state(), "has_showings": self.has_showings}

    def load(self, state: State) -> None:
        self.has_showings = state["has_showings"]
        self.trail.load(state["trail"])
        for name, counts in self._counts.items():
            counts.load(state[name])
