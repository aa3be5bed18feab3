"""Growable columns, for tables with a row for each live article."""

from collections import ChainMap
from collections.abc import Callable, Hashable, Iterable, Iterator, MutableMapping, Sequence
from copy import copy
from itertools import chain, repeat
from typing import Any, Generic, Self, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Floats, Mask, Rows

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


class _Extended(Sequence[Value]):
    def __init__(self, base: list[Value]) -> None:
        self._base, self._own = base, list[Value]()
        self.append = self._own.append

    def __len__(self) -> int:
        return len(self._base) + len(self._own)

    def __getitem__(self, place: Any) -> Any:
        return self._base[place] if place < len(self._base) else self._own[place - len(self._base)]

    def __iter__(self) -> Iterator[Value]:
        return chain(self._base, self._own)


def fork_list(base: list[Value]) -> list[Value]:
    """A list to read and append to, which starts with another's items without copying them."""
    return cast(list[Value], _Extended(base))


class Categorical(Generic[Value]):
    """A column of repeated values, held as integer codes.

    The codes depend on the order of insertion, so no result may depend on them.
    """

    def __init__(self) -> None:
        self.codes = np.zeros(0, np.intp)
        self.values: list[Value] = []
        self._code_of: MutableMapping[Value, int] = {}

    def __setitem__(self, row: int, value: Value) -> None:
        code = self._code_of.setdefault(value, len(self.values))
        if code == len(self.values):
            self.values.append(value)
        self.codes[row] = code

    def codes_of(self, values: Iterable[Value]) -> Rows:
        """The code of each value, or -1 if it has none."""
        return np.fromiter(map(self._code_of.get, values, repeat(-1)), np.intp)

    def where(self, test: Callable[[Value], bool], size: int) -> Mask:
        """Which of the first `size` rows pass a test. It runs once for each distinct value."""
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

    def fork(self) -> Self:
        """A column to append to, which is valid until this one changes."""
        other = copy(self)
        other.codes, other.values = self.codes.copy(), fork_list(self.values)
        other._code_of = ChainMap({}, self._code_of)
        return other


class StoryIds(Categorical[str]):
    """A column of story ids, in which an id that was merged away finds its successor."""

    def __init__(self) -> None:
        super().__init__()
        self.successors: dict[str, str] = {}

    def note_change(self, old: str, new: str) -> None:
        if old != new:
            self.successors[old] = new
            self.successors.pop(new, None)  # so that there is never a cycle

    def codes_of(self, values: Iterable[str]) -> Rows:
        return super().codes_of(map(self._present, values) if self.successors else values)

    def keep(self, kept: Rows) -> None:
        super().keep(kept)
        self.successors = {
            old: new for old, new in self.successors.items() if self._present(new) in self._code_of
        }

    def _present(self, value: str) -> str:
        while value in self.successors and value not in self._code_of:
            value = self.successors[value]
        return value


class Vectors:
    """A column of vectors, zero until they are set. The first one set decides their length."""

    def __init__(self, shared: Floats | None = None) -> None:
        """`shared` are the first rows, which belong to another column and are only read."""
        self._shared = np.zeros((0, 0), np.float32) if shared is None else shared
        self._own: Floats = np.zeros((0, self._shared.shape[1]), np.float32)

    @property
    def dimensions(self) -> int:
        return int(self._own.shape[1])

    def __getitem__(self, rows: Rows) -> Floats:
        if not len(self._shared):
            return self._own[rows]
        vectors = self._shared.take(rows, axis=0, mode="clip")
        is_own = rows >= len(self._shared)
        vectors[is_own] = self._own[rows[is_own] - len(self._shared)]
        return vectors

    def __setitem__(self, row: int, vector: Floats | None) -> None:
        if vector is not None and not self.dimensions:
            self._own = np.zeros((len(self._own), len(vector)), np.float32)
        self._own[row - len(self._shared)] = 0 if vector is None else vector

    def dot(self, vectors: Floats, size: int) -> Floats:
        """(size, k): the products of the first `size` rows with (k, dimensions) vectors."""
        own = self._own[: size - len(self._shared)] @ vectors.T
        return np.concatenate([self._shared @ vectors.T, own]) if len(self._shared) else own

    def make_room(self, rows: int) -> None:
        self._own = with_room(self._own, rows - len(self._shared))

    def keep(self, kept: Rows) -> None:
        compact(self._own, kept)

    def fork(self, size: int) -> "Vectors":
        """A column that starts with the first `size` rows of this one, without copying them."""
        return Vectors(self._own[:size] if self.dimensions else None)


def among(codes: Rows, wanted: Rows) -> Mask:
    """`np.isin` for small codes from -1 up, at a fraction of its cost.

    >>> among(np.array([2, 0, 5]), np.array([-1, 2])).tolist()
    [True, False, False]
    """
    table = np.zeros(max(codes.max(initial=0), wanted.max(initial=0)) + 2, np.bool_)
    table[wanted] = True
    return table[codes]
