"""Exponentially decayed counts, for every live article."""

import math
from collections.abc import Sequence
from copy import deepcopy

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import SKEW, Seconds
from mynews.engine.archive import State
from mynews.engine.clock import corrected
from mynews.engine.documents import Doubles, Floats, Rows
from mynews.engine.state.columns import compact, with_room

JOURNAL = 20_000
"""When the journal has this many events, its older half is kept only as sums."""

_LEAST_EXPONENT = -30.0
"""Smaller ones give denormal numbers, which are very slow."""
_LEAST_SUM = 1e-9
_FEW = 4
"""So few events are quicker to add one at a time."""
_FIELDS = {"row": np.intp, "at": np.float64, "amount": np.float32}
_EVENT = np.dtype(list(_FIELDS.items()), align=True)


class DecayedCounts:
    """One count for each row and half-life.

    An event dated in the future decays its row's sum to zero. So the latest events are also kept
    in a journal, from which such a row's sum is recomputed.
    """

    def __init__(self, half_lives: Sequence[Seconds]) -> None:
        self._all, self._before_journal = _Sums(half_lives), _Sums(half_lives)
        self._journal = np.zeros(0, _EVENT)
        self._length = 0
        self._waiting: list[tuple[int, Seconds, float]] = []
        """Events that are added together, when the counts are next used."""

    @property
    def room(self) -> int:
        return len(self._all.times)

    def add(self, row: int, at: Seconds) -> None:
        """Count an event, however late it comes."""
        self._waiting.append((row, at, 1.0))
        if self._length + len(self._waiting) >= JOURNAL:
            self._flush()

    def _flush(self) -> None:
        if self._waiting:
            events, self._waiting = np.array(self._waiting, _EVENT), []
            self._append(events)

    def add_each(self, rows: Rows, at: Seconds | Doubles, amounts: Floats | float = 1.0) -> None:
        self._flush()
        events = np.zeros(len(rows), _EVENT)
        events["row"], events["at"], events["amount"] = rows, at, amounts
        self._append(events)

    def _append(self, events: NDArray[np.void]) -> None:
        self._journal = with_room(self._journal, self._length + len(events))
        self._journal[self._length : self._length + len(events)] = events
        self._all.add_each(events)
        self._advance(len(events))

    def remove(self, row: int, at: Seconds) -> None:
        """Undo one `add` of 1."""
        self._flush()
        self._all.add(row, at, -1)
        events = self._journal[: self._length]
        same = np.flatnonzero(
            (events["row"] == row) & (events["at"] == at) & (events["amount"] > 0)
        )
        if len(same):
            events["amount"][same[-1]] = 0
        elif at <= self._before_journal.times[row]:
            self._before_journal.add(row, at, -1)

    def at(self, rows: Rows, now: Seconds) -> Floats:
        """(half-lives, rows). An uncorrected event after `now` counts in full.

        A row past the end gets the last row's counts.
        """
        self._flush()
        counts = self._all.at(rows, now)
        if (ahead := self._all.times.take(rows, mode="clip") > now + SKEW).any():
            counts[:, ahead] = self._from_journal(rows[ahead], now)
        return counts

    def _from_journal(self, rows: Rows, now: Seconds) -> Floats:
        events = self._journal[: self._length]
        wanted = np.isin(events["row"], rows, kind="table")
        kept = self._all.decay(now - corrected(events["at"], now)[wanted])
        events = events[wanted]
        sums = [
            np.bincount(events["row"], each, self.room)[rows] for each in kept * events["amount"]
        ]
        return self._before_journal.at(rows, now) + np.array(sums, np.float32)

    def _advance(self, count: int) -> None:
        self._length += count
        if self._length < JOURNAL:
            return
        events, cut = self._journal[: self._length], self._length - JOURNAL // 2
        present = float(np.quantile(events["at"][cut:], 0.9))
        events["at"][:cut] = corrected(events["at"], present)[:cut]
        self._before_journal.add_each(events[:cut])
        self._journal, self._length = events[cut:].copy(), self._length - cut
        self._all = deepcopy(self._before_journal)
        self._all.add_each(self._journal)

    def make_room(self, rows: int) -> None:
        self._all.make_room(rows)
        self._before_journal.make_room(rows)

    def keep(self, kept: Rows) -> None:
        self._flush()
        moved = np.full(self.room, -1)
        moved[kept] = np.arange(len(kept))
        events = self._journal[: self._length]
        events["row"] = moved[events["row"]]
        self._journal = events[events["row"] >= 0]
        self._length = len(self._journal)
        self._all.keep(kept)
        self._before_journal.keep(kept)

    def state(self, size: int) -> State:
        self._flush()
        events = self._journal[: self._length]
        return {
            "all": self._all.state(size),
            "before_journal": self._before_journal.state(size),
            "journal": {name: events[name].copy() for name in _FIELDS},
        }

    def load(self, state: State) -> None:
        self._all.load(state["all"])
        self._before_journal.load(state["before_journal"])
        self._length = len(state["journal"]["row"])
        self._journal = np.zeros(self._length, _EVENT)
        for name, column in state["journal"].items():
            self._journal[name] = column


class _Sums:
    """One sum for each row and half-life, as of the row's latest event.

    They are doubles and are read as floats, so that the order of adding up changes no count.
    """

    def __init__(self, half_lives: Sequence[Seconds]) -> None:
        self._rates = -math.log(2) / np.array(half_lives, np.float64)
        self._counts = np.zeros((0, len(half_lives)))
        self.times = np.zeros(0)

    def add(self, row: int, at: Seconds, amount: float) -> None:
        counts, elapsed = self._counts[row], at - self.times.item(row)
        if elapsed > 0:
            counts *= np.exp(self._rates * elapsed)
            counts += amount
            self.times[row] = at
        else:
            counts += amount * np.exp(self._rates * -elapsed)

    def add_each(self, events: NDArray[np.void]) -> None:
        if len(events) <= _FEW:
            for row, at, amount in events.tolist():
                self.add(row, at, amount)
            return
        # Copies, since NumPy is several times as fast on contiguous arrays.
        rows, times, amounts = (events[name].copy() for name in _FIELDS)
        before = self.times.take(rows)
        np.maximum.at(self.times, rows, times)
        latest = self.times.take(rows)
        kept = self._exact_decay(latest - before) if before.any() else None
        for place, added in enumerate(amounts * self._exact_decay(latest - times)):
            counts = self._counts[:, place]
            if kept is not None:
                counts[rows] *= kept[place]
            np.add.at(counts, rows, added)

    def _exact_decay(self, ages: Doubles) -> Doubles:
        return np.asarray(np.exp(np.maximum(self._rates[:, None] * ages, 10 * _LEAST_EXPONENT)))

    def at(self, rows: Rows, now: Seconds) -> Floats:
        counts = self.decay(now - self.times.take(rows, mode="clip"))
        sums = self._counts.take(rows, axis=0, mode="clip").T.astype(np.float32, order="C")
        # Taking an event back may leave a rounding error, of either sign.
        counts *= np.abs(sums) * (sums >= _LEAST_SUM)
        return counts

    def decay(self, ages: Doubles) -> Floats:
        """(half-lives, ages): what is left of one event."""
        rates = self._rates.astype(np.float32)
        exponents = rates[:, None] * np.maximum(ages, 0).astype(np.float32)
        np.maximum(exponents, _LEAST_EXPONENT, out=exponents)
        return np.asarray(np.exp(exponents, out=exponents))

    def make_room(self, rows: int) -> None:
        self._counts, self.times = with_room(self._counts, rows), with_room(self.times, rows)

    def keep(self, kept: Rows) -> None:
        compact(self._counts, kept)
        compact(self.times, kept)

    def state(self, size: int) -> State:
        return {"counts": self._counts[:size].copy(), "times": self.times[:size].copy()}

    def load(self, state: State) -> None:
        self._counts, self.times = state["counts"].copy(), state["times"].copy()
