"""Revises the stories and threads of a replay's earlier articles, as a server's store does."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mynews.engine.documents import Document
from mynews.engine.stories.groups import Assignment, Merge, Regrouping


class Grouped:
    def __init__(self) -> None:
        self._documents: dict[str, Document] = {}
        self._members = defaultdict[str, dict[str, None]](dict)
        """By story or thread, the articles that are or once were in it."""
        self._changed: dict[str, Document] = {}

    def add(self, documents: Iterable[Document]) -> None:
        for document in documents:
            assert document.analysis is not None
            self._documents[document.id] = document
            for group in (document.analysis.story, document.analysis.thread):
                self._members[group][document.id] = None

    def apply(self, change: Regrouping) -> None:
        ids = list(self._members[change.old]) if isinstance(change, Merge) else [change.article]
        for document in filter(None, map(self._documents.get, ids)):
            assert document.analysis is not None
            before = Assignment.of(document.analysis)
            if (after := change.applied(document.id, before)) != before:
                revised = replace(document, analysis=after.given_to(document.analysis))
                self._changed[document.id] = revised
                self.add([revised])

    def take(self, ids: Sequence[str]) -> list[Document]:
        """New articles in their latest form, which then no longer counts as a change."""
        for article in ids:
            self._changed.pop(article, None)
        return [self._documents[article] for article in ids]

    def take_changed(self) -> list[Document]:
        changed, self._changed = self._changed, {}
        return list(changed.values())
