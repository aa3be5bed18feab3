"""When a feed is next polled."""

import random
from collections.abc import Sequence

from mynews.domain.feeds import Entry
from mynews.domain.times import DAY, HOUR, Seconds

FIRST_INTERVAL = HOUR
SHORTEST_INTERVAL = HOUR / 4
LONGEST_INTERVAL = 12 * HOUR
LONGEST_WAIT = DAY
"""The longest back-off, and the longest wait that a server or a feed may ask for."""
QUIET_GAP = 3 * DAY


def next_interval(interval: Seconds | None, had_news: bool) -> Seconds:
    """Adapt to the feed: twice as often after new items, and a third less often after none.

    >>> next_interval(HOUR, had_news=True) / HOUR, next_interval(HOUR, had_news=False) / HOUR
    (0.5, 1.5)
    """
    if interval is None:
        return FIRST_INTERVAL
    return min(max(interval * (0.5 if had_news else 1.5), SHORTEST_INTERVAL), LONGEST_INTERVAL)


def back_off(failures: int) -> Seconds:
    """Wait twice as long after each failure in a row, but never give up.

    >>> [back_off(failures) / HOUR for failures in (1, 2, 3, 1000)]
    [0.25, 0.5, 1.0, 24.0]
    """
    return min(SHORTEST_INTERVAL * 2.0 ** min(failures - 1, 16), LONGEST_WAIT)


def jittered(wait: Seconds) -> Seconds:
    """Up to a tenth longer, so that feeds added together are not always polled together."""
    return min(wait, LONGEST_WAIT) * random.uniform(1, 1.1)


def is_quiet(entries: Sequence[Entry], interval: Seconds | None) -> bool:
    """Whether a feed's latest posts are days apart. Without dates, go by its polling interval."""
    dates = sorted(e.article.published.timestamp() for e in entries if e.article.published)[-8:]
    if len(dates) < 2:
        return len(entries) < 2 or interval == LONGEST_INTERVAL
    return (dates[-1] - dates[0]) / (len(dates) - 1) >= QUIET_GAP
