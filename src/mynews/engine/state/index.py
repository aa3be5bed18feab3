"""The live articles, as contiguous arrays with a row for each."""

from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from copy import copy
from dataclasses import replace
from hashlib import blake2b
from itertools import repeat
from typing import Any, Self, TypeVar

import numpy as np

from mynews.domain.categories import section_of
from mynews.domain.conditions import Condition
from mynews.domain.overrides import PROMOTIONS, OverrideAction
from mynews.domain.times import SKEW, Seconds
from mynews.engine.archive import State
from mynews.engine.clock import corrected
from mynews.engine.documents import TAGS, UNTAGGED, Document, Doubles, Mask, Rows, Terms
from mynews.engine.state.columns import (
    Categorical,
    StoryIds,
    Vectors,
    compact,
    fork_list,
    with_room,
)
from mynews.engine.state.extra_index import ExtraIndex

LEADING_TERMS = 20
"""The width of the `terms` column: a headline and the start of its summary."""
_CACHE_SIZE = 16

Result = TypeVar("Result")


def stable_hash(text: str) -> int:
    """63 bits that are the same in every process."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest()) >> 1


class LiveIndex:
    """Every column has spare room at its end: only the first `len(index)` rows are valid."""

    def __init__(self) -> None:
        self.documents: list[Document] = []
        self._row_of: dict[str, int] = {}
        self._temporary_row_of: dict[str, int] = {}
        self._cache: dict[Hashable, Any] = {}
        self._latest_undated: Seconds = -np.inf
        self._extras = ExtraIndex()

        self.vectors = Vectors()
        """Zero for an article that is not yet analysed."""
        self.terms = np.zeros((0, LEADING_TERMS), np.int32)
        """Padded with -1."""
        self.subjects = np.zeros((0, TAGS), np.intp)
        self.subject_weights = np.zeros((0, TAGS), np.float32)
        self.stated_times = np.zeros(0)
        """Each document's own `time`."""
        self.times = np.zeros(0)
        """The same, or the time of an undated article's first event if that is earlier."""
        self.last_read = np.zeros(0)
        self.recent = np.zeros(0, np.bool_)
        """Whether it is live for its age, and not only because it is being read."""
        self.dated = np.zeros(0, np.bool_)
        self.analysed = np.zeros(0, np.bool_)
        self.has_versions = np.zeros(0, np.bool_)
        self.hashes = np.zeros(0, np.int64)
        """Of the ids. They break ties, so that no order of input can favour an article."""
        self.hidden_until = np.zeros(0)
        self.promoted_until = np.zeros(0)
        self.expires = np.zeros(0)
        """These three are the end times of editors' overrides."""

        self.categories = Categorical[str]()
        self.sections = Categorical[str]()
        self.sources = Categorical[str]()
        self.stories = StoryIds()
        self.threads = Categorical[str]()
        self.originals = Categorical[str]()
        self.formats = Categorical[str]()
        self.languages = Categorical[str]()
        self.url_sections = Categorical[str]()
        self.story_sources = Categorical[tuple[str, str]]()
        self.feeds = Categorical[frozenset[int] | None]()

    def __len__(self) -> int:
        return len(self.documents)

    def row(self, article: str) -> int | None:
        return self._row_of.get(article, self._temporary_row_of.get(article))

    def document(self, article: str) -> Document | None:
        row = self.row(article)
        return None if row is None else self.documents[row]

    def rows(self, articles: Iterable[str]) -> Rows:
        """One for each id, with -1 for those that are not live."""
        defaults: Iterable[int] = repeat(-1)
        if self._temporary_row_of:
            articles = list(articles)
            defaults = map(self._temporary_row_of.get, articles, defaults)
        return np.fromiter(map(self._row_of.get, articles, defaults), np.intp)

    def live_rows(self, articles: Iterable[str]) -> Rows:
        rows = self.rows(articles)
        return rows[rows >= 0]

    @property
    def has_feeds(self) -> bool:
        """Whether any article may be hidden from some users."""
        return any(feeds is not None for feeds in self.feeds.values)

    def visible(self, feeds: Set[int], now: Seconds) -> Mask:
        """The articles that a subscriber to these feeds may see, and that are out by `now`."""
        size = len(self)
        published = (self.times[:size] <= now) | ~self.dated[:size]
        published &= self.hidden_until[:size] <= now
        if not self.has_feeds:
            return published
        return published & self.feeds.where(lambda f: f is None or not f.isdisjoint(feeds), size)

    def matching(self, conditions: Iterable[Condition]) -> Mask:
        """The articles whose `extra` meets any of the conditions."""
        return self._extras.matching(conditions, self.documents, len(self._row_of))

    def containing(self, phrase: Terms) -> Mask:
        """The articles whose headline or lead has these terms, one after another."""
        found = np.zeros(len(self), np.bool_)
        if not len(phrase) or not len(self):
            return found
        text, ends = self.cached("text", self._text)
        starts = np.flatnonzero(text == phrase[0])
        rows = np.searchsorted(ends, starts, side="right")
        fits = starts + len(phrase) <= ends[rows]
        matches = (text[starts[fits, None] + np.arange(len(phrase))] == phrase).all(axis=1)
        found[rows[fits][matches]] = True
        return found

    def _text(self) -> tuple[Terms, Rows]:
        """All the terms end to end, and where each article's end."""
        texts = [document.terms for document in self.documents]
        return np.concatenate(texts), np.cumsum(list(map(len, texts)))

    def cached(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Compute something from the rows, and keep it until one of them changes."""
        result: Result | None = self._cache.pop(key, None)
        self._cache[key] = result = compute() if result is None else result
        if len(self._cache) > _CACHE_SIZE:
            del self._cache[next(iter(self._cache))]
        return result

    # Views, for one request. They leave this index unchanged.

    def with_rows(self, documents: Sequence[Document]) -> Self:
        """A view with temporary rows for those of the documents that are not live."""
        if not (missing := {d.id: d for d in documents if d.id not in self._row_of}):
            return self
        view = copy(self)
        vars(view).update({name: array.copy() for name, array in self._columns(np.ndarray).items()})
        vars(view).update({name: each.fork() for name, each in self._columns(Categorical).items()})
        view.documents, view.vectors = fork_list(self.documents), self.vectors.fork(len(self))
        view._cache = {}
        view._temporary_row_of = {id_: row for row, id_ in enumerate(missing, len(self))}
        for document in missing.values():
            view._write(len(view), document)
        return view

    def with_times(self, times: Doubles, now: Seconds) -> Self:
        """A view with these `times`, corrected for undated articles that arrived after `now`."""
        if self._latest_undated > now + SKEW:
            size = len(self)
            arrivals = np.minimum(times[:size], corrected(self.stated_times[:size], now))
            times = np.where(self.dated[:size], times[:size], arrivals)
        if times is self.times:
            return self
        view = copy(self)
        view.times = times
        return view

    # Changes

    def put(self, document: Document) -> int:
        """Add an article, or replace an earlier form of it. Returns its row."""
        row = self._row_of.setdefault(document.id, len(self))
        self._write(row, document)
        return row

    def regroup(self, document: Document) -> None:
        """Replace a live article by a form of it with another story or thread."""
        if (row := self._row_of.get(document.id)) is not None:
            old = self.stories.values[self.stories.codes[row]]
            self._write(row, document)
            self.stories.note_change(old, self.stories.values[self.stories.codes[row]])

    def _write(self, row: int, document: Document) -> None:
        time = document.time
        if not self._temporary_row_of:
            self._extras.update(row, self.documents[row] if row < len(self) else None, document)
        if row < len(self):
            self.documents[row] = document
            if not document.dated:
                time = min(time, self.times[row])
        else:
            self.documents.append(document)
            self._make_room(len(self))
            self.hashes[row] = stable_hash(document.id)
            self.last_read[row], self.recent[row] = -np.inf, False
        self.stated_times[row], self.dated[row] = document.time, document.dated
        if not document.dated:
            self._latest_undated = max(self._latest_undated, document.time)
        self.set_time(row, time)
        self.hidden_until[row] = document.end_of(OverrideAction.HIDE)
        self.promoted_until[row] = document.end_of(*PROMOTIONS)
        self.expires[row] = document.end_of(OverrideAction.EXPIRE, default=np.inf)

        terms, analysis = document.terms[:LEADING_TERMS], document.analysis
        self.terms[row] = -1
        self.terms[row, : len(terms)] = terms
        self.sources[row], self.feeds[row] = document.source, document.feeds
        self.analysed[row], self.has_versions[row] = analysis is not None, bool(document.versions)
        self.vectors[row] = analysis.vector if analysis else None
        tags = analysis.subjects if analysis else UNTAGGED
        self.subjects[row], self.subject_weights[row] = tags["id"], tags["weight"]
        self.categories[row] = category = analysis.category if analysis else ""
        self.sections[row] = section_of(category)
        self.stories[row] = story = analysis.story if analysis else document.id
        self.threads[row] = (analysis and analysis.thread) or story
        self.story_sources[row] = story, document.source
        self.originals[row] = analysis.original if analysis else document.id
        self.formats[row] = analysis.format if analysis else ""
        self.languages[row] = analysis.language if analysis else ""
        self.url_sections[row] = analysis.url_section if analysis else ""

    def set_time(self, row: int, at: Seconds) -> None:
        self.times[row] = at
        self._cache.clear()

    def keep(self, kept: Rows) -> None:
        """Drop all other rows. The kept ones stay in order."""
        self.documents = [self.documents[row] for row in kept.tolist()]
        self._row_of = {document.id: row for row, document in enumerate(self.documents)}
        for array in self._columns(np.ndarray).values():
            compact(array, kept)
        for column in self._columns(Categorical | Vectors).values():
            column.keep(kept)
        self._cache.clear()
        self._extras.clear()

    def _make_room(self, rows: int) -> None:
        self.vectors.make_room(rows)
        if rows > len(self.times):
            for name, array in self._columns(np.ndarray).items():
                setattr(self, name, with_room(array, rows))
            for column in self._columns(Categorical).values():
                column.make_room(rows)

    def _columns(self, kinds: Any) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, kinds)}

    def state(self) -> State:
        saved = ("times", "last_read", "recent", "analysed")
        columns = {name: getattr(self, name)[: len(self)].copy() for name in saved}
        return {"ids": list(self._row_of), "successors": dict(self.stories.successors), **columns}

    def load(self, state: State, documents: Iterable[Document]) -> Rows:
        """Fill an empty index. Returns the saved rows whose articles still exist."""
        found = {document.id: document for document in documents}
        kept = np.flatnonzero([article in found for article in state["ids"]])
        self._make_room(len(kept))
        for row in kept.tolist():
            document = found[state["ids"][row]]
            # An analysis made after the checkpoint must come from the log, like any other change.
            self.put(document if state["analysed"][row] else replace(document, analysis=None))
        for name in ("times", "last_read", "recent"):
            getattr(self, name)[: len(kept)] = state[name][kept]
        self.stories.successors = dict(state["successors"])
        return kept
