"""Posts from quiet and "never miss" feeds, which wait beneath the edition until they are read."""

from collections.abc import Collection

import numpy as np

from mynews.domain.articles import Article
from mynews.service.install import Install
from mynews.store import listings, subscriptions

FROM_ONE_FEED = 10
IN_ALL = 50
"""The latest are shown, and the others take their turn as those are read or dismissed."""


def posts(install: Install, user: str, exclude: Collection[str] = ()) -> list[Article]:
    """Newest first. A post is new if it came after the reader subscribed, whatever its date."""
    with install.database.read() as db:
        watched = subscriptions.watched(db, user)
    backlog = install.backlogs.of(user)
    backlog = backlog[np.isin(backlog["feed"], [feed for feed, *_ in watched])]
    rows: list[int] = []
    for feed, since, started in watched:
        own = np.flatnonzero(backlog["feed"] == feed)
        arrived, dated = backlog["arrived"][own], backlog["time"][own]
        # The first poll brings the archive. Undated posts in it have the time of that poll.
        is_new = (arrived > (started or since)) | ((since < dated) & (dated < arrived))
        rows += own[is_new & (arrived > since)][-FROM_ONE_FEED:].tolist()
    numbers = dict.fromkeys(backlog["number"][sorted(rows, reverse=True)].tolist())
    with install.database.read() as db:
        found = listings.numbered(db, user, list(numbers)[:IN_ALL])
    return [post.article for post in found if post.article.id not in exclude]
