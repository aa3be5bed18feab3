"""A synthetic install of a heavy reader: many feeds, whole articles, and months of reading.

Texts are English words drawn by their real frequencies, so a search index is as lopsided as a real
one. Encoding them all would take minutes, so vectors are drawn around a centre for each category.
"""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache

import numpy as np
from sqlalchemy import select
from wordfreq import top_n_list, word_frequency

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType, ThreadStance
from mynews.domain.feeds import Outline
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.engine.documents import Analysis
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.people import accounts
from mynews.service.reading import editions, following, marking, preferences, steering
from mynews.store import articles, documents, feeds, indexing
from mynews.store.tables import postings, subscriptions

READER, NEIGHBOUR, TIDY = "reader", "neighbour", "tidy"
"""The first has every feed, follows five threads and has had enough of five. The second has only
three feeds, and the third has read all of every feed."""
DAYS = 70
BATCH = 2_000


@cache
def vocabulary() -> tuple[np.ndarray, np.ndarray]:
    """Words, commonest first, and their cumulative shares."""
    words = [word for word in top_n_list("en", 30_000) if word.isalpha()]
    shares = np.cumsum([word_frequency(word, "en") for word in words])
    return np.array(words, object), shares / shares[-1]


def prose(rng: np.random.Generator, length: int) -> str:
    words, shares = vocabulary()
    return " ".join(words[np.searchsorted(shares, rng.random(length))]).capitalize()


def article(rng: np.random.Generator, id: str, source: str, published: datetime) -> Article:
    paragraphs = [f"{prose(rng, 50)}." for _ in range(5)]
    return Article(
        id,
        prose(rng, 10),
        summary=paragraphs[0],
        body="\n\n".join(paragraphs),
        html="".join(f"<p>{paragraph}</p>" for paragraph in paragraphs),
        url=f"https://news.example/{id}",
        source=source,
        published=published,
    )


def build(install: Install, feed_count: int, article_count: int) -> None:
    """Articles have the ids a0 (the oldest), a1 and so on, and feeds are numbered from 1."""
    rng, at = np.random.default_rng(0), now()
    start = at - timedelta(days=DAYS)
    outlines = [
        Outline(f"https://feed{number}.example/rss", f"Outlet {number}", f"Folder {number % 20}")
        for number in range(1, feed_count + 1)
    ]
    for user, followed in ((READER, outlines), (NEIGHBOUR, outlines[-3:]), (TIDY, outlines)):
        accounts.create(install, user, "a benchmark's password")
        preferences.change(install, user, welcomed=True)
        subscribe.subscribe(install, user, followed, start)
    with install.database.write() as db:
        for number in range(1, feed_count + 1):
            feeds.change(db, number, succeeded=at.timestamp(), quiet=number > 0.8 * feed_count)
        db.execute(subscriptions.update().values(started=start.timestamp()))
    centres = {path: rng.standard_normal(384) for path in steering.categories(install)}
    step = (at - start) / article_count
    for first in range(0, article_count, BATCH):
        numbers = range(first, min(first + BATCH, article_count))
        _add(install, rng, {n: start + n * step for n in numbers}, feed_count, centres)
    _read(install, rng, article_count, start, step)
    for number, stance in enumerate([*ThreadStance] * 5):
        following.set_stance(install, READER, f"a{article_count - 1 - 90 * number}", stance, at)
    for minutes in range(30, -1, -1):
        editions.make(install, READER, at - timedelta(minutes=minutes))
    marking.mark_all_read(install, TIDY, Selection(), at, at)
    install.learner.checkpoint()


def _add(
    install: Install,
    rng: np.random.Generator,
    times: dict[int, datetime],
    feed_count: int,
    centres: dict[str, np.ndarray],
) -> None:
    """A few feeds carry most articles, one in fifty is in two feeds, and stories have three.

    A thread has ten stories.
    """
    rows, analyses, carried = [], {}, set()
    paths = list(centres)
    for number, time in times.items():
        id = f"a{number}"
        carriers = 1 + (feed_count * rng.random(1 + (number % 50 == 0)) ** 2).astype(int)
        carried |= {(feed, id) for feed in carriers.tolist()}
        rows.append(articles.content(article(rng, id, f"Outlet {carriers[0]}", time)) | {"id": id})
        category = paths[number // 3 % len(paths)]
        vector = centres[category] + 2 * rng.standard_normal(384)
        story, thread = f"s{number // 3}", f"t{number // 30}"
        analyses[id] = Analysis(vector / np.linalg.norm(vector), category, story, id, thread=thread)
    with install.database.write() as db:
        articles.add(db, rows, max(times.values()).timestamp(), origin="", public=False)
        followers = defaultdict(list)
        for own, feed in db.execute(select(subscriptions.c.id, subscriptions.c.feed)):
            followers[feed].append(own)
        posted = [
            {"subscription": own, "article": id, "delivered": times[int(id[1:])].timestamp()}
            for feed, id in carried
            for own in followers[feed]
        ]
        db.execute(postings.insert(), posted)
        documents.save_analyses(db, analyses)
        indexing.index_vectors(db, analyses)
    install.analysis.index_words()


def _read(
    install: Install, rng: np.random.Generator, count: int, start: datetime, step: timedelta
) -> None:
    """A third is marked as read, 2% is opened and 0.5% starred."""
    events = []
    for number, luck in enumerate(rng.random(count)):
        id, at = f"a{number}", start + (number + 1) * step
        if luck < 1 / 3:
            events.append(Event(READER, id, at, weight=float(luck < 0.02)))
        if luck < 0.005:
            events.append(Event(READER, id, at, EventType.STAR))
    feedback.record(install, events)
