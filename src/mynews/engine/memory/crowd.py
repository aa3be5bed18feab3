"""What all readers together have been shown and have read."""

import numpy as np

from mynews.domain.times import DAY, HOUR, Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Floats
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.counters import FadingCounts
from mynews.engine.memory.trail import Trail

HALF_LIVES = {"minutes": HOUR / 4, "hour": HOUR, "hours": 6 * HOUR, "day": DAY, "week": 7 * DAY}

QUORUM = 5
"""Fewer readers than this are a household, where "popular" would tell on somebody."""

VISIT: Seconds = HOUR / 2
"""A longer pause between reads ends a visit."""

DOUBT = 2.0
"""Reads added to both sides of a ratio, so that a few reads prove little."""


class Crowd:
    """Its rows are those of the live index."""

    def __init__(self) -> None:
        self.reads = FadingCounts(list(HALF_LIVES.values()))
        self.openers = FadingCounts([HOUR, 7 * DAY])
        """The reads that began a visit."""
        self.shown, self.chosen, self.expected = (FadingCounts([HOUR / 4, DAY]) for _ in range(3))
        """Showings; the reads that followed one; and those that an average article would get."""
        self.showings = self.choices = 0
        self.trail = Trail()

    @property
    def population(self) -> int:
        return self.trail.population

    @property
    def has_quorum(self) -> bool:
        return self.population >= QUORUM

    def show(self, row: int, at: Seconds) -> None:
        self.shown.add(row, at)
        self.showings += 1

    def read(self, user: str, row: int, at: Seconds) -> None:
        self.reads.add(row, at)
        if at - self.trail.last_read_at(user) > VISIT:
            self.openers.add(row, at)
        self.trail.append(user, row, at)

    def choose(self, row: int, shown: Rows, positions: Floats, at: Seconds) -> None:
        """One article was read from a list.

        Each in the list is given the chance that an average article would have had in its
        position and against these rivals: the minorise-maximise update of a Luce choice model.
        """
        prominence = 1 / np.sqrt(1 + np.maximum(positions, 0))
        _, strengths = np.exp(self.appeal(shown, at))
        self.expected.add_each(shown, at, prominence / (prominence @ strengths))
        self.chosen.add(row, at)
        self.choices += 1

    def appeal(self, rows: Rows, now: Seconds) -> Floats:
        """(half-lives, rows): the log of reads over reads expected. Exposure cannot raise it."""
        return np.log((self.chosen.at(rows, now) + DOUBT) / (self.expected.at(rows, now) + DOUBT))

    def click_rate(self, rows: Rows, now: Seconds) -> Floats:
        """(half-lives, rows): the log of reads per showing, over the install's own rate."""
        usual = (self.choices + 1) / (self.showings + 1)
        return np.log((self.chosen.at(rows, now) + 1) / (usual * self.shown.at(rows, now) + 1))

    def unread(self, user: str, row: int) -> None:
        for at in self.trail.take_back(user, row):
            self.reads.take_back(row, at)

    def erase(self, user: str) -> None:
        for row, at in self.trail.erase(user):
            self.reads.take_back(row, at)

    def make_room(self, rows: int) -> None:
        if rows > self.reads.room:
            for counts in self._counts().values():
                counts.make_room(rows)

    def keep(self, kept: Rows, size: int) -> None:
        """Follow a live index of `size` rows as it drops all but the kept ones."""
        self.trail.keep(kept, size)
        for counts in self._counts().values():
            counts.keep(kept)

    def _counts(self) -> dict[str, FadingCounts]:
        return {name: part for name, part in vars(self).items() if isinstance(part, FadingCounts)}

    def state(self, size: int) -> State:
        return {
            "counts": {name: counts.state(size) for name, counts in self._counts().items()},
            "totals": [self.showings, self.choices],
            "trail": self.trail.state(),
        }

    def load(self, state: State) -> None:
        for name, counts in self._counts().items():
            counts.load(state["counts"][name])
        self.showings, self.choices = state["totals"]
        self.trail.load(state["trail"])
