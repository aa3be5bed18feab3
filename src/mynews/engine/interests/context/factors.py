"""Interest factors: how much appetite is left for each unit of a context map."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import DAY, SKEW, Seconds
from mynews.engine.clock import BURST

RECOVERY: Seconds = DAY
"""The time in which 63% of lost interest returns."""


class InterestFactors:
    """The λ of equation 8, one a unit: 1 at first, lower once covered, and returning with time."""

    def __init__(self, units: int) -> None:
        self._factors = np.ones(units)
        self._time: Seconds | None = None
        self._before_gaps: list[tuple[Seconds, NDArray[np.float64]]] = []
        """The time and the factors before each of the last gaps, in case a gap was not real."""

    def at(self, now: Seconds) -> NDArray[np.float64]:
        """A new array of λ(now) = 1 - (1 - λ) exp(-elapsed / RECOVERY).

        >>> factors = InterestFactors(2)
        >>> factors.damp(0, 0.01, at=0)
        >>> factors.at(DAY).round(2).tolist()
        [0.64, 1.0]
        """
        if self._time is None or now <= self._time:
            return self._factors.copy()
        return 1 - (1 - self._factors) * math.exp((self._time - now) / RECOVERY)

    def damp(self, units: int | NDArray[np.bool_], by: float, at: Seconds) -> None:
        """Multiply a unit's factor, or a mask's, by `by`. A late event counts as if it came now."""
        if self._time is not None and at > self._time + SKEW:
            self._before_gaps = [*self._before_gaps[1 - BURST :], (self._time, self._factors)]
        if self._time is None or at > self._time:
            self._factors, self._time = self.at(at), at
        self._factors[units] *= by

    def redate(self, after: Seconds, to: Seconds) -> None:
        """Take back the recovery that came of dampings dated after one time."""
        if self._time is None or self._time <= after:
            return
        damped = self._factors
        self._before_gaps = [gap for gap in self._before_gaps if gap[0] <= after]
        self._time, self._factors = self._before_gaps.pop() if self._before_gaps else (to, damped)
        self._factors, self._time = np.minimum(self.at(to), damped), max(self._time, to)

    def renew(self, unit: int) -> None:
        self._factors[unit] = 1

    def state(self) -> dict[str, Any]:
        gaps = [[time, factors.tolist()] for time, factors in self._before_gaps]
        return {"factors": self._factors.tolist(), "time": self._time, "before_gaps": gaps}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        restored = cls(0)
        restored._factors, restored._time = np.array(state["factors"]), state["time"]
        restored._before_gaps = [(time, np.array(f)) for time, f in state["before_gaps"]]
        return restored
