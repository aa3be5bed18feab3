"""JSON documents and JSON Lines, within the limit on nesting."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mynews.errors import InputError, LimitError
from mynews.limits import FILE_BYTES, MEGABYTE, NESTING
from mynews.sources.strings import storable, utf8

_GAP = re.compile(r"[\s,\ufeff]*")
# Python and pandas write a missing value as NaN, and not every writer escapes line breaks.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_TOO_DEEP = f"its values are nested deeper than the limit of {NESTING}"
_PART_CHARACTERS = MEGABYTE


class _CutShortError(InputError):
    """The text ends before the value does."""


def load_json(data: bytes) -> object:
    text = utf8(data)
    value, end = _decode(text, _skip(text, 0))
    if _skip(text, end) < len(text):
        raise InputError(f"line {_line(text, _skip(text, end))}: text follows the end of the JSON")
    return value


def json_rows(text: str) -> Iterator[tuple[int, object]]:
    """Each value of JSON Lines, or each member of an array, with the line where it starts."""
    return streamed_json_rows([text])


def streamed_json_rows(parts: Iterable[str]) -> Iterator[tuple[int, object]]:
    """`json_rows` for a text that comes in parts, each of whole lines."""
    rest, text, first_line = iter(parts), "", 1
    position, line, counted, in_array = 0, 1, 0, False
    while True:
        position = _skip(text, position)
        line, counted = line + text.count("\n", counted, position), position
        if text.startswith("]" if in_array else "[", position):
            position, in_array = position + 1, not in_array
            continue
        try:
            value, position = _decode(text, position, first_line)
        except _CutShortError:
            if len(text) - position > FILE_BYTES:
                size = f"{FILE_BYTES // MEGABYTE} MB"
                raise LimitError(f"line {line}: a value is over the limit of {size}") from None
            # Doubling keeps the time linear for a value that spans many parts.
            if more := _joined(rest, max(len(text) - position, _PART_CHARACTERS)):
                text, first_line, position, counted = text[position:] + more, line, 0, 0
                continue
            if position < len(text):
                raise
            break
        yield line, value
    if in_array:
        raise InputError(f"line {line}: the file ends before its array does")


def check_nesting(value: object) -> None:
    level: list[Any] = [value]
    for _ in range(NESTING):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [inner for outer in members for inner in outer if isinstance(inner, dict | list)]
        if not level:
            return
    raise LimitError(_TOO_DEEP)


def value_at(value: object, *path: str) -> object:
    """The value at a path of keys, or None. Other programs' JSON may have any shape."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, *path: str) -> str:
    found = value_at(value, *path)
    return storable(str(found)).strip() if type(found) in (str, int, float) else ""


def list_at(value: object, *path: str) -> list[Any]:
    found = value_at(value, *path)
    return found if isinstance(found, list) else []


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _joined(parts: Iterator[str], characters: int) -> str:
    """The next parts, until they are this long together."""
    taken = []
    for part in parts:
        taken.append(part)
        if (characters := characters - len(part)) <= 0:
            break
    return "".join(taken)


def _line(text: str, position: int, first_line: int = 1) -> int:
    return text.count("\n", 0, position) + first_line


def _decode(text: str, start: int, first_line: int = 1) -> tuple[object, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
        if text.count("[", start, end) + text.count("{", start, end) > NESTING:
            check_nesting([] if isinstance(value, str) else value)
    except json.JSONDecodeError as error:
        first, last = _line(text, start, first_line), _line(text, error.pos, first_line)
        is_cut_short = error.pos == len(text) or error.msg.startswith("Unterminated")
        within = f", in the value that starts on line {first}" if first < last else ""
        raise (_CutShortError if is_cut_short else InputError)(
            f"line {last}: not valid JSON at column {error.colno}{within}"
            f" ({error.msg.removesuffix(' at')})"
        ) from None
    except ValueError:
        raise LimitError(
            f"line {_line(text, start, first_line)}: a number has too many digits"
        ) from None
    except (RecursionError, LimitError):
        raise LimitError(f"line {_line(text, start, first_line)}: {_TOO_DEEP}") from None
    return value, end
