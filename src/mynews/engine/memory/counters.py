"""Counts that fade with time, for every live article."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mynews.engine.archive import State
from mynews.engine.documents import Floats, Seconds
from mynews.engine.memory.columns import Rows, compact, with_room

NEGLIGIBLE = -30.0
"""The least exponent used. Smaller ones give denormal numbers, which are very slow."""


class FadingCounts:
    """One count for each row and half-life, kept as it stood at the row's latest event."""

    def __init__(self, half_lives: Sequence[Seconds]) -> None:
        self._rates = -math.log(2) / np.array(half_lives, np.float32)
        self._counts = np.zeros((0, len(half_lives)), np.float32)
        self._times = np.zeros(0)

    @property
    def room(self) -> int:
        return len(self._times)

    def add(self, row: int, at: Seconds, amount: float = 1.0) -> None:
        """Count an event, however late it comes. A negative amount takes one back."""
        counts, elapsed = self._counts[row], float(at - self._times[row])
        if elapsed > 0:
            counts *= np.exp(self._rates * elapsed)
            counts += amount
            self._times[row] = at
        else:
            counts += amount * np.exp(self._rates * -elapsed)

    def add_each(self, rows: Rows, at: Seconds, amounts: Floats) -> None:
        """Count an amount for each of some distinct rows."""
        latest = np.maximum(self._times[rows], at)
        self._counts[rows] = (self.at(rows, at) + amounts * self.fading(latest - at)).T
        self._times[rows] = latest

    def at(self, rows: Rows, now: Seconds) -> Floats:
        """(half-lives, rows). An event later than `now` counts at age zero."""
        counts = self.fading(now - self._times[rows])
        counts *= self._counts.take(rows, axis=0).T
        return np.maximum(counts, 0, out=counts)

    def fading(self, ages: NDArray[np.float64]) -> Floats:
        """(half-lives, ages): what is left of one event."""
        exponents = self._rates[:, None] * np.maximum(ages, 0).astype(np.float32)
        np.maximum(exponents, NEGLIGIBLE, out=exponents)
        return np.asarray(np.exp(exponents, out=exponents))

    def make_room(self, rows: int) -> None:
        self._counts, self._times = with_room(self._counts, rows), with_room(self._times, rows)

    def keep(self, kept: Rows) -> None:
        compact(self._counts, kept)
        compact(self._times, kept)

    def state(self, size: int) -> State:
        return {"counts": self._counts[:size].copy(), "times": self._times[:size].copy()}

    def load(self, state: State) -> None:
        self._counts, self._times = state["counts"].copy(), state["times"].copy()
