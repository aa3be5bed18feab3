"""Which of the log's times to believe.

An event dated ahead looks like the first event after a quiet spell, so no date is refused when it
arrives. It is found out later: by a request for an earlier time, or by the events that follow it.
It then counts at the time of the next event that is not ahead.
"""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import HOUR, SKEW, Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Document

Times = NDArray[np.float64]

BURST = 8
"""Events in more different hours than this are a history, and not a fault of a clock."""
SAMPLE = 1_000


def corrected(times: Times, now: Seconds) -> Times:
    """Times in log order, with each one that is ahead of `now` moved to where the log went on.

    One that nothing has followed yet is left as it is, and a late event is no sign of the time.

    >>> hours = np.array([1.0, 9000, -50, 2, 9000])
    >>> (corrected(hours * HOUR, now=3 * HOUR) / HOUR).tolist()
    [1.0, 2.0, -50.0, 2.0, 9000.0]
    """
    ahead = times > now + SKEW
    if not ahead.any():
        return times
    latest = np.maximum.accumulate(np.where(ahead, -np.inf, times))
    punctual = np.where(~ahead & (times >= latest - SKEW), times, np.inf)
    following = np.minimum.accumulate(punctual[::-1])[::-1]
    return np.where(ahead, np.minimum(following, times), times)


class MedianClock:
    """Roughly where in time the log is: the median of its last times, which no burst can move."""

    def __init__(self) -> None:
        self._times = deque[Seconds](maxlen=SAMPLE)

    def tick(self, at: Seconds) -> None:
        self._times.append(at)

    @property
    def time(self) -> Seconds:
        return sorted(self._times)[len(self._times) // 2] if self._times else -np.inf

    def state(self) -> State:
        return {"times": np.array(self._times)}

    def load(self, state: State) -> None:
        self._times.extend(state["times"].tolist())


class ReaderClock:
    """One reader's time. It follows their own events alone, so nobody else can move it."""

    def __init__(self) -> None:
        self.latest: Seconds = -np.inf
        self._hours: list[Seconds] = []
        """When each of the last few hours with events began, in order."""
        self._published: Seconds = -np.inf
        """The date of the newest article that they have met. It can be no earlier now."""
        self._back_at: Seconds | None = None
        """The first of the latest events, if those say that the ones before them were ahead."""

    def is_ahead_of(self, now: Seconds) -> bool:
        return self.latest > now + SKEW

    def correction(self, now: Seconds) -> Seconds:
        """The time at which the events that are ahead of `now` count."""
        if self._back_at is None or self._back_at > now:
            return now
        return max([self._back_at, *(hour for hour in self._hours if hour <= now)])

    def tick(self, at: Seconds, article: Document | None) -> Seconds | None:
        """Note an event. If it proves all later times wrong, returns the time to give them.

        The proof is an hour's progress behind them, which a burst dated far back does not make.
        """
        correction = None
        if not self.is_ahead_of(at):
            self._back_at = None
        elif self._may_be_present(at, article):
            self._back_at = at if self._back_at is None else min(self._back_at, at)
            if at - self._back_at >= HOUR:
                correction = self.correction(at)
                self._hours = [hour for hour in self._hours if hour <= at]
                self.latest, self._back_at = at, None
        self.latest = max(self.latest, at)
        if not self._hours or at >= self._hours[-1] + HOUR:
            self._hours = [*self._hours[-BURST:], at]
        if article and article.dated and article.time <= at:
            self._published = max(self._published, article.time)
        return correction

    def _may_be_present(self, at: Seconds, article: Document | None) -> bool:
        """Whether an event before the latest can be right, and not late or imported."""
        if at + SKEW < self._published:
            return False
        if self._hours[0] <= at + SKEW:
            return True
        # The reader's very first events may be the wrong ones.
        return len(self._hours) <= BURST and article is not None and article.time <= at + SKEW

    def state(self) -> State:
        return {
            "latest": self.latest,
            "hours": list(self._hours),
            "published": self._published,
            "back_at": self._back_at,
        }

    def load(self, state: State) -> None:
        self.latest, self._hours = state["latest"], list(state["hours"])
        self._published, self._back_at = state["published"], state["back_at"]
