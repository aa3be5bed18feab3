"""An inverted index of the live articles' `extra`, for the keys that requests filter by."""

from array import array
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from mynews.domain.conditions import Condition, values_of
from mynews.engine.documents import Document, Mask

_MOST_KEYS = 64

RowsByValue = dict[Hashable, "array[int]"]


class ExtraIndex:
    """A key is indexed when it is first asked for, and from then on kept up to date."""

    def __init__(self) -> None:
        self._keys: dict[str, RowsByValue] = {}
        """The least recently used first."""

    def matching(
        self, conditions: Iterable[Condition], documents: Sequence[Document], live: int
    ) -> Mask:
        """The rows that meet any condition. Those from `live` on are temporary, and not indexed."""
        found = np.zeros(len(documents), np.bool_)
        for condition in conditions:
            key, matches = condition.key, condition.matches
            indexed = self._indexed(key, documents, live)
            temporary = _rows_by_value(key, documents, range(live, len(documents)))
            for rows in (each.get(value) for each in (indexed, temporary) for value in matches):
                if rows:
                    found[np.array(rows)] = True
        return found

    def update(self, row: int, old: Document | None, new: Document) -> None:
        for key, rows_by_value in self._keys.items():
            before, after = _values(old, key), _values(new, key)
            for value in before - after:
                rows_by_value[value].remove(row)
                if not rows_by_value[value]:
                    del rows_by_value[value]
            for value in after - before:
                rows_by_value.setdefault(value, array("q")).append(row)

    def clear(self) -> None:
        self._keys.clear()

    def _indexed(self, key: str, documents: Sequence[Document], live: int) -> RowsByValue:
        if (indexed := self._keys.pop(key, None)) is None:
            indexed = _rows_by_value(key, documents, range(live))
        self._keys[key] = indexed
        if len(self._keys) > _MOST_KEYS:
            del self._keys[next(iter(self._keys))]
        return indexed


def _rows_by_value(key: str, documents: Sequence[Document], rows: range) -> RowsByValue:
    found: RowsByValue = {}
    for row in rows:
        for value in _values(documents[row], key):
            found.setdefault(value, array("q")).append(row)
    return found


def _values(document: Document | None, key: str) -> set[Hashable]:
    extra = document and document.extra
    return values_of(extra[key]) if extra and key in extra else set()
