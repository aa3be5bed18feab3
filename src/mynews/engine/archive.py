"""Where the engine finds what it does not keep in memory."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from mynews.domain.times import Seconds
from mynews.engine.documents import Document

State = dict[str, Any]
"""Saved learning: None, bool, int, float, str, bytes, lists, such dicts, and NumPy arrays."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A checkpoint. Its parts only make sense together, so they are written together."""

    shared: State
    readers: dict[str, State]
    """Only the readers who have changed since the last checkpoint."""


class Archive(Protocol):
    def documents(self, ids: Sequence[str]) -> list[Document]:
        """Those of the articles that exist, in any order."""

    def reader(self, user: str) -> State | None:
        """The reader's state as last saved."""

    def has_account(self, user: str) -> bool:
        """Whether the user's lists are discreet, so that their weights must be learned apart."""

    def latest(self, user: str | None, before: Seconds, count: int) -> list[Document]:
        """The newest articles up to `before` that this user may see and has not read."""


class MemoryArchive:
    """An archive without a database, for evaluation and tests.

    Add each article when the engine is given it and no sooner, or the future leaks in.
    """

    def __init__(self) -> None:
        self.accounts: set[str] = set()
        self._documents: dict[str, Document] = {}
        self._readers: dict[str, State] = {}
        self._read: defaultdict[str | None, set[str]] = defaultdict(set)

    def add(self, documents: Iterable[Document]) -> None:
        self._documents.update((document.id, document) for document in documents)

    def remove(self, ids: Iterable[str]) -> None:
        for article_id in ids:
            self._documents.pop(article_id, None)

    def mark_read(self, user: str, ids: Iterable[str]) -> None:
        self._read[user].update(ids)

    def store(self, snapshot: Snapshot) -> None:
        self._readers.update(snapshot.readers)

    def documents(self, ids: Sequence[str]) -> list[Document]:
        return [self._documents[id_] for id_ in ids if id_ in self._documents]

    def reader(self, user: str) -> State | None:
        return self._readers.get(user)

    def has_account(self, user: str) -> bool:
        return user in self.accounts

    def latest(self, user: str | None, before: Seconds, count: int) -> list[Document]:
        read = self._read.get(user, ())
        unread = (
            document
            for document in self._documents.values()
            if document.time <= before and document.id not in read
        )
        return heapq.nlargest(count, unread, key=lambda document: (document.time, document.id))
