"""What one reader has read, starred and rated."""

import math
from bisect import insort
from collections.abc import Mapping
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Analysis, Document
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.index import LiveIndex, stable_hash

MARKS = 20_000
"""Beyond these, the oldest marks are packed into arrays, by the hashes of their ids."""
PACK_EVERY = 1_000
READS = 200
DISLIKES = 50

SKIM_GAP: Seconds = 10.0
SKIM_LENGTH = 12
"""More weak reads than this, each within the gap of the last, are scrolling and not reading."""


class Mark(NamedTuple):
    """Where a reader stands with an article, and how much of that has been learned."""

    read: float | None = None
    """The weight of their strongest read."""
    starred: bool = False
    rating: int = 0
    learned: float = 0.0
    """The `strength` that the reader's profile holds. It lags while the article is awaited."""

    @property
    def strength(self) -> float:
        """1 for an article opened, more for a star or a like, and -1 for a dislike."""
        return -1.0 if self.rating < 0 else (self.read or 0.0) + self.starred + self.rating


class Read(NamedTuple):
    document: Document
    analysis: Analysis
    at: Seconds
    weight: float

    def published(self) -> Seconds:
        """The article's time. An undated one was out by the time that it was read."""
        return self.document.time if self.document.dated else min(self.document.time, self.at)

    def story(self) -> str:
        return self.analysis.story

    def original(self) -> str:
        return self.analysis.original

    def category(self) -> str:
        return self.analysis.category

    def section(self) -> str:
        return self.analysis.category.partition("/")[0]

    def source(self) -> str:
        return self.document.source


class History:
    def __init__(self) -> None:
        self.marks: dict[str, Mark] = {}
        """The latest marks. Every marked article is hidden from the reader's editions."""
        self._hashes = np.zeros(0, np.int64)
        """Of the older marks' ids, sorted."""
        self._packed = np.zeros((0, len(Mark._fields)))
        """A row for each of those, with NaN for None. Neither array is ever written to."""
        self.reads: list[Read] = []
        """The latest that taught something, in order of time."""
        self.dislikes: list[Read] = []
        self._skim: list[str] = []
        self._skimmed_at: Seconds = 0.0

    @property
    def bytes(self) -> int:
        return 150 * len(self.marks) + self._hashes.nbytes + self._packed.nbytes

    def mark_on(self, article: str) -> Mark:
        if (place := self._place(article)) is None:
            return self.marks.get(article, Mark())
        read, starred, rating, learned = self._packed[place].tolist()
        return Mark(None if math.isnan(read) else read, bool(starred), int(rating), learned)

    def mark(self, article: str, mark: Mark) -> None:
        if (place := self._place(article)) is not None:
            self._hashes = np.delete(self._hashes, place)
            self._packed = np.delete(self._packed, place, axis=0)
        if mark == Mark():
            self.marks.pop(article, None)
            return
        self.marks[article] = mark

    def marked_rows(self, index: LiveIndex) -> Rows:
        rows, hashes = index.live_rows(self.marks), self._hashes
        if not len(hashes):
            return rows
        live = index.hashes[: len(index)]
        packed = hashes.take(np.searchsorted(hashes, live), mode="clip") == live
        return np.append(rows, np.flatnonzero(packed))

    def pack(self, index: LiveIndex) -> None:
        """Pack the oldest surplus marks, but none whose article is live or among the kept reads."""
        if len(self.marks) > MARKS and len(self.marks) % PACK_EVERY == 0:
            kept = {read.document.id for read in self.reads + self.dislikes}
            idle = [id_ for id_ in self.marks if index.row(id_) is None and id_ not in kept]
            if surplus := idle[: len(self.marks) - MARKS]:
                hashes = np.append(self._hashes, list(map(stable_hash, surplus)))
                marks = np.array([self.marks.pop(article) for article in surplus], np.float64)
                order = np.argsort(hashes)
                self._hashes, self._packed = hashes[order], np.vstack([self._packed, marks])[order]

    def _place(self, article: str) -> int | None:
        """Among the packed marks."""
        if not len(self._hashes) or article in self.marks:
            return None
        wanted = stable_hash(article)
        place = int(np.searchsorted(self._hashes, wanted))
        return place if wanted in self._hashes[place : place + 1] else None

    def with_reads(self, reads: list[Read], dislikes: list[Read]) -> Self:
        """A history to look at, with the same marks."""
        other = copy(self)
        other.reads, other.dislikes = reads, dislikes
        return other

    def keep(self, read: Read) -> None:
        """Old reads that arrive late, as in an import, cannot push out newer ones."""
        reads, limit = (self.reads, READS) if read.weight > 0 else (self.dislikes, DISLIKES)
        insort(reads, read, key=lambda kept: kept.at)
        del reads[:-limit]

    def redate(self, after: Seconds, to: Seconds) -> None:
        for reads in (self.reads, self.dislikes):
            moved = [read._replace(at=to) for read in reads if read.at > after]
            sound = [read for read in reads if read.at <= after]
            reads[:] = sorted(moved + sound, key=lambda read: read.at)

    def drop(self, article: str) -> Read | None:
        for reads in (self.reads, self.dislikes):
            for place, read in enumerate(reads):
                if read.document.id == article:
                    return reads.pop(place)
        return None

    def skimmed(self, article: str, at: Seconds) -> list[str]:
        """Note a weak read. Returns the articles that it shows to have been scrolled past."""
        if abs(at - self._skimmed_at) > SKIM_GAP:
            self._skim = []
        self._skimmed_at = at
        if len(self._skim) > SKIM_LENGTH:
            return [article]
        self._skim.append(article)
        return list(self._skim) if len(self._skim) > SKIM_LENGTH else []

    def state(self) -> State:
        return {
            "marks": dict(self.marks),
            "packed": [self._hashes, self._packed],
            "kept": [[r.document.id, r.at, r.weight] for r in self.reads + self.dislikes],
            "skim": list(self._skim),
            "skimmed_at": self._skimmed_at,
        }

    def load(self, state: State, documents: Mapping[str, Document]) -> None:
        self.marks = {article: Mark(*mark) for article, mark in state["marks"].items()}
        self._hashes, self._packed = state["packed"]
        self._skim, self._skimmed_at = list(state["skim"]), state["skimmed_at"]
        for article, at, weight in state["kept"]:
            if (document := documents.get(article)) and document.analysis:
                self.keep(Read(document, document.analysis, at, weight))
