"""Unread posts from quiet and "never miss" feeds, listed under the edition as "Waiting for you"."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from mynews.domain.articles import Article
from mynews.domain.times import Seconds
from mynews.service.install import Install
from mynews.service.learning.backlog import Backlog
from mynews.store import listings, subscriptions

MOST_PER_FEED = 10
MOST_POSTS = 50
"""The newest are shown. Older ones appear as those are read or dismissed."""


def posts(install: Install, user: str, exclude: Collection[str] = ()) -> list[Article]:
    """Newest first. A post is new if it came after the reader subscribed, whatever its date."""
    with install.database.read() as db:
        watched = subscriptions.quiet_or_never_miss(db, user)
    backlog = install.backlogs.of(user)
    backlog = backlog.compress(_is_new(backlog, watched))[::-1]
    taken, numbers = Counter[int](), dict[int, None]()
    for feed, number in backlog[["feed", "number"]].tolist():
        taken[feed] += 1
        if taken[feed] <= MOST_PER_FEED:
            numbers[number] = None
        if len(numbers) == MOST_POSTS:
            break
    with install.database.read() as db:
        found = listings.by_number(db, user, numbers)
    return [post.article for post in found if post.article.id not in exclude]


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
