"""The articles lately ranked, so that showing them again needs no query."""

from collections import OrderedDict
from collections.abc import Iterable

from mynews.domain.articles import Article
from mynews.store import articles, versions
from mynews.store.database import Database

CAPACITY = 32_000_000
"""Roughly in bytes."""


class ArticleCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._articles = OrderedDict[str, Article]()
        self._versioned: set[str] = set()
        """The ids of articles that were found to have several feeds' versions."""
        self._size = 0

    def find(self, user: str | None, ids: Iterable[str]) -> dict[str, Article]:
        """Those that exist, in the user's version, with no regard to whether they may see them."""
        found, missing = {}, set()
        for id in ids:
            if article := self._articles.get(id):
                found[id] = article
                self._articles.move_to_end(id)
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

    def drop(self, ids: Iterable[str]) -> None:
        for id in ids:
            if article := self._articles.pop(id, None):
                self._size -= _size(article)

    def clear(self) -> None:
        self._articles.clear()
        self._size = 0

    def _keep(self, loaded: dict[str, Article]) -> None:
        self._articles.update(loaded)
        self._size += sum(map(_size, loaded.values()))
        while self._size > CAPACITY:
            self._size -= _size(self._articles.popitem(last=False)[1])


def _size(article: Article) -> int:
    return 1000 + len(article.summary) + len(article.body) + len(article.html)
