"""The parts of a table with a row for each article."""

from collections.abc import Callable, Hashable, Iterable
from itertools import repeat
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]

Scalar = TypeVar("Scalar", bound=np.generic)
Value = TypeVar("Value", bound=Hashable)


def with_room(column: NDArray[Scalar], rows: int) -> NDArray[Scalar]:
    """The column itself if it is long enough, or else a longer copy that ends in zeros."""
    if rows <= len(column):
        return column
    longer = np.zeros_like(column, shape=(rows + rows // 4 + 64, *column.shape[1:]))
    longer[: len(column)] = column
    return longer


def compact(column: NDArray[Any], kept: Rows) -> None:
    """Move the kept rows to the front, and clear the rest."""
    column[: len(kept)] = column[kept]
    column[len(kept) :] = 0


class Labels(Generic[Value]):
    """A column of repeated values, held as small numbers so that it can be counted and compared.

    The numbers depend on what has passed through the column, so no result may depend on them.
    """

    def __init__(self) -> None:
        self.codes = np.zeros(0, np.intp)
        self.values: list[Value] = []
        self._code_of: dict[Value, int] = {}

    def __setitem__(self, row: int, value: Value) -> None:
        code = self._code_of.setdefault(value, len(self.values))
        if code == len(self.values):
            self.values.append(value)
        self.codes[row] = code

    def __getitem__(self, row: int) -> Value:
        return self.values[int(self.codes[row])]

    def codes_of(self, values: Iterable[Value]) -> Rows:
        """The number of each value, or -1 if it has none."""
        return np.fromiter(map(self._code_of.get, values, repeat(-1)), np.intp)

    def where(self, test: Callable[[Value], bool], size: int) -> Mask:
        """Which of the first `size` rows pass a test, which is put once to each value."""
        return np.fromiter(map(test, self.values), np.bool_, len(self.values))[self.codes[:size]]

    def sharing(self, rows: Rows, size: int) -> Mask:
        """Which of the first `size` rows have the same value as one of these."""
        shared = np.zeros(len(self.values), np.bool_)
        shared[self.codes[rows]] = True
        return shared[self.codes[:size]]

    def make_room(self, rows: int) -> None:
        self.codes = with_room(self.codes, rows)

    def keep(self, kept: Rows) -> None:
        used, self.codes[: len(kept)] = np.unique(self.codes[kept], return_inverse=True)
        self.values = [self.values[code] for code in used.tolist()]
        self._code_of = {value: code for code, value in enumerate(self.values)}
