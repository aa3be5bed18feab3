"""One simulated reader on saved polls of real feeds: does the edition follow them?

    python -m benchmarks.simulation DAYS

DAYS has a folder of saved feeds for each poll, named by its time (2021-09-18T1913Z). The reader
is shown an edition at each of the last polls, and opens most of what is in their section.
"""

import argparse
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import permutations
from pathlib import Path
from statistics import mean

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.domain.queries import Query
from mynews.domain.times import Seconds, moment
from mynews.engine.documents import Document
from mynews.engine.engine import Engine
from mynews.engine.stories.analyser import Analyser
from mynews.engine.text.tokens import article_terms
from mynews.errors import InputError
from mynews.evaluation.replay import MemoryArchive
from mynews.evaluation.vectors import CachedEncoder
from mynews.service.rankers import available_rankers
from mynews.sources.files import files_under, read_articles
from mynews.sources.models.encoders import DEFAULT, load_encoder
from mynews.sources.models.taxonomy import load_taxonomy

Poll = tuple[Seconds, list[Document]]

SECTIONS = ("sport", "politics", "business", "entertainment", "health")
BEFORE, AFTER = 3, 3
"""Editions with the first interest, and then with the second."""
KEEN, STRAY = 0.7, 0.03
"""The chance of opening a story inside the interest, and outside it."""
SEARCHED = 3
"""A reader with a new interest also looks up this many articles for themselves, each visit."""
ALIKE = 0.4


def read_polls(days: Path) -> list[Poll]:
    encoder = load_encoder(DEFAULT)
    analyser = Analyser(encoder and CachedEncoder(encoder), load_taxonomy(None))
    polls, seen = list[Poll](), set[str]()
    for folder in sorted(days.iterdir()):
        now = datetime.strptime(folder.name, "%Y-%m-%dT%H%M%z").timestamp()
        new: dict[str, Article] = {}
        for path in files_under([folder]):
            with suppress(InputError):  # Some of the files are error pages.
                new |= {a.id: a for a in read_articles(path) if a.id not in seen}
        seen.update(new)
        times = {
            id: min(a.published.timestamp(), now) if a.published else now for id, a in new.items()
        }
        articles = sorted(new.values(), key=lambda article: times[article.id])
        documents = [
            Document(a.id, a.title, a.source, times[a.id], article_terms(a)) for a in articles
        ]
        analyses = analyser.analyse(articles, documents, analyser.encode(articles))
        polls.append(
            (now, [replace(d, analysis=a) for d, a in zip(documents, analyses, strict=True)])
        )
    return polls


def section(document: Document) -> str:
    assert document.analysis
    return document.analysis.category.partition("/")[0]


class Reader:
    def __init__(self, seed: str) -> None:
        self.engine, self._random = (
            Engine(MemoryArchive(), available_rankers({})),
            random.Random(seed),
        )
        self._documents: dict[str, Document] = {}
        self._now = 0.0

    def receive(self, poll: Poll) -> None:
        self._now, documents = poll
        self._documents |= {document.id: document for document in documents}
        self.engine.add(documents)

    def edition(self) -> list[Document]:
        return [self._documents[p.id] for p in self.engine.recommend("me", self._now, Query())]

    def visit(self, interest: str) -> list[Document]:
        edition, request = self.edition(), str(self._now)
        for position, document in enumerate(edition):
            self.send(document, EventType.SHOWN, request, position)
        for document in edition:
            if self._random.random() < (KEEN if section(document) == interest else STRAY):
                self._now += 60
                self.send(document, EventType.READ, request)
        return edition

    def search(self, interest: str) -> None:
        latest = [d for d in self._documents.values() if section(d) == interest][-30:]
        for document in self._random.sample(latest, SEARCHED):
            self._now += 60
            self.send(document, EventType.READ)

    def send(
        self, document: Document, kind: EventType, request: str = "", position: int | None = None
    ) -> None:
        self.engine.observe([Event("me", document.id, moment(self._now), kind, request, position)])


def changing_interest(polls: list[Poll], first: str, second: str) -> list[list[Document]]:
    """The editions shown, and one more after the last visit."""
    reader, editions = Reader(f"{first} {second}"), []
    for poll in polls[: -BEFORE - AFTER]:
        reader.receive(poll)
    for number, poll in enumerate(polls[-BEFORE - AFTER :]):
        reader.receive(poll)
        interest = first if number < BEFORE else second
        editions.append(reader.visit(interest))
        if number in (0, BEFORE):
            reader.search(interest)
    return [*editions, reader.edition()]


def disliking(polls: list[Poll], interest: str) -> tuple[int, int]:
    """How many others in the edition are like three of its stories, before and after a dislike."""
    reader = Reader(interest)
    for poll in polls:
        reader.receive(poll)
    for _ in range(3):
        reader.search(interest)
    before = reader.edition()
    disliked = [document for document in before if section(document) == interest][:3]
    for document in disliked:
        reader.send(document, EventType.DISLIKE)

    def alike(edition: list[Document]) -> int:
        vectors = [d.analysis.vector for d in disliked if d.analysis]
        others = [d.analysis.vector for d in edition if d.analysis and d not in disliked]
        return sum(max(float(other @ vector) for vector in vectors) > ALIKE for other in others)

    return alike(before), alike(reader.edition())


def report(polls: list[Poll]) -> None:
    runs = {pair: changing_interest(polls, *pair) for pair in permutations(SECTIONS, 2)}
    print(f"Stories out of 20, over {len(runs)} changes of interest after edition {BEFORE}\n")
    print(
        "| Edition | First interest | Second | Second leads | Largest section | Fewest sections |"
    )
    print("|---|---|---|---|---|---|")
    for number in range(BEFORE + AFTER + 1):
        counts = {pair: Counter(map(section, run[number])) for pair, run in runs.items()}
        firsts, seconds = ([c[pair[side]] for pair, c in counts.items()] for side in (0, 1))
        leads = sum(second > first for first, second in zip(firsts, seconds, strict=True))
        largest = max(max(c.values()) for c in counts.values())
        print(
            f"| {number + 1} | {mean(firsts):.1f} | {mean(seconds):.1f} | {leads} of {len(runs)}"
            f" | {largest} | {min(map(len, counts.values()))} |"
        )
    before, after = map(sum, zip(*(disliking(polls, name) for name in SECTIONS), strict=True))
    print(
        f"\nStories like three disliked ones, in {len(SECTIONS)} editions: {before}, then {after}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Simulate one reader on saved polls.")
    parser.add_argument("days", type=Path)
    report(read_polls(parser.parse_args().days))
