"""Conditions on an article's `extra`, which `where` and `where_not` take."""

import json
import re
from collections.abc import Hashable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from mynews import limits
from mynews.errors import InputError, LimitError

_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?", re.ASCII)


class Condition(NamedTuple):
    key: str
    value: str

    @property
    def matches(self) -> list[Hashable]:
        """The `values_of` that meet it.

        >>> Condition("tier", "2.0").matches
        ['2.0', 2.0]
        """
        return [self.value, *([json.loads(self.value)] if _NUMBER.fullmatch(self.value) else [])]


def values_of(value: object) -> set[Hashable]:
    """What a value in `extra` can be matched by. Booleans become text, as Python has True == 1.

    >>> values_of([True, {"a": 1}])
    {'true'}
    """
    members = value if isinstance(value, list) else [value]
    return {
        ("true" if member else "false") if isinstance(member, bool) else member
        for member in members
        if isinstance(member, str | int | float)
    }


def parse_conditions(given: object) -> tuple[Condition, ...]:
    """From "KEY:VALUE", a list of those, or a mapping of keys to a value or a list of values.

    >>> parse_conditions({"free": True}) == parse_conditions("free:true")
    True
    """
    if isinstance(given, Mapping):
        pairs = ((key, value) for key, values in given.items() for value in _some(key, values))
        given = (Condition(str(key), _text(value)) for key, value in pairs)
    found = list(map(_parsed, _listed(given)))
    if len(found) > limits.CONDITIONS or len({each.key for each in found}) > limits.CONDITION_KEYS:
        raise LimitError(
            f"The limit is {limits.CONDITIONS} conditions, on {limits.CONDITION_KEYS} keys."
        )
    if any(len(part) > limits.NAME_CHARACTERS for each in found for part in each):
        raise LimitError(
            f"A condition's key or value is over the limit of {limits.NAME_CHARACTERS} characters."
        )
    return tuple(found)


def _listed(given: object) -> list[object]:
    """No more of them than it takes to be past the limit."""
    if isinstance(given, str | Mapping | Condition) or not isinstance(given, Iterable):
        return [given]
    return list(islice(given, limits.CONDITIONS + 1))


def _some(key: object, values: object) -> list[object]:
    """An empty list would otherwise drop the condition, and let every article through."""
    if not (listed := _listed(values)):
        raise InputError(f"The condition on {key!r:.60} has no value.")
    return listed


def _parsed(given: object) -> Condition:
    if isinstance(given, Condition):
        return given
    key, colon, value = given.partition(":") if isinstance(given, str) else ("", "", "")
    if not (key and colon):
        raise InputError(f"A condition is KEY:VALUE, such as paywall:true, not {given!r:.60}.")
    return Condition(key, value)


def _text(value: object) -> str:
    if not isinstance(value, str | int | float):
        raise InputError(f"A condition's value is text, a number or a boolean, not {value!r:.60}.")
    return value if isinstance(value, str) else json.dumps(value)
