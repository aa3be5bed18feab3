"""Unread posts from quiet and "never miss" feeds, listed under the edition as "Waiting for you"."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from mynews.domain.articles import Article
from mynews.domain.times import Seconds, now
from mynews.service import articles
from mynews.service.install import Install
from mynews.service.learning.backlog import Backlog
from mynews.service.reading import following
from mynews.store import listings, subscriptions

MOST_PER_FEED = 10
MOST_POSTS = 50
"""The newest are shown. Older ones appear as those are read or dismissed."""
_REACHES = (1, 4, 16)
"""While posts turn out to be hidden, each round checks this many times the limits."""


def posts(
    install: Install, user: str, exclude: Collection[str] = (), at: datetime | None = None
) -> list[Article]:
    """Newest first. A post is new if it came after the reader subscribed, whatever its date."""
    with install.database.read() as db:
        watched = subscriptions.quiet_or_never_miss(db, user)
    backlog = install.backlogs.of(user, frozenset(feed for feed, *_ in watched))
    rows = backlog.compress(_is_new(backlog, watched))[::-1]
    numbers = _allowed(install, user, rows, at or now())
    with install.database.read() as db:
        found = listings.by_number(db, user, numbers)
    return [post.article for post in found if post.article.id not in exclude]


def _allowed(install: Install, user: str, rows: Backlog, at: datetime) -> list[int]:
    """The newest that are not ruled out. Hidden posts stay unread, so take up no place."""
    checked, hidden, chosen = set[int](), set[int](), _newest(rows, ())
    for reach in _REACHES:
        if checked.issuperset(chosen):
            break
        unchecked = set(_newest(rows, hidden, reach)) - checked
        with install.database.read() as db:
            ids = listings.ids_of(db, user, unchecked)
        excluded = articles.ruled_out(install, user, list(ids.values()), at)
        excluded |= following.had_enough_of(install, user, list(ids.values()))
        checked |= unchecked
        hidden.update(number for number, id in ids.items() if id in excluded)
        chosen = _newest(rows, hidden)
    return [number for number in chosen if number in checked]


def _newest(rows: Backlog, hidden: Collection[int], reach: int = 1) -> list[int]:
    """The first rows' article numbers, up to `reach` times the limits."""
    taken, numbers = Counter[int](), dict[int, None]()
    # Converting lazily spares the thousands of rows that are never reached.
    for feed, number in zip(map(int, rows["feed"]), map(int, rows["number"]), strict=True):
        if number not in hidden:
            taken[feed] += 1
            if taken[feed] <= reach * MOST_PER_FEED:
                numbers[number] = None
            if len(numbers) == reach * MOST_POSTS:
                break
    return list(numbers)


def _is_new(
    backlog: Backlog, watched: Sequence[tuple[int, Seconds, Seconds | None]]
) -> NDArray[np.bool_]:
    feeds, dated, arrived = backlog["feed"], backlog["time"], backlog["arrived"]
    since, started = np.full((2, feeds.max(initial=0) + 1), np.inf)
    for feed, subscribed, first_poll in watched:
        if feed < len(since):
            since[feed], started[feed] = subscribed, first_poll or subscribed
    since, started = since[feeds], started[feeds]
    # The first poll returns old posts too, and undated ones get the time of that poll.
    is_new = (arrived > started) | ((since < dated) & (dated < arrived))
    return np.where(arrived > since, is_new, False)
