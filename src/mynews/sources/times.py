"""Parsing dates and times in many formats. A time without a zone is in UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from enum import Enum
from functools import lru_cache
from zoneinfo import ZoneInfo

from mynews.errors import InputError
from mynews.sources.strings import quoted

_NUMBER = re.compile(r"(\d+)(?:\.\d+)?", re.ASCII)
_YEAR_LAST = re.compile(r"(?<![\w:/.-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_RFC_822 = re.compile(
    r"(?:[^\W\d]+\.?,? )?(\d\d?)\.? ([^\W\d]+)\.? (\d{4}),? (\d\d?):(\d\d)(?::(\d\d))?"
    r" ?([+-]\d\d:?\d\d|[A-Z]{1,4}(?<![AP]M))?"
)
# In a query string a bare + arrives as a space, and dateutil would take the zone for the time.
_LOST_PLUS = re.compile(r"(T\d\d:\d\d(?::[\d.]+)?) (?=\d\d:?\d\d$)")
_LAST_WORD = re.compile(r"(.*\d:\d\d(?: ?[AaPp][Mm])?) \(?(?![AaPp][Mm]$)([A-Za-z][\w/+-]*)\)?")
_LONGEST = 80
_LAST = datetime.max.replace(microsecond=0, tzinfo=UTC)
"""Programs write "never" as the very last instant, which as float seconds rounds to year 10000."""
_DEFAULTS = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)

# Hours ahead of UTC. CST is RFC 822's, and BST is British. IST and AST name several zones.
# fmt: off
ZONES = {
    "UT": 0, "UTC": 0, "GMT": 0, "Z": 0,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10, "BRT": -3, "ART": -3,
    "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2,
    "EET": 2, "EEST": 3, "MSK": 3, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3,
    "PKT": 5, "ICT": 7, "WIB": 7, "SGT": 8, "HKT": 8, "PHT": 8, "JST": 9, "KST": 9,
    "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "MET": 1, "MEST": 2, "MSD": 4, "TRT": 3, "IRST": 3.5, "IDT": 3, "NPT": 5.75, "MYT": 8,
    "WITA": 8, "WIT": 9, "NDT": -2.5, "NST": -3.5, "ADT": -3, "HDT": -9, "BRST": -2, "CLT": -4,
    "CLST": -3, "COT": -5, "PET": -5, "VET": -4, "UYT": -3,
}
# In a feed, a date that may be hours out is better than none. These are the likeliest meanings.
_LIKELY_ZONES = {
    "IST": "+0530", "AST": "-0400", "GST": "+0400", "ET": "-0500", "CT": "-0600", "MT": "-0700",
    "PT": "-0800",
}
# fmt: on

# Some publishers write RFC 822 dates in their own locale.
_MONTH_NAMES = (
    "january janvier januar enero gennaio janeiro januari",
    "february février februar febrero febbraio fevereiro februari",
    "march mars märz mrz marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre dezember diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"  # juin or juillet
}

Time = datetime | date | str
"""The types that the Python API accepts as a time."""


class DateOrder(Enum):
    DAY_FIRST = "day first"
    MONTH_FIRST = "month first"


def parse_time(text: str, order: DateOrder | None = None) -> datetime:
    """The moment that the text names, in UTC. `order` settles a date like 03/04/2026.

    >>> parse_time("Tue, 21 Apr 2020 09:30:00 BST").isoformat()
    '2020-04-21T08:30:00+00:00'
    """
    text = " ".join(text.split())
    try:
        if len(text) > _LONGEST:
            raise ValueError(text)
        return min(_in_utc(_moment(text, order)), _LAST)
    except (ValueError, ArithmeticError):
        raise InputError(
            f"{quoted(text)} is not a clear date; write it like 2026-04-03T09:30:00Z"
        ) from None


def utc_time(time: Time) -> datetime:
    """A time given in Python, read by the same rule as one in a command or a file.

    >>> utc_time(date(2026, 3, 4)) == utc_time("2026-03-04T01:00+01:00")
    True
    """
    return parse_time(str(time))


def time_or_none(text: str) -> datetime | None:
    """The time, or None. In feeds and exports, a bad date must not cause the article to be lost."""
    try:
        moment = parse_time(text)
    except InputError:
        return _in_unclear_zone(" ".join(text.split())[:_LONGEST])
    # Year 1 and the Unix epoch are how programs write "no date".
    return moment if moment.year > 1 and abs(moment.timestamp()) > 86_400 else None


def has_year_last(text: str) -> bool:
    """Whether the date is written in a form for which the order of day and month matters."""
    return _YEAR_LAST.search(text[:_LONGEST]) is not None


def date_order(column: Iterable[str]) -> DateOrder | None:
    """The order of day and month, if the dates of one column show it and agree."""
    matches = (_YEAR_LAST.search(text[:_LONGEST]) for text in column)
    orders = {_evident_order(int(match[1]), int(match[3])) for match in matches if match}
    orders.discard(None)
    return orders.pop() if len(orders) == 1 else None


def month_number(name: str) -> int | None:
    """The month of a full or shortened name, in English or a Western European language.

    >>> month_number("Sept"), month_number("déc")
    (9, 12)
    """
    return _MONTHS.get(name.lower())


def _in_unclear_zone(text: str) -> datetime | None:
    """The time, if only its zone was the trouble. RFC 5322 takes an unknown zone for UTC."""
    found = _LAST_WORD.fullmatch(text)
    if not found:
        return None
    clock, name = found[1], found[2].upper()
    zone: tzinfo
    try:
        zone = ZoneInfo(found[2]) if "/" in name else _zone(_LIKELY_ZONES.get(name, name))
    except (InputError, LookupError, ValueError, OSError):
        zone = UTC
    with suppress(OverflowError):
        return (moment := time_or_none(clock)) and _in_utc(moment.replace(tzinfo=zone))
    return None


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _moment(text: str, order: DateOrder | None) -> datetime:
    if number := _NUMBER.fullmatch(text):
        return _from_number(text, digits=number[1])
    if (match := _RFC_822.fullmatch(text)) and (month := month_number(match[2])):
        day, _, year, hour, minute, second, zone = match.groups("0")
        clock = int(hour), int(minute), min(int(second), 59)
        return datetime(int(year), month, int(day), *clock, tzinfo=_zone(zone))
    try:
        return datetime.fromisoformat(_LOST_PLUS.sub(r"\1+", text) if " " in text else text)
    except ValueError:
        pass
    return _from_free_text(_YEAR_LAST.sub(lambda found: _year_first(found, order), text))


def _from_number(text: str, digits: str) -> datetime:
    """20260403, 20260403093000, or Unix time in seconds down to nanoseconds."""
    if len(text) in (8, 12, 14) and text == digits and text.startswith(("19", "20")):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
    if len(digits) == 5:
        raise InputError(f"{text} looks like a spreadsheet's day count; format the cell as a date")
    if len(digits) not in (9, 10, 12, 13, 15, 16, 18, 19):
        raise ValueError(text)
    return datetime.fromtimestamp(float(text) / 1000 ** ((len(digits) - 9) // 3), UTC)


def _evident_order(first: int, second: int) -> DateOrder | None:
    if first > 12 >= second:
        return DateOrder.DAY_FIRST
    return DateOrder.MONTH_FIRST if second > 12 >= first else None


def _year_first(found: re.Match[str], order: DateOrder | None) -> str:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    if len(found[4]) == 2:
        if found[2] == "-":
            raise InputError(f"{quoted(found.string)} has no clear year; write it in four digits")
        year += 2000 if year < 69 else 1900  # the POSIX rule
    order = _evident_order(first, second) or order
    if order is None and first != second and max(first, second) <= 12:
        raise InputError(
            f"{quoted(found.string)} is ambiguous: write {year}-{second:02}-{first:02} if the day"
            f" comes first, or {year}-{first:02}-{second:02} if the month does"
        )
    day, month = (first, second) if order is DateOrder.DAY_FIRST else (second, first)
    return f"{year:04}-{month:02}-{day:02}"


def _from_free_text(text: str) -> datetime:
    from dateutil import parser

    text = re.sub(r"(?<=\d)[年月]", "-", text).replace("日", " ")
    # dateutil reads GMT+3 as POSIX does, three hours behind. People mean ahead.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)| \([^()]*\)$", "", text)
    text = re.sub(r"^(\d{4})\.(\d\d?)\.", r"\1-\2-", text)
    # dateutil also fills in missing parts and guesses the order of day and month. So parse twice,
    # with different defaults and orders, and require the same result.
    year_first = re.search(r"\d{4}[/ -]\d\d?[/ -]\d|\d{8}", text) is not None
    one = parser.parse(text, default=_DEFAULTS[0], tzinfos=_named_zone)
    other = parser.parse(text, default=_DEFAULTS[1], tzinfos=_named_zone, dayfirst=not year_first)
    if one != other:
        raise ValueError(text)
    return one


def _named_zone(name: str | None, offset: int | None) -> timezone:
    return _zone(name or "0") if offset is None else timezone(timedelta(seconds=offset))


@lru_cache
def _zone(name: str) -> timezone:
    if name in ZONES:
        return timezone(timedelta(hours=ZONES[name]))
    if name.isalpha():
        raise InputError(f"the time zone {name} is unknown or ambiguous; write it like +05:30")
    hours, minutes = divmod(abs(int(name.replace(":", ""))), 100)
    return timezone(timedelta(hours=hours, minutes=minutes) * (-1 if name[0] == "-" else 1))
