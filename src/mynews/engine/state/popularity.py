"""What all users together have been shown and have read."""

from dataclasses import dataclass

import numpy as np

from mynews.domain.times import DAY, HOUR, Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Floats, Rows
from mynews.engine.state.clicks import ClickSequence
from mynews.engine.state.counters import DecayedCounts
from mynews.engine.state.index import LiveIndex

HALF_LIVES = {"minutes": HOUR / 4, "hour": HOUR, "hours": 6 * HOUR, "day": DAY, "week": 7 * DAY}
"""The rows of `Crowd.reads`."""


@dataclass(frozen=True, slots=True)
class CrowdConfig:
    quorum: int = 5
    """With fewer users than this, calling an article popular would reveal who read it."""
    visit_gap: Seconds = HOUR / 2
    """A longer pause between a user's reads ends a visit."""
    smoothing: float = 2.0
    """Reads added to both sides of a ratio."""
    clicks: int = 100_000
    """When the click sequence is this long, its older half is dropped."""
    anonymous_clicks: int = 16_000
    """The most that an `AnonymousCrowd` counts, since it is rebuilt after each read."""


class Crowd:
    """Counts for each row of the live index. Temporary rows, past its end, count zero."""

    def __init__(self, config: CrowdConfig) -> None:
        self.config = config
        self.reads = DecayedCounts(list(HALF_LIVES.values()))
        self.first_reads = DecayedCounts([HOUR, 7 * DAY])
        """The reads that began a visit."""
        self.shown, self.chosen, self.expected = (DecayedCounts([HOUR / 4, DAY]) for _ in range(3))
        """Impressions; the reads that followed one; and those that an average article would get."""
        self.total_shown = self.total_chosen = 0
        self.clicks = ClickSequence(config.clicks)
        self.make_room(0)

    @property
    def population(self) -> int:
        return self.clicks.population

    @property
    def has_quorum(self) -> bool:
        return self.population >= self.config.quorum

    def appeal(self, rows: Rows, now: Seconds) -> Floats:
        """(half-lives, rows): the log of reads over reads expected. Exposure cannot raise it."""
        chosen, expected = self.chosen.at(rows, now), self.expected.at(rows, now)
        return np.log((chosen + self.config.smoothing) / (expected + self.config.smoothing))

    def click_rate(self, rows: Rows, now: Seconds) -> Floats:
        """(half-lives, rows): the log of reads per impression, over the install's own rate."""
        usual = (self.total_chosen + 1) / (self.total_shown + 1)
        return np.log((self.chosen.at(rows, now) + 1) / (usual * self.shown.at(rows, now) + 1))

    def show(self, row: int, at: Seconds) -> None:
        self.shown.add(row, at)
        self.total_shown += 1

    def read(self, user: str, row: int, at: Seconds) -> None:
        self.reads.add(row, at)
        if at - self.clicks.last_read_at(user) > self.config.visit_gap:
            self.first_reads.add(row, at)
        self.clicks.append(user, row, at)

    def choose(self, row: int, shown: Rows, positions: Floats, at: Seconds) -> None:
        """Count a read of `row` from a list.

        Each article in the list is credited with the chance that an average one would have had in
        its position and against these rivals: the minorise-maximise update of a Luce choice model.
        """
        prominence = 1 / np.sqrt(1 + np.maximum(positions, 0))
        _, strengths = np.exp(self.appeal(shown, at))
        self.expected.add_each(shown, at, prominence / (prominence @ strengths))
        self.chosen.add(row, at)
        self.total_chosen += 1

    def unread(self, user: str, row: int) -> None:
        for at in self.clicks.remove(user, row):
            self.reads.remove(row, at)

    def merge(self, visitor: str, user: str) -> None:
        """The two are one person, so an article that both have read counts once."""
        for row, at in self.clicks.merge(visitor, user):
            self.reads.remove(row, at)

    def erase(self, user: str) -> None:
        for row, at in self.clicks.erase(user):
            self.reads.remove(row, at)

    def make_room(self, rows: int) -> None:
        # One spare row stays zero, and is what `DecayedCounts.at` reads for rows past the end.
        if rows >= self.reads.room:
            for counts in self._counts().values():
                counts.make_room(rows + 1)

    def keep(self, kept: Rows, size: int) -> None:
        """Follow a live index of `size` rows as it drops all but the kept ones."""
        self.clicks.keep(kept, size)
        for counts in self._counts().values():
            counts.keep(kept)

    def _counts(self) -> dict[str, DecayedCounts]:
        return {name: part for name, part in vars(self).items() if isinstance(part, DecayedCounts)}

    def state(self, size: int) -> State:
        return {
            "counts": {name: counts.state(size) for name, counts in self._counts().items()},
            "totals": [self.total_shown, self.total_chosen],
            "clicks": self.clicks.state(),
        }

    def load(self, state: State, size: int) -> None:
        for name, counts in self._counts().items():
            counts.load(state["counts"][name])
        self.total_shown, self.total_chosen = state["totals"]
        self.clicks.load(state["clicks"])
        self.make_room(size)


class AnonymousCrowd(Crowd):
    """The crowd as if the only reads were of recent articles that a quorum has read.

    Older articles are left out, because how long they stay live depends on everyone's reads.
    Impressions are left out, because what a user is shown depends on all that they have read.
    """

    def __init__(self, whole: Crowd, index: LiveIndex) -> None:
        super().__init__(whole.config)
        self.version = whole.clicks.version
        self.make_room(len(index))
        # Shifted by one, so that clicks whose article has gone fall into bin 0.
        bins = whole.clicks.rows[: whole.clicks.size] + 1
        counted = np.bincount(bins, minlength=len(index) + 1) >= self.config.quorum
        counted &= np.append(False, index.recent[: len(index)])
        kept = np.flatnonzero(counted[bins])[-self.config.anonymous_clicks :]
        self.clicks = clicks = whole.clicks.only(kept)
        rows, times = clicks.rows[1:], clicks.times[1:]
        first = times - clicks.times[clicks.before[1:]] > self.config.visit_gap
        self.reads.add_each(rows, times)
        self.first_reads.add_each(rows[first], times[first])
        self.users = clicks.users[1:][clicks.after[1:] == 0][::-1]
        """Each user's number in the click sequence, those who read last first."""

    @property
    def population(self) -> int:
        return len(self.users)
