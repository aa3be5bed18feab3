"""Fills an install with the bundled fictional sample, stored as one feed for each outlet."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta
from importlib.resources import as_file, files
from urllib.parse import urljoin

from mynews.domain.articles import Article
from mynews.domain.feeds import Entry, FeedDocument, Outline
from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.intake.polls import Poll, store_poll
from mynews.service.intake.subscribe import add_subscription
from mynews.service.progress import Progress, silent
from mynews.sources.fetch import Fetched
from mynews.sources.files import files_under, read_articles
from mynews.store import accounts, feeds

READER = "demo"
NO_PASSWORD = "!"


def fill(install: Install, progress: Progress = silent) -> None:
    at = now()
    by_outlet = defaultdict[str, list[Entry]](list)
    sample = _sample()
    shift = at - timedelta(minutes=20) - max(article.published or at for article in sample)
    for article in sample:
        today = replace(article, published=(article.published or at) + shift)
        by_outlet[article.source].append(Entry(article.id, article.url, today))
    with install.database.write() as db:
        accounts.add(db, READER, NO_PASSWORD)
        for outlet, published in by_outlet.items():
            site = urljoin(published[0].link, "/")
            feed = feeds.ensure(db, f"{site}feed", private=False)
            add_subscription(db, READER, Outline(feed.url), at - timedelta(days=7))
            document = FeedDocument(outlet, site, tuple(published))
            store_poll(db, feed, Poll(Fetched(b"", feed.url), None, document), at.timestamp())
    install.analysis.analyse_pending(progress)


def _sample() -> list[Article]:
    with as_file(files("mynews") / "data" / "demo") as folder:
        found = [file for file in files_under([folder]) if file.suffix == ".jsonl"]
        return [article for file in found for article in read_articles(file)]
