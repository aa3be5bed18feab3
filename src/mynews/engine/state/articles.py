"""Decides which articles are live, and loads the others from the archive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

import numpy as np

from mynews.domain.subjects import SUBJECTS
from mynews.domain.times import DAY, Seconds
from mynews.engine.archive import Archive, State
from mynews.engine.clock import MedianClock
from mynews.engine.documents import Document, Floats, Rows
from mynews.engine.state.index import LiveIndex
from mynews.engine.state.popularity import AnonymousCrowd, Crowd, CrowdConfig
from mynews.engine.text.tfidf import Frequencies


@dataclass(frozen=True, slots=True)
class ArticlesConfig:
    live_window: Seconds = 7 * DAY
    """An article stays live for this long after it was published or last read."""
    fewest_live: int = 10_000
    most_live: int = 100_000
    mean_window: int = 10_000
    """The mean vector follows about this many of the latest articles."""


class Articles:
    """The live index, the crowd's counts for its rows, and the archive behind it."""

    def __init__(self, archive: Archive, config: ArticlesConfig, crowd: CrowdConfig) -> None:
        self.archive = archive
        self.index = LiveIndex()
        self.crowd = Crowd(crowd)
        self.frequencies = Frequencies()
        self.mean: Floats = np.zeros(0, np.float32)
        """The mean vector, which features subtract because it says nothing about a user."""
        self.mean_subjects: Floats = np.zeros(len(SUBJECTS), np.float32)
        self.horizon: Seconds | None = None
        """No article that was evicted for its age is later than this. None if all are live."""
        self._config = config
        self._read_clock = MedianClock()
        self._in_use = WeakValueDictionary[str, Document]()
        """The documents that users' states refer to, so that each is in memory once."""
        self._anonymous_crowd: AnonymousCrowd | None = None
        self._analysed = 0
        self._added = self._revived = 0
        """Rows added since the last eviction: as new articles, and by being read."""
        self._eviction_due = 0
        """The number of either at which the next eviction runs."""

    def add(self, document: Document) -> bool:
        """Returns whether it changes an article that a user may have learned from."""
        row, earlier = self.index.row(document.id), self._in_use.get(document.id)
        if row is not None and not self.index.recent[row]:
            row = self._anonymous_crowd = None
        # One user's private articles must not change the statistics behind everyone's scores.
        if row is None:
            if not document.is_private:
                self.frequencies.add(document.terms)
            if self._added >= self._eviction_due:
                self._evict_old()
            self._added += 1
        if document.analysis:
            vector = document.analysis.vector
            self.mean = self.mean if self.mean.size else np.zeros_like(vector)
            if not document.is_private and (row is None or not self.index.analysed[row]):
                self._analysed += 1
                window = min(self._analysed, self._config.mean_window)
                self.mean = self.mean + (vector - self.mean) / window
                subjects = document.analysis.topics()[len(vector) :]
                self.mean_subjects = self.mean_subjects + (subjects - self.mean_subjects) / window
        if earlier:
            self._in_use[document.id] = document
        row = self._put(document)
        self.index.recent[row] = True
        return bool(earlier and earlier.analysis and _content(earlier) != _content(document))

    def regroup(self, documents: Sequence[Document]) -> set[str]:
        """Replace those that are in memory, and return those that a user may have learned from."""
        in_use = {document.id: document for document in documents if document.id in self._in_use}
        self._in_use.update(in_use)
        for document in documents:
            self.index.regroup(document)
        return set(in_use)

    def remove(self, ids: Sequence[str]) -> set[str]:
        """Returns those that a user in memory may have learned from."""
        in_use = {article for article in ids if self._in_use.pop(article, None)}
        if len(rows := self.index.live_rows(ids)):
            self._keep(np.delete(np.arange(len(self.index)), rows))
        return in_use

    def row_for_read(self, document: Document, at: Seconds) -> int | None:
        """Keep a read article live, or bring it back. None if the read itself is long past."""
        self._read_clock.times.append(at)
        if (row := self.index.row(document.id)) is None:
            # The horizon is not enough: if a log's articles were all sent before its events,
            # every read is earlier than the horizon.
            if self.horizon is None or (at <= self.horizon and self._is_long_past(at)):
                return None
            if self._revived >= self._eviction_due:
                self._evict_unread()
            self._revived += 1
            row = self._put(document)
        self.index.last_read[row] = max(self.index.last_read[row], at)
        self.backdate(row, at)
        return row

    def backdate(self, row: int, at: Seconds) -> None:
        """Give an undated article the time of an earlier event on it, unless that is long past."""
        if not self.index.dated[row] and at < self.index.times[row] and not self._is_long_past(at):
            self.index.set_time(row, at)

    def find(self, ids: Iterable[str]) -> dict[str, Document]:
        """Those that exist, live or not."""
        found, missing = {}, []
        for article in ids:
            if document := self._in_use.get(article):
                found[article] = document
            elif document := self.index.document(article):
                found[article] = self._in_use[article] = document
            else:
                missing.append(article)
        if missing and self.horizon is not None:
            for document in self.archive.documents(missing):
                found[document.id] = self._in_use[document.id] = document
        return found

    def archived(self, ids: Sequence[str]) -> list[Document]:
        """Those that exist and are not recent, whether or not the engine has been given them."""
        index, rows = self.index, self.index.rows(ids)
        missing = [ids[place] for place in np.flatnonzero(rows < 0).tolist()]
        live = rows[rows >= 0]
        old = [index.documents[row] for row in live[~index.recent[live]].tolist()]
        return old + (self.archive.documents(missing) if missing else [])

    def anonymous_crowd(self) -> AnonymousCrowd:
        crowd = self._anonymous_crowd
        if crowd is None or crowd.version != self.crowd.clicks.version:
            crowd = self._anonymous_crowd = AnonymousCrowd(self.crowd, self.index)
        return crowd

    def _is_long_past(self, at: Seconds) -> bool:
        return at < self._read_clock.time - self._config.live_window

    def _put(self, document: Document) -> int:
        row = self.index.put(document)
        self.crowd.make_room(len(self.index))
        return row

    def _evict_old(self) -> None:
        """`recent` depends on dates alone. If reads changed it, they would leak to other users."""
        index, config = self.index, self._config
        rows = np.flatnonzero(index.recent[: len(index)])
        count = len(rows)
        if count > config.fewest_live:
            rows = rows[np.lexsort((index.hashes[rows], -index.stated_times[rows]))]
            times = index.stated_times[rows]
            # Take the present from near the top of the list, skipping dates far in the future.
            ahead = np.count_nonzero(times > times[config.fewest_live // 2] + config.live_window)
            present = times[ahead + config.fewest_live // 100]
            recent = int(np.count_nonzero(times >= present - config.live_window))
            count = min(max(recent, config.fewest_live), config.most_live)
            if count < len(rows):
                self.horizon = float(times[count])
                # A pinned or boosted article stays, however old.
                index.recent[rows[count:]] = index.promoted_until[rows[count:]] > present
                self._evict_unread()
        self._added = 0
        self._eviction_due = max(count, config.fewest_live) * 11 // 10 - count

    def _evict_unread(self) -> None:
        """Of the articles that are not recent, keep only those that are being read."""
        index, window, now = self.index, self._config.live_window, self._read_clock.time
        recent, last_read = index.recent[: len(index)], index.last_read[: len(index)]
        # Without this cap, a read dated in the future would keep its article live until then.
        np.minimum(last_read, max(now, self.horizon or now) + window, out=last_read)
        rows = np.flatnonzero(~recent & (last_read > now - window))
        rows = rows[np.lexsort((index.hashes[rows], -last_read[rows]))]
        most = self._config.most_live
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
            "mean_subjects": self.mean_subjects,
            "analysed": self._analysed,
            "horizon": self.horizon,
            "read_times": np.array(self._read_clock.times),
            "eviction": [self._added, self._revived, self._eviction_due],
        }

    def load(self, state: State) -> None:
        ids = state["index"]["ids"]
        kept = self.index.load(state["index"], self.archive.documents(ids))
        self.crowd.load(state["crowd"], len(ids))
        self.crowd.keep(kept, len(ids))
        self.frequencies.load(state["frequencies"])
        self.mean, self._analysed = state["mean"], state["analysed"]
        self.mean_subjects, self.horizon = state["mean_subjects"], state["horizon"]
        self._read_clock.times.extend(state["read_times"].tolist())
        self._added, self._revived, self._eviction_due = state["eviction"]


def _content(document: Document) -> tuple[object, ...]:
    analysis = document.analysis
    text = document.title, document.summary, document.source, document.terms.tobytes()
    meaning = analysis and (
        analysis.vector.tobytes(),
        analysis.category,
        analysis.story,
        analysis.thread,
        analysis.format,
        analysis.subjects.tobytes(),
    )
    return text, meaning, document.extra, document.embargo_end, document.feeds is None
