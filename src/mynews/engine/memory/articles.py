"""Which articles are live, and how the others are found."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakValueDictionary

import numpy as np

from mynews.engine.archive import Archive, State
from mynews.engine.documents import Document, Floats, Seconds
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.crowd import Crowd
from mynews.engine.memory.index import LiveIndex
from mynews.engine.text.tfidf import Frequencies
from mynews.engine.tuning import Tuning

AVERAGED = 10_000
"""The mean vector follows about this many of the latest articles."""


class Articles:
    """The live index, with the crowd's counts in step with it, and the archive behind it."""

    def __init__(self, archive: Archive, tuning: Tuning) -> None:
        self.index = LiveIndex()
        self.crowd = Crowd()
        self.frequencies = Frequencies()
        self.mean: Floats = np.zeros(0, np.float32)
        """What all articles have in common, which says nothing about a reader's taste."""
        self.horizon: Seconds | None = None
        """No evicted article was active after this. None if all are still live."""
        self._last_read: Seconds = 0.0
        self._archive, self._tuning = archive, tuning
        self._held = WeakValueDictionary[str, Document]()
        """Readers share these, so a popular article is in memory once."""
        self._analysed = 0
        self._next_eviction = 0

    def add(self, document: Document) -> bool:
        """Returns whether it changes an article that a reader may have learned from."""
        row, held = self.index.row(document.id), self._held.get(document.id)
        if row is None:
            self.frequencies.add(document.terms)
        if document.analysis and (row is None or not self.index.analysed[row]):
            self._average(document.analysis.vector)
        if held:
            self._held[document.id] = document
        self.admit(document)
        return bool(held and held.analysis and _content(held) != _content(document))

    def admit(self, document: Document) -> int:
        """Make an article live. Returns its row."""
        if len(self.index) >= self._next_eviction and self.index.row(document.id) is None:
            self._evict()
        row = self.index.put(document)
        self.crowd.make_room(len(self.index))
        return row

    def row_for_read(self, document: Document, at: Seconds) -> int | None:
        """A read brings an archived article back, unless the read itself is long past."""
        self._last_read = max(self._last_read, at)
        row = self.index.row(document.id)
        if row is not None or self.horizon is None:
            return row
        # The horizon alone will not do: where a log's articles were all sent ahead of its events,
        # every read lies behind it.
        is_past = at <= self.horizon and at < self._last_read - self._tuning.live_window
        return None if is_past else self.admit(document)

    def remove(self, ids: Sequence[str]) -> set[str]:
        """Returns those that a reader in memory may have learned from."""
        held = {article for article in ids if self._held.pop(article, None)}
        if len(rows := self.index.live_rows(ids)):
            self._keep(np.delete(np.arange(len(self.index)), rows))
        return held

    def find(self, ids: Iterable[str]) -> dict[str, Document]:
        """Those that exist, live or not."""
        found, missing = {}, []
        for article in ids:
            if document := self._held.get(article):
                found[article] = document
            elif (row := self.index.row(article)) is not None:
                found[article] = self._held[article] = self.index.documents[row]
            else:
                missing.append(article)
        if missing and self.horizon is not None:
            for document in self._archive.documents(missing):
                found[document.id] = self._held[document.id] = document
        return found

    @contextmanager
    def hosting(self, guests: Iterable[Document]) -> Iterator[None]:
        """Give archived articles rows for the length of one request."""
        size = len(self.index)
        try:
            for guest in guests:
                if self.index.row(guest.id) is None:
                    self.index.put(guest)
            self.crowd.make_room(len(self.index))
            yield
        finally:
            self.index.truncate(size)

    def archived(self, ids: Iterable[str]) -> list[Document]:
        """Those that exist and are not live."""
        return list(self.find(id_ for id_ in ids if self.index.row(id_) is None).values())

    def latest(self, user: str | None, before: Seconds, count: int) -> list[Document]:
        return self._archive.latest(user, before, count)

    def _average(self, vector: Floats) -> None:
        self._analysed += 1
        mean = self.mean if self.mean.size else np.zeros_like(vector)
        self.mean = mean + (vector - mean) / min(self._analysed, AVERAGED)

    def _evict(self) -> None:
        tuning, size = self._tuning, len(self.index)
        if size > tuning.fewest_live:
            active = self.index.active[:size]
            order = np.lexsort((self.index.hashes[:size], -active))
            # The log's own clock, read a little way down so that a few wrong dates cannot move it.
            clock = active[order[tuning.fewest_live // 100]]
            recent = int((active >= clock - tuning.live_window).sum())
            count = min(max(recent, tuning.fewest_live), tuning.most_live)
            if count < size:
                self.horizon = float(active[order[count]])
                # Wherever in time the readers are, what they are reading stays too.
                age = self._last_read - active
                being_read = np.flatnonzero((age >= 0) & (age <= tuning.live_window))
                self._keep(np.union1d(order[:count], being_read[: tuning.most_live - count]))
        self._next_eviction = max(len(self.index), tuning.fewest_live) * 11 // 10

    def _keep(self, kept: Rows) -> None:
        self.crowd.keep(kept, len(self.index))
        self.index.keep(kept)

    def state(self) -> State:
        return {
            "index": self.index.state(),
            "crowd": self.crowd.state(len(self.index)),
            "frequencies": self.frequencies.state(),
            "mean": self.mean,
            "analysed": self._analysed,
            "horizon": self.horizon,
            "last_read": self._last_read,
            "next_eviction": self._next_eviction,
        }

    def load(self, state: State) -> None:
        ids = state["index"]["ids"]
        kept = self.index.load(state["index"], self._archive.documents(ids))
        self.crowd.load(state["crowd"])
        self.crowd.keep(kept, len(ids))
        self.frequencies = Frequencies.restore(state["frequencies"])
        self.mean, self._analysed = state["mean"], state["analysed"]
        self.horizon, self._next_eviction = state["horizon"], state["next_eviction"]
        self._last_read = state["last_read"]


def _content(document: Document) -> tuple[object, ...]:
    analysis = document.analysis
    meaning = analysis and (analysis.vector.tobytes(), analysis.category, analysis.story)
    return document.title, document.source, document.terms.tobytes(), meaning
