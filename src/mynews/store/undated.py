"""Estimated times for a feed's items that have no date. They rank by these, and show no date."""

import re
from calendar import monthrange
from datetime import UTC, datetime

from mynews.domain.times import DAY, HOUR, Seconds

BACKLOG_STEP: Seconds = 6 * HOUR
"""Feeds list their newest first, so each item of a backlog is taken to be this much older."""

_YEAR, _MONTH, _DAY = r"(199\d|20\d\d)", r"(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_DATES = (
    re.compile(rf"(?<=[/_-]){_YEAR}[/-]{_MONTH}[/-]{_DAY}(?=[/_.-]|$)"),
    re.compile(rf"(?<=/){_YEAR}{_MONTH}{_DAY}(?=[/_-])"),
    re.compile(rf"(?<=/){_YEAR}/{_MONTH}(?=/)()"),
)


def estimated_time(url: str, now: Seconds, place_in_backlog: int | None) -> Seconds:
    """The latest that its link allows, or else its arrival, less an allowance for a backlog.

    A backlog is what a feed lists when it is first read, which may be of any age.
    """
    start, end = _period_in(url) or (float("inf"), now)
    if start <= now + DAY:  # the publisher's day may be ahead of ours
        return min(end, now)
    return now if place_in_backlog is None else now - BACKLOG_STEP * (place_in_backlog + 1)


def _period_in(url: str) -> tuple[Seconds, Seconds] | None:
    """The start and end of the day or month that a link's path names."""
    path = url.partition("?")[0]
    if not (found := next(filter(None, (pattern.search(path) for pattern in _DATES)), None)):
        return None
    year, month = int(found[1]), int(found[2])
    start, days = datetime(year, month, 1, tzinfo=UTC).timestamp(), monthrange(year, month)[1]
    if not found[3]:
        return start, start + days * DAY
    day = int(found[3])
    return (start + (day - 1) * DAY, start + day * DAY) if day <= days else None
