"""A labelled stream, as MyNews analyses it poll by poll."""

import csv
import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import mynews
from mynews.engine.documents import Document
from mynews.service.news import News
from mynews.sources.files import read_file
from mynews.store import articles, documents, log

BIG_FEEDS = 4


class Label(NamedTuple):
    poll: int
    feed: str
    subjects: frozenset[str]
    is_ordinary: bool
    event: str
    thread: str


class Poll(NamedTuple):
    at: datetime
    documents: list[Document]
    """Those that it added, and earlier ones whose analysis it changed."""


@dataclass(frozen=True)
class Stream:
    name: str
    polls: list[Poll]
    labels: dict[str, Label]
    """By article id."""
    typed: dict[str, Document]
    """For each subject, the document that typing its phrase makes."""

    def big_events(self) -> set[str]:
        feeds = defaultdict(set)
        for label in self.labels.values():
            if label.is_ordinary:
                feeds[label.event].add(label.feed)
        return {event for event in feeds if len(feeds[event]) >= BIG_FEEDS}


def load_stream(folder: Path) -> Stream:
    with (folder / "labels.tsv").open() as file:
        rows = {row["guid"]: row for row in csv.DictReader(file, delimiter="\t")}
    by_link: dict[tuple[str, str], Label] = {}
    polls, latest = [], dict[str, Document]()
    with TemporaryDirectory() as home, mynews.open(home) as news:
        for number, saved in enumerate(sorted(path for path in folder.iterdir() if path.is_dir())):
            for path in sorted(saved.glob("*.xml")):
                for entry in read_file(path).entries:
                    label = _label(rows[entry.key], number, path.stem)
                    by_link.setdefault((entry.article.url, entry.article.title), label)
            at = datetime.strptime(saved.name, "%Y-%m-%dT%H%M%z")
            news.ingest(saved, at=at)
            stored = _documents(news, [article.id for article in news.articles()])
            changed = [d for d in stored if d.id not in latest or _ids(d) != _ids(latest[d.id])]
            polls.append(Poll(at, sorted(changed, key=lambda document: document.time)))
            latest |= {document.id: document for document in changed}
        labels = {a.id: by_link[a.url, a.title] for a in news.articles()}
        typed = {}
        for subject, phrase in json.loads((folder / "subjects.json").read_text()).items():
            news.describe(phrase, user=subject, at=at)
            [typed[subject]] = _documents(news, [articles.description_id(subject, phrase, phrase)])
    return Stream(folder.name, polls, labels, typed)


def _label(row: dict[str, str], poll: int, feed: str) -> Label:
    subjects, event = frozenset(row["subjects"].split()), row["event"] or row["guid"]
    return Label(poll, feed, subjects, row["kind"] == "n", event, row["thread"])


def _documents(news: News, ids: list[str]) -> list[Document]:
    with news._install.database.read() as db:
        return documents.load(db, ids, log.head(db))


def _ids(document: Document) -> object:
    return document.analysis and (document.analysis.story, document.analysis.thread)
