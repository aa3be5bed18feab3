"""A reader's own count of periods, which nearly stands still while they are away."""

from typing import NamedTuple, Self

from mynews.domain.times import Seconds
from mynews.engine.interests.tree.settings import TreeSettings


class Clock(NamedTuple):
    period: int = 0
    """The reader's period at their latest read. The first read is in period 1."""
    calendar: int = 0
    """The same moment, in periods since 1970."""

    @classmethod
    def at(cls, time: Seconds, period: int, settings: TreeSettings) -> Self:
        return cls(period, int(time // settings.period))

    def period_of(self, time: Seconds, settings: TreeSettings) -> int:
        if not self.period:
            return 1
        elapsed, gap = int(time // settings.period) - self.calendar, settings.longest_gap
        return self.period + (elapsed if gap is None else max(-gap, min(elapsed, gap)))
