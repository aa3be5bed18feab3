"""Between aware datetimes, which callers use, and the seconds that are stored and computed on."""

from datetime import UTC, datetime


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
