"""How many reads the blend can afford to learn from."""

from mynews.domain.times import Seconds
from mynews.engine.archive import State


class Allowance:
    """A lesson costs as much as thirty events, so only some reads can be lessons.

    A new install learns from every read, and so does a quiet one. A busy one thins them out.
    """

    HEAD_START = 500
    EVENTS_A_LESSON = 64
    QUIET: Seconds = 600.0
    MOST = 20.0

    def __init__(self) -> None:
        self._credit, self._events = 0.0, 0
        self._latest: Seconds = 0.0
        self._previous: Seconds = 0.0

    def earn(self, at: Seconds) -> None:
        self._events += 1
        earned = max(self.HEAD_START / self._events, 1 / self.EVENTS_A_LESSON)
        # Behind the latest time, which may be wrong, a pause is measured from the last event.
        since = self._latest if at >= self._latest else self._previous
        earned += max(at - since, 0) / self.QUIET
        self._latest, self._previous = max(self._latest, at), at
        self._credit = min(self._credit + earned, self.MOST)

    def spend(self, *, shown: bool) -> bool:
        """Choices from showings are better evidence, so they have the first call."""
        if self._credit < (1 if shown else self.MOST / 2):
            return False
        self._credit -= 1
        return True

    def state(self) -> State:
        times = [self._latest, self._previous]
        return {"credit": self._credit, "events": self._events, "times": times}

    def load(self, state: State) -> None:
        self._credit, self._events = state["credit"], state["events"]
        self._latest, self._previous = state["times"]
