"""Detects and corrects events that a wrong clock has dated in the future.

Such an event looks like the first one after a pause, so every date is accepted on arrival. It is
detected later, by a request for an earlier time or by the events that follow it. It then counts
at the time of the next event that is not in the future.
"""

from collections import deque

import numpy as np

from mynews.domain.times import HOUR, SKEW, Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Document, Doubles

UNDO_DEPTH = 8
"""How many forward jumps of a clock can be undone. Events in more hours than this are trusted."""


def corrected(times: Doubles, now: Seconds) -> Doubles:
    """Times in log order, with each one after `now` replaced by the next sound one.

    One that no sound time follows is left as it is. An event that arrived late is not sound.

    >>> hours = np.array([1.0, 9000, -50, 2, 9000])
    >>> (corrected(hours * HOUR, now=3 * HOUR) / HOUR).tolist()
    [1.0, 2.0, -50.0, 2.0, 9000.0]
    """
    ahead = times > now + SKEW
    if not ahead.any():
        return times
    latest = np.maximum.accumulate(np.where(ahead, -np.inf, times))
    sound = np.where(~ahead & (times >= latest - SKEW), times, np.inf)
    following = np.minimum.accumulate(sound[::-1])[::-1]
    return np.where(ahead, np.minimum(following, times), times)


class MedianClock:
    """The median of the log's last thousand times, which a few wrong dates cannot move."""

    def __init__(self) -> None:
        self.times = deque[Seconds](maxlen=1_000)

    @property
    def time(self) -> Seconds:
        return sorted(self.times)[len(self.times) // 2] if self.times else -np.inf


class UserClock:
    """The present according to one user's events. Other users' events cannot move it."""

    def __init__(self) -> None:
        self.latest: Seconds = -np.inf
        self._hours: list[Seconds] = []
        """When each of the last few hours with events began, in order."""
        self._published: Seconds = -np.inf
        """The date of the newest article in their events, which the present cannot precede."""
        self._back_at: Seconds | None = None
        """The start of the current run of events that are earlier than `latest`."""

    def is_ahead_of(self, now: Seconds) -> bool:
        return self.latest > now + SKEW

    def correction(self, now: Seconds) -> Seconds:
        """The time to give to the events that are dated after `now`."""
        if self._back_at is None or self._back_at > now:
            return now
        return max([self._back_at, *(hour for hour in self._hours if hour <= now)])

    def tick(self, at: Seconds, article: Document | None) -> Seconds | None:
        """Record an event. If it proves all later times wrong, returns the time to give them.

        The proof is an hour of events before those times, which one backdated batch cannot give.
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
            self._hours = [*self._hours[-UNDO_DEPTH:], at]
        if article and article.dated and article.time <= at:
            self._published = max(self._published, article.time)
        return correction

    def _may_be_present(self, at: Seconds, article: Document | None) -> bool:
        """Whether an event before the latest can be current, and not late or imported."""
        if at + SKEW < self._published:
            return False
        if self._hours[0] <= at + SKEW:
            return True
        # The user's very first events may be the wrong ones.
        return len(self._hours) <= UNDO_DEPTH and article is not None and article.time <= at + SKEW

    def state(self) -> State:
        return {"times": [self.latest, self._published, self._back_at], "hours": list(self._hours)}

    def load(self, state: State) -> None:
        self.latest, self._published, self._back_at = state["times"]
        self._hours = list(state["hours"])
