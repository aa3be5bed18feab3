"""Installs of the sizes that are measured, grown from 10,000 real headlines and leads."""

import json
import random
import shutil
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import numpy as np

from benchmarks import library
from mynews.domain.articles import Article
from mynews.domain.events import Event
from mynews.domain.feeds import Outline
from mynews.domain.times import DAY, now
from mynews.engine.documents import Analysis
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles
from mynews.settings import Settings
from mynews.store import articles, documents, log
from mynews.store.tables import postings

READER = "reader"
FEEDS = 500


class Row(NamedTuple):
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""


class Installs:
    def __init__(self, data: Path, kept: Path, scratch: Path, earlier: Path | None = None) -> None:
        self.data, self.kept, self._scratch = data, kept, scratch
        self.earlier = earlier
        """A checkout of an earlier release, to compare with."""

    @cached_property
    def corpus(self) -> list[Article]:
        """As if fifty outlets had published them over the last three days."""
        lines = (self.data / "topics" / "huffpost.jsonl").read_bytes().splitlines()
        rng, at = random.Random(0), now()
        return [
            Article(
                f"a{number}",
                record["title"] or "Untitled",
                record["summary"],
                url=record["url"].replace("www.huffingtonpost.com", "news.example"),
                source=f"Outlet {rng.randrange(50)}",
                published=at - timedelta(days=rng.uniform(0, 3)),
            )
            for number, record in enumerate(map(json.loads, [*lines, lines[0]][:10_000]))
        ]

    def empty(self) -> Settings:
        return Settings(home=Path(mkdtemp(dir=self._scratch)), fetch_allow=("127.0.0.1",))

    def copy(self, settings: Settings) -> Settings:
        copied = self.empty()
        shutil.copytree(settings.home, copied.home, dirs_exist_ok=True)
        return copied

    def usual(self) -> Settings:
        """10,000 articles through the real encoder, and a reader of 200 of them."""
        return self._built("usual", lambda install: ingest_articles(install, self.corpus, now()))

    def grown(self, count: int, live: int, in_feeds: bool = False) -> Settings:
        """`count` articles, of which `live` are from the last week."""
        name = f"grown-{count}-{live}-{in_feeds}"
        return self._built(name, lambda install: self._grow(install, count, live, in_feeds))

    def crowded(self, users: int, reads_each: int) -> Settings:
        def fill(install: Install) -> None:
            self._grow(install, 10_000, 10_000, in_feeds=False)
            for batch in crowd_reads(users, reads_each):
                feedback.record(install, batch)

        return self._built(f"crowded-{users}-{reads_each}", fill)

    def heavy_reader(self, scale: int) -> Settings:
        return self._built(
            f"reader-{scale}", lambda install: library.build(install, 50 * scale, 10_000 * scale)
        )

    def _built(self, name: str, fill: Callable[[Install], object]) -> Settings:
        settings = Settings(home=self.kept / name)
        if not (settings.home / "built").exists():
            shutil.rmtree(settings.home, ignore_errors=True)
            with Install(settings) as install:
                fill(install)
                _read_200(install)
            (settings.home / "built").touch()
        with Install(settings) as install:
            install.learner.checkpoint()
        return settings

    def _grow(self, install: Install, count: int, live: int, in_feeds: bool) -> None:
        """Encoding a million articles takes hours, so each vector blends two real ones."""
        with Install(self.usual()) as usual, usual.database.read() as db:
            real = documents.load(db, [article.id for article in self.corpus], log.head(db))
        vectors = np.stack([document.analysis.vector for document in real])
        contents = [articles.content(article) for article in self.corpus]
        rng, at = np.random.default_rng(0), now().timestamp()
        if in_feeds:
            outlines = [Outline(f"https://feed{number}.example/rss") for number in range(FEEDS)]
            subscribe.subscribe(install, READER, outlines, now())
        for start in range(0, count, len(real)):
            mixed = vectors + 0.7 * rng.permutation(vectors) * bool(start)
            mixed /= np.linalg.norm(mixed, axis=1, keepdims=True)
            rows, analyses = [], {}
            for number, (content, document) in enumerate(zip(contents, real, strict=True), start):
                id, later = f"a{count - 1 - number}", count - 1 - number
                rows.append(content | {"id": id, "published": at - 7 * DAY * later / live})
                story = f"{document.analysis.story}-{start}"
                analyses[id] = Analysis(
                    mixed[number - start], document.analysis.category, story, id
                )
            with install.database.write() as db:
                articles.add(db, rows, at, origin="", public=not in_feeds)
                documents.save_analyses(db, analyses)
                if in_feeds:
                    carried = [
                        {"subscription": 1 + rng.integers(FEEDS).item(), "article": id}
                        for id in analyses
                    ]
                    db.execute(postings.insert(), carried)


def crowd_reads(
    users: int, reads_each: int, batch: int = 10_000, seed: int = 1
) -> Iterator[list[Event]]:
    """A day of visits of a few reads each, in which some articles are far more popular."""
    rng, total, at = np.random.default_rng(seed), users * reads_each, now()
    visit = min(reads_each, 5)
    visitors = rng.permutation(np.arange(total // visit) % users).repeat(visit)
    chosen = (10_000 * rng.random(total) ** 3).astype(int)
    for start in range(0, total, batch):
        yield [
            Event(f"u{visitors[n]}", f"a{chosen[n]}", at - timedelta(days=1 - n / total))
            for n in range(start, min(start + batch, total))
        ]


def _read_200(install: Install) -> None:
    """Over ten days, mostly in a few categories."""
    with install.database.read() as db:
        recent = sorted(articles.find(db, [f"a{n}" for n in range(10_000)]).values(), key=repr)
    rng, at = random.Random(2), now()
    liked = set(rng.sample(sorted({article.category for article in recent}), 12))
    weights = [20 if article.category in liked else 1 for article in recent]
    chosen = list({article.id: None for article in rng.choices(recent, weights, k=260)})[:200]
    events = [Event(READER, id, at - timedelta(hours=240 - 1.2 * n)) for n, id in enumerate(chosen)]
    feedback.record(install, events)
