"""Between aware datetimes, which callers use, and the seconds that are stored and computed on."""

from datetime import UTC, datetime

Seconds = float
"""A time, as seconds since 1970 in UTC, or a span of time."""

HOUR: Seconds = 3600.0
DAY: Seconds = 24 * HOUR
SKEW: Seconds = 600.0
"""Working clocks, and the start and end of one job, differ by less than this."""


def now() -> datetime:
    return datetime.now(UTC)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def iso(time: datetime) -> str:
    """ISO 8601 in UTC.

    >>> iso(moment(86400))
    '1970-01-02T00:00:00Z'
    """
    return time.astimezone(UTC).isoformat().replace("+00:00", "Z")
