"""The articles lately ranked, and their briefs, so that showing them again is quick."""

from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count

from mynews.domain.articles import Article, Sentence
from mynews.engine.briefs.selection import brief
from mynews.store import articles, versions
from mynews.store.database import Database

CAPACITY = 32_000_000
"""Roughly in bytes."""


@dataclass(slots=True)
class _Entry:
    article: Article
    serial: int = field(default_factory=count().__next__)
    """Each loading of an article has its own, so that no brief outlives an edit."""
    briefed: tuple[list[int], tuple[Sentence, ...]] | None = None
    """The serials of the reports of the last story that it led, and that story's brief."""


class ArticleCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._entries = OrderedDict[str, _Entry]()
        self._versioned: set[str] = set()
        """The ids of articles that were found to have several feeds' versions."""
        self._size = 0

    def find(self, user: str | None, ids: Iterable[str]) -> dict[str, Article]:
        """Those that exist, in the user's version, with no regard to whether they may see them."""
        found, missing = {}, set()
        for id in ids:
            if entry := self._entries.get(id):
                found[id] = entry.article
                self._entries.move_to_end(id)
            else:
                missing.add(id)
        if missing:
            with self._database.read() as db:
                loaded = articles.find(db, missing)
                self._versioned.update(versions.of(db, loaded))
            found |= loaded
            self._keep(loaded)
        if several := {id: found[id] for id in self._versioned.intersection(found)}:
            with self._database.read() as db:
                found |= versions.for_user(db, user, several)
        return found

    def brief(self, reports: Sequence[Article]) -> tuple[Sentence, ...]:
        """For someone who has read nothing of the story. It is safe outside the learner's lock."""
        entries = [
            entry
            for report in reports
            if (entry := self._entries.get(report.id)) and entry.article is report
        ]
        if len(entries) < len(reports):  # one is a feed's own version, or has just changed
            return brief(reports)
        serials, briefed = [entry.serial for entry in entries], entries[0].briefed
        if briefed is None or briefed[0] != serials:
            briefed = entries[0].briefed = serials, brief(reports)
        return briefed[1]

    def drop(self, ids: Iterable[str]) -> None:
        for id in ids:
            if entry := self._entries.pop(id, None):
                self._size -= _size(entry.article)

    def clear(self) -> None:
        self._entries.clear()
        self._size = 0

    def _keep(self, loaded: dict[str, Article]) -> None:
        self._entries.update((id, _Entry(article)) for id, article in loaded.items())
        self._size += sum(map(_size, loaded.values()))
        while self._size > CAPACITY:
            self._size -= _size(self._entries.popitem(last=False)[1].article)


def _size(article: Article) -> int:
    """With room for a brief."""
    return 1500 + len(article.summary) + len(article.body) + len(article.html)
