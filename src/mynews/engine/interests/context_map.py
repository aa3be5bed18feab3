"""One user's context map: a small self-organising map of the articles that they read.

Dumitrescu and Santini train their map once, on n-grams. Here the same adaptation rule runs on one
document at a time, and a unit's learning rate falls with its mass instead of with time.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from mynews.domain.times import DAY, SKEW, Seconds
from mynews.engine.archive import State
from mynews.engine.clock import UNDO_DEPTH
from mynews.engine.documents import Doubles, Floats, Mask


@dataclass(frozen=True, slots=True)
class MapConfig:
    side: int = 4
    sigma: float = 0.5
    same_unit_cosine: float = 0.45
    """A read this close to a unit moves it, and needs no unit of its own."""
    adjacent_cosine: float = 0.15
    """A new unit this close to an old one is placed beside it, and otherwise far from it."""
    mass_decay: float = 0.98
    """Applied for each read and not for each day, so that time away erases nothing."""
    free_mass: float = 0.25
    """A unit with less mass than this may be reused for a new interest."""
    impression_damping: float = 0.8
    """What one impression multiplies a unit's interest factor by."""
    recovery: Seconds = DAY
    """The time in which 63% of lost interest returns."""
    members: int = 6
    """The reads that each unit keeps for its label."""


@cache
def squared_distances(side: int) -> Doubles:
    """Between every two units of a `side` by `side` grid, numbered row by row.

    >>> squared_distances(2)[0].tolist()
    [0.0, 1.0, 1.0, 2.0]
    """
    rows, columns = np.divmod(np.arange(side * side), side)
    return np.asarray((rows[:, None] - rows) ** 2 + (columns[:, None] - columns) ** 2, np.float64)


@cache
def neighbourhood(side: int, sigma: float) -> Doubles:
    """The Gaussian h(d) of the adaptation rule: row i says how far each unit follows unit i."""
    return np.exp(-squared_distances(side) / (2 * sigma**2))


class InterestFactors:
    """The λ of equation 8, one a unit: 1 at first, lower once covered, and recovering with time."""

    def __init__(self, units: int, recovery: Seconds = DAY) -> None:
        self._factors, self._recovery = np.ones(units), recovery
        self._time: Seconds | None = None
        self._undo: list[tuple[Seconds, Doubles]] = []
        """The time and the factors before each of the last jumps in time."""

    def at(self, now: Seconds) -> Doubles:
        """A new array of λ(now) = 1 - (1 - λ) exp(-elapsed / recovery).

        >>> factors = InterestFactors(2)
        >>> factors.damp(0, 0.01, at=0)
        >>> factors.at(DAY).round(2).tolist()
        [0.64, 1.0]
        """
        if self._time is None or now <= self._time:
            return self._factors.copy()
        return 1 - (1 - self._factors) * math.exp((self._time - now) / self._recovery)

    def damp(self, units: int | Mask, by: float, at: Seconds) -> None:
        """Multiply a unit's factor, or a mask's, by `by`. A late event counts as if it came now."""
        if self._time is not None and at > self._time + SKEW:
            self._undo = [*self._undo, (self._time, self._factors)][-UNDO_DEPTH:]
        if self._time is None or at > self._time:
            self._factors, self._time = self.at(at), at
        self._factors[units] *= by

    def redate(self, after: Seconds, to: Seconds) -> None:
        """Undo the recovery that came of dampings dated after one time."""
        if self._time is None or self._time <= after:
            return
        damped = self._factors
        self._undo = [(time, factors) for time, factors in self._undo if time <= after]
        self._time, self._factors = self._undo.pop() if self._undo else (to, damped)
        self._factors, self._time = np.minimum(self.at(to), damped), max(self._time, to)

    def reset(self, unit: int) -> None:
        self._factors[unit] = 1

    def state(self) -> State:
        undo = [[time, factors.tolist()] for time, factors in self._undo]
        return {"factors": self._factors.tolist(), "time": self._time, "undo": undo}

    def load(self, state: State) -> None:
        self._factors, self._time = np.array(state["factors"]), state["time"]
        self._undo = [(time, np.array(factors)) for time, factors in state["undo"]]


class ContextMap:
    def __init__(self, config: MapConfig) -> None:
        self.config, units = config, config.side**2
        self.factors = InterestFactors(units, config.recovery)
        self.members: list[list[str]] = [[] for _ in range(units)]
        """For each unit, the ids of its latest reads, newest first."""
        self._units: Floats = np.zeros((units, 0), np.float32)
        self._mass = np.zeros(units)

    def __bool__(self) -> bool:
        return any(self.members)

    def cosines(self, vectors: Floats) -> Floats:
        """Between (n, dimensions) unit vectors and the units; zero for an empty unit."""
        if not self._units.size:
            return np.zeros((len(vectors), len(self._mass)), np.float32)
        return vectors @ self._units.T

    def learn(self, article: str, vector: Floats, weight: float = 1.0) -> None:
        """Move the best unit and its neighbours towards a read's unit vector."""
        if weight <= 0:
            return
        if not self._units.size:
            self._units = np.zeros((len(self._mass), len(vector)), np.float32)
        config, cosines = self.config, self._units @ vector
        winner = self._winner(cosines)
        self.members[winner] = [article, *self.members[winner]][: config.members]
        self._mass *= config.mass_decay
        self._mass[winner] += weight

        # Neighbours on other subjects do not move, or a large interest would overwrite them.
        moved = cosines >= config.same_unit_cosine
        moved[winner] = True
        pull = weight * neighbourhood(config.side, config.sigma)[winner]
        # Dividing by the mass keeps each unit near the weighted mean of its reads.
        rates = (pull[moved] / np.maximum(self._mass[moved], weight)).astype(np.float32)
        units = self._units[moved]
        units += rates[:, None] * (vector - units)
        self._units[moved] = units / np.sqrt(np.vecdot(units, units) + 1e-12)[:, None]

    def unlearn(self, article: str) -> None:
        """Take a read out of the labels, and empty a unit that is left with no other."""
        for unit, members in enumerate(self.members):
            if article in members:
                members[:] = [member for member in members if member != article]
                if not members:
                    self._clear(unit)

    def show(self, vector: Floats, at: Seconds) -> None:
        """Damp the interest in the unit nearest to a shown article."""
        if self._units.size:
            nearest = int((self._units @ vector).argmax())
            self.factors.damp(nearest, self.config.impression_damping, at)

    def _winner(self, cosines: Floats) -> int:
        """The best unit (equation 7), or a free one, emptied, for a read that is near none."""
        config, best = self.config, int(cosines.argmax())
        if cosines[best] >= config.same_unit_cosine or self._mass.min() >= config.free_mass:
            return best
        free = np.flatnonzero(self._mass == self._mass.min())
        distances = squared_distances(config.side)[best, free]
        is_adjacent = cosines[best] >= config.adjacent_cosine
        unit = int(free[distances.argmin() if is_adjacent else distances.argmax()])
        self._clear(unit)
        return unit

    def _clear(self, unit: int) -> None:
        self._units[unit], self._mass[unit], self.members[unit] = 0, 0, []
        self.factors.reset(unit)

    def state(self) -> State:
        return {
            # Most users have read little, so only the units in use are saved.
            "units": self._units[self._mass > 0],
            "mass": self._mass.tolist(),
            "members": [list(members) for members in self.members],
            "factors": self.factors.state(),
        }

    def load(self, state: State) -> None:
        self.factors.load(state["factors"])
        self._mass = np.array(state["mass"])
        self.members = [list(members) for members in state["members"]]
        self._units = np.zeros((len(self._mass), state["units"].shape[1]), np.float32)
        self._units[self._mass > 0] = state["units"]
