"""What all users together have read, and what they passed over in doing so.

Nothing here counts an impression by itself, so visitors who only look change no list. A read adds
to no count that is held against its article.
"""

from dataclasses import dataclass

import numpy as np

from mynews.domain.times import DAY, HOUR, Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Floats, Mask, Rows
from mynews.engine.state.clicks import Arrival, ClickSequence
from mynews.engine.state.counters import DecayedCounts
from mynews.engine.state.index import LiveIndex

HALF_LIVES = {"minutes": HOUR / 4, "hour": HOUR, "hours": 6 * HOUR, "day": DAY, "week": 7 * DAY}
"""The rows of `Crowd.reads` and `Crowd.direct_reads`."""


@dataclass(frozen=True, slots=True)
class CrowdConfig:
    quorum: int = 5
    """With fewer users than this, calling an article popular would reveal who read it."""
    visit_gap: Seconds = HOUR / 2
    """A longer pause between a user's reads ends a visit."""
    smoothing: float = 2.0
    """Reads added to both sides of a ratio."""
    reads_per_day: int = 30
    """A user's further reads count only for themselves, so that no one user moves a list far."""
    clicks: int = 100_000
    """When the click sequence is this long, its older half is dropped."""
    anonymous_clicks: int = 16_000
    """The most that an `AnonymousCrowd` counts, since it is rebuilt after each read."""


class Crowd:
    """Counts for each row of the live index. Temporary rows, past its end, count zero."""

    def __init__(self, config: CrowdConfig) -> None:
        self.config = config
        self.reads = DecayedCounts(list(HALF_LIVES.values()))
        self.direct_reads = DecayedCounts(list(HALF_LIVES.values()))
        """Those without an impression, whose number says nothing of what the lists promoted."""
        self.first_reads = DecayedCounts([HOUR, 7 * DAY])
        """The direct reads that began a visit."""
        self.chosen, self.expected = (DecayedCounts([HOUR / 4, DAY]) for _ in range(2))
        """The reads from lists, and those that an average article would have had in its place."""
        self.has_choices = False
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

    def read(self, user: str, row: int, at: Seconds, *, from_list: bool) -> None:
        is_first = at - self.clicks.last_read_at(user) > self.config.visit_gap
        direct = Arrival.DIRECT_FIRST if is_first else Arrival.DIRECT
        arrival = Arrival.FROM_LIST if from_list else direct
        for counts in self._counts_of(arrival):
            counts.add(row, at)
        self.clicks.append(user, row, at, arrival)
        self.has_choices |= from_list

    def pass_over(self, shown: Rows, positions: Floats, counted: Mask, at: Seconds) -> None:
        """Count a read from a list against the `counted` others in it.

        Each is credited with the chance that an average article would have had in its position and
        against these rivals, as in the minorise-maximise update of a Luce choice model.
        """
        prominence = 1 / np.sqrt(1 + np.maximum(positions, 0))
        _, strengths = np.exp(self.appeal(shown, at))
        self.expected.add_each(shown[counted], at, prominence[counted] / (prominence @ strengths))

    def unread(self, user: str, row: int) -> None:
        clicks = self.clicks.of_user(user)
        self._take_back(clicks[self.clicks.rows[clicks] == row])

    def merge(self, visitor: str, user: str) -> None:
        """The two are one person, so an article that both have read counts once."""
        self._take_back(self.clicks.merge(visitor, user))

    def erase(self, user: str) -> None:
        self._take_back(self.clicks.of_user(user))
        self.clicks.erase(user)

    def _take_back(self, clicks: Rows) -> None:
        for click in clicks.tolist():
            for counts in self._counts_of(self.clicks.arrivals[click]):
                counts.remove(self.clicks.rows[click], self.clicks.times[click])
        self.clicks.blank(clicks)

    def _counts_of(self, arrival: Arrival) -> list[DecayedCounts]:
        if arrival == Arrival.FROM_LIST:
            return [self.reads, self.chosen]
        first = [self.first_reads] if arrival == Arrival.DIRECT_FIRST else []
        return [self.reads, self.direct_reads, *first]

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
            "has_choices": self.has_choices,
            "clicks": self.clicks.state(),
        }

    def load(self, state: State, size: int) -> None:
        for name, counts in self._counts().items():
            counts.load(state["counts"][name])
        self.has_choices = state["has_choices"]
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
        self.direct_reads = self.reads
        self.first_reads.add_each(rows[first], times[first])
        self.users = clicks.users[1:][clicks.after[1:] == 0][::-1]
        """Each user's number in the click sequence, those who read last first."""

    @property
    def population(self) -> int:
        return len(self.users)
