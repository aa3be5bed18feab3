"""A household that lives through many days quickly, with the default settings and no encoder.

Both readers follow every feed, get an edition a day, open five of its stories and star one a week.
`TIDY` then marks all else as read, and `READER` leaves it unread.
"""

from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
import time_machine

from benchmarks import library
from benchmarks.library import READER, TIDY
from mynews.domain.articles import Article
from mynews.domain.events import EventType
from mynews.domain.feeds import Entry, FeedDocument, Outline
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.polls import Poll, store_poll
from mynews.service.people import accounts
from mynews.service.reading import editions, impressions, marking, preferences
from mynews.service.upkeep.retention import prune
from mynews.settings import Settings
from mynews.sources.fetch import Fetched
from mynews.store import feeds

FEEDS, POSTS_A_DAY, LISTED = 6, 10, 20
OPENED = 5


def live(settings: Settings, days: int) -> Iterator[tuple[int, Install]]:
    """Yield after each day. The last one is yesterday."""
    rng, start = np.random.default_rng(0), now() - timedelta(days=days)
    listed = [deque[Entry](maxlen=LISTED) for _ in range(FEEDS)]
    with time_machine.travel(start, tick=False) as clock, Install(settings) as install:
        outlines = [Outline(f"https://feed{number}.example/rss") for number in range(FEEDS)]
        for user in (READER, TIDY):
            accounts.create(install, user, "a benchmark's password")
            preferences.change(install, user, welcomed=True)
            subscribe.subscribe(install, user, outlines, start)
        for day in range(days):
            clock.move_to(at := start + timedelta(days=day))
            for number, entries in enumerate(listed, 1):
                entries.extend(_post(rng, f"{number}/{day}/{n}", at) for n in range(POSTS_A_DAY))
                _poll(install, number, tuple(entries), at)
            install.analysis.analyse_pending()
            for user in (READER, TIDY):
                _read(install, user, rng, at, stars=day % 7 == 0)
            marking.mark_all_read(install, TIDY, Selection(), at, at)
            if day % 7 == 0 or day == days - 1:
                install.learner.checkpoint()
                prune(install)
            yield day + 1, install


def _post(rng: np.random.Generator, path: str, at: datetime) -> Entry:
    url, text = f"https://news.example/{path}", f"{library.prose(rng, 50)}."
    published = at - timedelta(hours=rng.uniform(0, 24))
    title, html = library.prose(rng, 10), f"<p>{text}</p>"
    return Entry(url, url, Article("", title, text, url=url, published=published, html=html))


def _poll(install: Install, number: int, entries: tuple[Entry, ...], at: datetime) -> None:
    with install.database.write() as db:
        feed = feeds.get(db, number)
        document = FeedDocument(f"Outlet {number}", "", entries)
        store_poll(db, feed, Poll(Fetched(feed.url, b""), None, document), at.timestamp())


def _read(install: Install, user: str, rng: np.random.Generator, at: datetime, stars: bool) -> None:
    edition = editions.current(install, user, at)
    leads = [item.article.id for item in edition.items]
    impressions.log_impressions(install, user, edition, at)
    impressions.log_seen(install, user, edition.number, leads, at)
    opened = rng.permutation(leads)[:OPENED].tolist()
    for id in opened:
        marking.opened(install, user, id, at)
    if stars:
        marking.mark(install, user, opened[:1], at, EventType.STAR)
