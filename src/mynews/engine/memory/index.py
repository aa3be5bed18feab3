"""The live articles, as contiguous arrays with a row for each."""

from collections.abc import Callable, Hashable, Iterable, Set
from copy import copy
from dataclasses import replace
from hashlib import blake2b
from itertools import repeat
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import SKEW, Seconds
from mynews.engine.archive import State
from mynews.engine.clock import Times, corrected
from mynews.engine.documents import Document, Terms
from mynews.engine.memory.columns import Labels, Mask, Rows, compact, with_room

LEADING_TERMS = 20
"""A headline and the start of its summary. A fixed number makes word matching array work."""
MEMOS = 16

Result = TypeVar("Result")


def stable_hash(text: str) -> int:
    """63 bits that are the same in every process."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 1


class LiveIndex:
    """Every column has spare room at its end: only the first `len(index)` rows mean anything."""

    _ARRAYS = (
        "vectors",
        "terms",
        "stated",
        "times",
        "last_read",
        "recent",
        "dated",
        "analysed",
        "hashes",
    )

    def __init__(self) -> None:
        self.documents: list[Document] = []
        self._row_of: dict[str, int] = {}
        self._memos: dict[Hashable, Any] = {}
        self._latest_undated: Seconds = -np.inf

        self.vectors = np.zeros((0, 0), np.float32)
        """Zero for an article that is not yet analysed."""
        self.terms = np.zeros((0, LEADING_TERMS), np.int32)
        """Padded with -1."""
        self.stated = np.zeros(0)
        """The document's own time."""
        self.times = np.zeros(0)
        """The same, or that of an undated article's first event if it is earlier."""
        self.last_read = np.zeros(0)
        self.recent = np.zeros(0, np.bool_)
        """Whether it would be live if nobody had read it."""
        self.dated = np.zeros(0, np.bool_)
        self.analysed = np.zeros(0, np.bool_)
        self.hashes = np.zeros(0, np.int64)
        """Of the ids. They break ties, so that no order of input can favour an article."""

        self.categories = Labels[str]()
        self.sections = Labels[str]()
        """The top level of the category."""
        self.sources = Labels[str]()
        self.stories = Labels[str]()
        self.originals = Labels[str]()
        self.voices = Labels[tuple[str, str]]()
        """Story and source together, to count the outlets that carry a story."""
        self.audiences = Labels[frozenset[int] | None]()

    def __len__(self) -> int:
        return len(self.documents)

    def row(self, article: str) -> int | None:
        return self._row_of.get(article)

    def document(self, article: str) -> Document | None:
        row = self._row_of.get(article)
        return None if row is None else self.documents[row]

    def rows(self, articles: Iterable[str]) -> Rows:
        """One for each id, with -1 for those that are not live."""
        return np.fromiter(map(self._row_of.get, articles, repeat(-1)), np.intp)

    def live_rows(self, articles: Iterable[str]) -> Rows:
        rows = self.rows(articles)
        return rows[rows >= 0]

    def put(self, document: Document) -> int:
        """Add an article, or replace an earlier form of it. Returns its row."""
        row = self._row_of.setdefault(document.id, len(self))
        time = document.time
        if row < len(self):
            self.documents[row] = document
            if not document.dated:
                time = min(time, self.times[row])
        else:
            self.documents.append(document)
            self.make_room(len(self))
            self.hashes[row] = stable_hash(document.id)
            self.last_read[row], self.recent[row] = -np.inf, False
        self.stated[row], self.times[row], self.dated[row] = document.time, time, document.dated
        if not document.dated:
            self._latest_undated = max(self._latest_undated, document.time)
        self._describe(row, document)
        self._memos.clear()
        return row

    def _describe(self, row: int, document: Document) -> None:
        terms = document.terms[:LEADING_TERMS]
        self.terms[row] = -1
        self.terms[row, : len(terms)] = terms
        self.sources[row], self.audiences[row] = document.source, document.feeds
        analysis = document.analysis
        self.analysed[row] = analysis is not None
        if analysis and not self.vectors.shape[1]:
            self.vectors = np.zeros((len(self.vectors), len(analysis.vector)), np.float32)
        self.vectors[row] = analysis.vector if analysis else 0
        self.categories[row] = category = analysis.category if analysis else ""
        self.sections[row] = category.partition("/")[0]
        self.stories[row] = analysis.story if analysis else document.id
        self.voices[row] = self.stories[row], document.source
        self.originals[row] = analysis.original if analysis else document.id

    def backdate(self, row: int, at: Seconds) -> None:
        self.times[row] = at
        self._memos.clear()

    def times_at(self, now: Seconds, times: Times) -> Times:
        """`times` or `stated`, less the error of a fast clock in undated articles' arrivals."""
        if self._latest_undated <= now + SKEW:
            return times
        size = len(self)
        stated, undated = self.stated[:size], ~self.dated[:size]
        return np.where(undated, np.minimum(times[:size], corrected(stated, now)), times[:size])

    def with_times(self, times: Times) -> Self:
        """The same rows with other times, for one request."""
        if times is self.times:
            return self
        view = copy(self)
        view.times = times
        return view

    def visible(self, feeds: Set[int], now: Seconds) -> Mask:
        """The articles that a subscriber to these feeds may see, and that are out by `now`."""
        size = len(self)
        out = (self.times[:size] <= now) | ~self.dated[:size]
        if self.audiences.values == [None]:
            return out
        return out & self.audiences.where(
            lambda its: its is None or not its.isdisjoint(feeds), size
        )

    def containing(self, phrase: Terms) -> Mask:
        """The articles whose headline or lead has these terms, one after another."""
        found = np.zeros(len(self), np.bool_)
        if not len(phrase) or not len(self):
            return found
        text, ends = self.memo("text", self._text)
        starts = np.flatnonzero(text == phrase[0])
        rows = np.searchsorted(ends, starts, side="right")
        fits = starts + len(phrase) <= ends[rows]
        matches = (text[starts[fits, None] + np.arange(len(phrase))] == phrase).all(axis=1)
        found[rows[fits][matches]] = True
        return found

    def _text(self) -> tuple[Terms, Rows]:
        """All the terms end to end, and where each article's stop."""
        texts = [document.terms for document in self.documents]
        return np.concatenate(texts), np.cumsum(list(map(len, texts)))

    def memo(self, key: Hashable, work_out: Callable[[], Result]) -> Result:
        """Something that follows from the rows, kept until one of them changes."""
        if key not in self._memos:
            if len(self._memos) >= MEMOS:
                self._memos.clear()
            self._memos[key] = work_out()
        result: Result = self._memos[key]
        return result

    def make_room(self, rows: int) -> None:
        if rows > len(self.times):
            for name in self._ARRAYS:
                setattr(self, name, with_room(getattr(self, name), rows))
            for labels in self._labels():
                labels.make_room(rows)

    def keep(self, kept: Rows) -> None:
        """Drop every other row. The kept ones stay in order."""
        self.documents = [self.documents[row] for row in kept.tolist()]
        self._row_of = {document.id: row for row, document in enumerate(self.documents)}
        for column in self._arrays():
            compact(column, kept)
        for labels in self._labels():
            labels.keep(kept)
        self._memos.clear()

    def truncate(self, size: int) -> None:
        """Drop the rows that were added last."""
        while len(self) > size:
            del self._row_of[self.documents.pop().id]
            self._memos.clear()

    def _arrays(self) -> list[NDArray[Any]]:
        return [getattr(self, name) for name in self._ARRAYS]

    def _labels(self) -> list[Labels[Any]]:
        return [column for column in vars(self).values() if isinstance(column, Labels)]

    def state(self) -> State:
        size = len(self)
        return {
            "ids": list(self._row_of),
            "times": self.times[:size].copy(),
            "last_read": self.last_read[:size].copy(),
            "recent": self.recent[:size].copy(),
            "analysed": self.analysed[:size].copy(),
        }

    def load(self, state: State, documents: Iterable[Document]) -> Rows:
        """Fill an empty index. Returns the saved rows whose articles still exist."""
        found = {document.id: document for document in documents}
        kept = np.flatnonzero([article in found for article in state["ids"]])
        self.make_room(len(kept))
        for row in kept.tolist():
            document = found[state["ids"][row]]
            # An analysis made after the checkpoint must come from the log, like any other change.
            self.put(document if state["analysed"][row] else replace(document, analysis=None))
        for name in ("times", "last_read", "recent"):
            getattr(self, name)[: len(kept)] = state[name][kept]
        return kept
