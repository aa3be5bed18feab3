"""Which articles are live, and how the others are found."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakValueDictionary

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.archive import Archive, State
from mynews.engine.clock import MedianClock
from mynews.engine.documents import Document, Floats
from mynews.engine.memory.anonymous import AnonymousCrowd, Peer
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
        """No article that was evicted for its age is later than this. None if all are live."""
        self._reading = MedianClock()
        """Where in time the readers are."""
        self._archive, self._tuning = archive, tuning
        self._held = WeakValueDictionary[str, Document]()
        """Readers share these, so a popular article is in memory once."""
        self._anonymous: tuple[int, AnonymousCrowd] | None = None
        """With the number of changes that the trail had when it was made."""
        self._peers: dict[int, Peer] = {}
        """The last that were asked for, so that their trees need not be grown again."""
        self._guests: list[int] = []
        self._analysed = 0
        self._added = self._revived = 0
        """How many rows have come since the last eviction, as articles and by being read."""
        self._due = 0
        """The number of either at which the next eviction is made."""

    def add(self, document: Document) -> bool:
        """Returns whether it changes an article that a reader may have learned from."""
        row, held = self.index.row(document.id), self._held.get(document.id)
        if row is not None and not self.index.recent[row]:
            row = self._anonymous = None
        # One reader's imports and texts must not move what everyone's scores are measured against.
        is_news = document.feeds != frozenset()
        if row is None:
            if is_news:
                self.frequencies.add(document.terms)
            if self._added >= self._due:
                self._evict_old()
            self._added += 1
        if document.analysis and not self.mean.size:
            self.mean = np.zeros_like(document.analysis.vector)
        if is_news and document.analysis and (row is None or not self.index.analysed[row]):
            self._average(document.analysis.vector)
        if held:
            self._held[document.id] = document
        row = self._admit(document)
        self.index.recent[row] = True
        return bool(held and held.analysis and _content(held) != _content(document))

    def row_for_read(self, document: Document, at: Seconds) -> int | None:
        """A read keeps an article live or brings it back, unless the read itself is long past."""
        self._reading.tick(at)
        if (row := self.index.row(document.id)) is None:
            # The horizon alone will not do: where a log's articles were all sent ahead of its
            # events, every read lies behind it.
            if self.horizon is None or (at <= self.horizon and self._is_long_past(at)):
                return None
            if self._revived >= self._due:
                self._evict_unread()
            self._revived += 1
            row = self._admit(document)
        self.index.last_read[row] = max(self.index.last_read[row], at)
        self.notice(row, at)
        return row

    def notice(self, row: int, at: Seconds) -> None:
        """An event shows that an undated article was out by then, unless it is dated far back."""
        if not self.index.dated[row] and at < self.index.times[row] and not self._is_long_past(at):
            self.index.backdate(row, at)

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

    def anonymous_crowd(self) -> AnonymousCrowd:
        trail, size = self.crowd.trail, len(self.index)
        if self._anonymous is None or self._anonymous[0] != trail.changes:
            recent = self.index.recent[:size].copy()
            recent[self._guests] = False
            self._anonymous = trail.changes, AnonymousCrowd(trail, recent)
        self._anonymous[1].make_room(size)
        return self._anonymous[1]

    def anonymous_peers(self, user: str | None, count: int) -> list[Peer]:
        """The others who read last in the anonymous crowd, latest first."""
        crowd = self.anonymous_crowd()
        numbers = crowd.latest_readers(count, but=self.crowd.trail.number(user or ""))
        self._peers = {n: self._peers.get(n) or Peer(None, self._tuning.tree) for n in numbers}
        for number, peer in self._peers.items():
            peer.history.reads = crowd.reads_of(number, self.index)
        return list(self._peers.values())

    @contextmanager
    def hosting(self, guests: Iterable[Document]) -> Iterator[None]:
        """Count archived articles as recent, with rows, for the length of one request."""
        size, hosted = len(self.index), len(self._guests)
        try:
            for guest in guests:
                if (row := self.index.row(guest.id)) is None:
                    row = self.index.put(guest)
                if not self.index.recent[row]:
                    self.index.recent[row] = True
                    self._guests.append(row)
            self.crowd.make_room(len(self.index))
            yield
        finally:
            self.index.recent[self._guests[hosted:]] = False
            del self._guests[hosted:]
            self.index.truncate(size)

    def archived(self, ids: Sequence[str]) -> list[Document]:
        """Those that exist and are not recent, whether or not the engine has been given them."""
        index, rows = self.index, self.index.rows(ids)
        missing = [ids[place] for place in np.flatnonzero(rows < 0).tolist()]
        live = rows[rows >= 0]
        kept = [index.documents[row] for row in live[~index.recent[live]].tolist()]
        return kept + (self._archive.documents(missing) if missing else [])

    def latest(self, user: str | None, before: Seconds, count: int) -> list[Document]:
        return self._archive.latest(user, before, count)

    def _average(self, vector: Floats) -> None:
        self._analysed += 1
        self.mean = self.mean + (vector - self.mean) / min(self._analysed, AVERAGED)

    def _is_long_past(self, at: Seconds) -> bool:
        return at < self._reading.time - self._tuning.live_window

    def _admit(self, document: Document) -> int:
        row = self.index.put(document)
        self.crowd.make_room(len(self.index))
        return row

    def _evict_old(self) -> None:
        """No read has a say in which articles are recent, or it would change a discreet list."""
        index, tuning = self.index, self._tuning
        rows = np.flatnonzero(index.recent[: len(index)])
        count = len(rows)
        if count > tuning.fewest_live:
            rows = rows[np.lexsort((index.hashes[rows], -index.stated[rows]))]
            times = index.stated[rows]
            # The articles' own clock, read a little way down and past any that stand far ahead
            # of the rest, so that wrong dates cannot move it.
            ahead = np.count_nonzero(times > times[tuning.fewest_live // 2] + tuning.live_window)
            clock = times[ahead + tuning.fewest_live // 100]
            recent = int(np.count_nonzero(times >= clock - tuning.live_window))
            count = min(max(recent, tuning.fewest_live), tuning.most_live)
            if count < len(rows):
                self.horizon = float(times[count])
                index.recent[rows[count:]] = False
                self._evict_unread()
        self._added = 0
        self._due = max(count, tuning.fewest_live) * 11 // 10 - count

    def _evict_unread(self) -> None:
        """Of the articles that are not recent, keep those that are being read."""
        index, window, now = self.index, self._tuning.live_window, self._reading.time
        recent, last_read = index.recent[: len(index)], index.last_read[: len(index)]
        # Or a read dated ahead would keep its article live until that date.
        np.minimum(last_read, max(now, self.horizon or now) + window, out=last_read)
        rows = np.flatnonzero(~recent & (last_read > now - window))
        rows = rows[np.lexsort((index.hashes[rows], -last_read[rows]))]
        most = self._tuning.most_live
        room = max(most - np.count_nonzero(recent), most // 10)
        self._keep(np.union1d(np.flatnonzero(recent), rows[:room]))
        self._revived = 0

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
            "reading": self._reading.state(),
            "eviction": [self._added, self._revived, self._due],
        }

    def load(self, state: State) -> None:
        ids = state["index"]["ids"]
        kept = self.index.load(state["index"], self._archive.documents(ids))
        self.crowd.load(state["crowd"])
        self.crowd.keep(kept, len(ids))
        self.frequencies = Frequencies.restore(state["frequencies"])
        self.mean, self._analysed = state["mean"], state["analysed"]
        self.horizon = state["horizon"]
        self._added, self._revived, self._due = state["eviction"]
        self._reading.load(state["reading"])


def _content(document: Document) -> tuple[object, ...]:
    analysis = document.analysis
    meaning = analysis and (analysis.vector.tobytes(), analysis.category, analysis.story)
    disclosure = document.out_at, document.feeds is None
    return document.title, document.source, document.terms.tobytes(), meaning, disclosure
