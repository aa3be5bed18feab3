"""One reader's context map: a small self-organising map of the articles that they read.

The paper trains once, on n-grams (see `grams.py`). Reads never stop coming, so here
the same adaptation rule runs one document at a time, and the learning factor of each unit
falls with what it has absorbed, not with the clock.
"""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from mynews.domain.interests import MapUnit
from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.engine.interests.context.factors import InterestFactors
from mynews.engine.interests.context.grid import neighbourhood, squared_distances

SIDE = 4
SIGMA = 0.5
FAMILIAR = 0.45
"""A read this close to a unit moves it, and needs no unit of its own."""
NEARBY = 0.15
"""A new unit this close to an old one is placed beside it, and otherwise far from it."""
RETENTION = 0.98
"""Mass fades by the read and not by the day, so a holiday erases nothing."""
FADED = 0.25
"""A unit with less mass than this may be taken over by a new interest."""
SHOWING = 0.8
"""What one showing leaves of a unit's interest factor."""
MEMBERS = 6
"""The reads that each unit remembers, to be labelled by."""


class ContextMap:
    def __init__(self, side: int = SIDE) -> None:
        self.side = side
        self.factors = InterestFactors(side * side)
        self._units: Floats = np.zeros((side * side, 0), np.float32)
        self._mass = np.zeros(side * side)
        self._members: list[list[str]] = [[] for _ in range(side * side)]

    def __bool__(self) -> bool:
        """Whether it holds anything."""
        return any(self._members)

    def learn(self, article: str, vector: Floats, weight: float = 1.0) -> None:
        """Move the best unit and its neighbours towards a read's unit vector."""
        if weight <= 0:
            return
        if not self._units.size:
            self._units = np.zeros((len(self._mass), len(vector)), np.float32)
        cosines = self._units @ vector
        winner = self._claim(cosines)
        self._members[winner] = [article, *self._members[winner][: MEMBERS - 1]]
        self._mass *= RETENTION
        self._mass[winner] += weight

        # A neighbour on another subject stays put, or a large interest would wear it away.
        moved = cosines >= FAMILIAR
        moved[winner] = True
        pull = weight * neighbourhood(self.side, SIGMA)[winner]
        # Dividing by the mass keeps each unit near the weighted mean of its reads.
        rates = (pull[moved] / np.maximum(self._mass[moved], weight)).astype(np.float32)
        units = self._units[moved]
        units += rates[:, None] * (vector - units)
        self._units[moved] = units / np.sqrt(np.vecdot(units, units) + 1e-12)[:, None]

    def _claim(self, cosines: Floats) -> int:
        """The best unit (equation 7), or a free one, emptied, for something unfamiliar."""
        best = int(cosines.argmax())
        if cosines[best] >= FAMILIAR or self._mass.min() >= FADED:
            return best
        free = np.flatnonzero(self._mass == self._mass.min())
        distances = squared_distances(self.side)[best, free]
        unit = int(free[distances.argmin() if cosines[best] >= NEARBY else distances.argmax()])
        self._clear(unit)
        return unit

    def _clear(self, unit: int) -> None:
        self._units[unit], self._mass[unit], self._members[unit] = 0, 0, []
        self.factors.renew(unit)

    def unlearn(self, article: str) -> None:
        """Take a read out of the labels, and empty a unit that is left with no other."""
        for unit, members in enumerate(self._members):
            if article in members:
                members[:] = [member for member in members if member != article]
                if not members:
                    self._clear(unit)

    def show(self, vector: Floats, at: Seconds) -> None:
        """Damp the interest in whatever part of the map a shown article covers."""
        if self._units.size:
            self.factors.damp(int((self._units @ vector).argmax()), SHOWING, at)

    def cosines(self, vectors: Floats) -> Floats:
        """Between (n, dimensions) unit vectors and the units; zero for an empty unit."""
        if not self._units.size:
            return np.zeros((len(vectors), len(self._mass)), np.float32)
        return vectors @ self._units.T

    def relevance(self, vectors: Floats) -> Floats:
        """The Filtering score of section 3.1: the cosine to the best unit."""
        relevance: Floats = self.cosines(vectors).max(axis=1)
        return relevance

    def outline(self, now: Seconds, name: Callable[[list[str]], Sequence[str]]) -> list[MapUnit]:
        """Every unit, row by row. `name` gives the words for some articles' ids, newest first."""
        return [
            MapUnit(*divmod(unit, self.side), tuple(name(members)) if members else (), factor)
            for unit, (members, factor) in enumerate(
                zip(self._members, self.factors.at(now).tolist(), strict=True)
            )
        ]

    def state(self) -> dict[str, Any]:
        return {
            "side": self.side,
            # Most readers have read little, so only the units in use are kept.
            "units": self._units[self._mass > 0],
            "mass": self._mass.tolist(),
            "members": [list(members) for members in self._members],
            "factors": self.factors.state(),
        }

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        restored = cls(state["side"])
        restored.factors = InterestFactors.restore(state["factors"])
        restored._mass = np.array(state["mass"])
        restored._members = [list(members) for members in state["members"]]
        restored._units = np.zeros((len(restored._mass), state["units"].shape[1]), np.float32)
        restored._units[restored._mass > 0] = state["units"]
        return restored
