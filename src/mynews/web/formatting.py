"""Jinja filters and helpers that format times, counts and URLs."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from hashlib import blake2s
from itertools import groupby
from urllib.parse import quote_plus

from mynews.domain.articles import Item
from mynews.domain.categories import category_name
from mynews.domain.times import moment

_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


def link(path: str, **query: object) -> str:
    """An address on this site, without the parameters that are empty.

    >>> link("/latest", folder="News/Arts & books", feed=0)
    '/latest?folder=News%2FArts+%26+books'
    """
    given = "&".join(f"{name}={quote_plus(str(value))}" for name, value in query.items() if value)
    return f"{path}?{given}" if given else path


def anchor(id: str) -> str:
    """A valid HTML id, derived from any id."""
    return f"n{blake2s(id.encode(), digest_size=6).hexdigest()}"


def sections(items: Iterable[Item]) -> list[tuple[str, list[Item]]]:
    """Each section's heading and stories, in reading order. Jinja's `groupby` would sort them."""
    return [(name, list(group)) for name, group in groupby(items, lambda item: item.section)]


def count(number: int, one: str, many: str = "") -> str:
    """
    >>> count(1, "feed"), count(1200, "feed"), count(0, "story", "stories")
    ('1 feed', '1,200 feeds', '0 stories')
    """
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def blank_if_zero(number: int) -> str:
    """
    >>> blank_if_zero(1804), blank_if_zero(0)
    ('1,804', '')
    """
    return f"{number:,}" if number else ""


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def duration(length: timedelta) -> str:
    """
    >>> [duration(timedelta(minutes=minutes)) for minutes in (0, 59, 90, 3000)]
    ['1 min', '59 min', '1 hour', '2 days']
    """
    if length < _HOUR:
        return f"{max(length // _MINUTE, 1)} min"
    return count(length // _HOUR, "hour") if length < _DAY else count(length // _DAY, "day")


def age(time: datetime, now: datetime) -> str:
    """How long ago, or the date if that was a week or more ago."""
    if now - time >= 7 * _DAY:
        return _date(_local(time, now), now, "%b")
    return "just now" if now - time < _MINUTE else f"{duration(now - time)} ago"


def day(time: datetime, now: datetime) -> str:
    """The day in the time zone of `now`, such as "Monday 1 June"."""
    local = _local(time, now)
    return f"{local:%A} {_date(local, now, '%B')}"


def time_of_day(time: datetime, now: datetime) -> str:
    return f"{_local(time, now):%H:%M}"


def _date(local: datetime, now: datetime, month: str) -> str:
    return f"{local.day} {local:{month}}" + (f" {local.year}" if local.year != now.year else "")


def _local(time: datetime, now: datetime) -> datetime:
    try:
        return time.astimezone(now.tzinfo)
    except OverflowError:  # feeds do give the year 1, or 9999
        return time


FILTERS: dict[str, Callable[..., object]] = {
    function.__name__: function
    for function in (
        age,
        anchor,
        upper_first,
        time_of_day,
        count,
        day,
        blank_if_zero,
        moment,
        duration,
        sections,
    )
} | {"topic": category_name}
