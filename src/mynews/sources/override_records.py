"""Validating an editor's override, in the same way for the HTTP API, commands and Python."""

from datetime import datetime

from mynews import limits
from mynews.domain.overrides import DEFAULT_FACTOR, Override, OverrideAction
from mynews.errors import InputError
from mynews.sources.names import refuse_unknown
from mynews.sources.records import Record, required_name
from mynews.sources.strings import quoted
from mynews.sources.times import parse_time

_FIELDS = {
    OverrideAction.PIN: ("until", "position"),
    OverrideAction.BOOST: ("until", "factor"),
    OverrideAction.HIDE: ("until",),
    OverrideAction.EXPIRE: ("until",),
}


def override_from(record: Record, now: datetime) -> Override:
    """The override, or an InputError that names the field. Null means not given."""
    given = {name: value for name, value in record.items() if value is not None}
    article, action = required_name(given, "article"), required_name(given, "action")
    if action not in _FIELDS:
        raise InputError(f"action must be one of {', '.join(_FIELDS)}, not {quoted(action)}")
    action = OverrideAction(action)
    refuse_unknown(given, ("article", "action", *_FIELDS[action]), f"field of '{action}'")
    until = _until(given["until"]) if "until" in given else None
    position = _position(given.get("position", 0)) if action == OverrideAction.PIN else None
    is_boost = action == OverrideAction.BOOST
    factor = _factor(given.get("factor", DEFAULT_FACTOR)) if is_boost else None
    return Override(article, action, now, until, position, factor)


def action_from(text: str) -> OverrideAction:
    """Any action that can be listed or withdrawn."""
    if text not in list(OverrideAction):
        raise InputError(f"action must be one of {', '.join(OverrideAction)}, not {quoted(text)}")
    return OverrideAction(text)


def _until(value: object) -> datetime:
    try:
        return parse_time(str(value))
    except InputError as error:
        raise InputError(f"until: {error}") from None


def _position(value: object) -> int:
    if type(value) is int and 0 <= value < limits.BATCH:
        return value
    raise InputError(
        f"position must be a whole number from 0 to {limits.BATCH - 1}, not {quoted(value)}"
    )


def _factor(value: object) -> float:
    if isinstance(value, int | float) and 1 < value <= limits.BOOST_FACTOR:
        return float(value)
    raise InputError(
        f"factor must be above 1 and at most {limits.BOOST_FACTOR:,}, not {quoted(value)}"
    )
