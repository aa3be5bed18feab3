"""When a reader's next edition is due."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from mynews.domain.preferences import Preferences


def next_due(preferences: Preferences, after: datetime) -> datetime | None:
    """The first of the reader's times that follows, by their own clock.

    >>> in_paris = Preferences(times=("07:00",), time_zone="Europe/Paris")
    >>> next_due(in_paris, datetime(2026, 3, 28, 6, tzinfo=UTC)).isoformat()  # the clocks change
    '2026-03-29T05:00:00+00:00'
    """
    zone = ZoneInfo(preferences.time_zone)
    today = after.astimezone(zone).date()
    moments = (
        datetime.combine(day, time.fromisoformat(hour), zone).astimezone(UTC)
        for day in (today, today + timedelta(days=1))
        for hour in preferences.times
    )
    return min((due for due in moments if due > after), default=None)
