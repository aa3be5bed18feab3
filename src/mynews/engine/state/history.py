"""What one user has read, starred and rated."""

from bisect import insort
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mynews.domain.marks import Mark
from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Analysis, Document, Rows
from mynews.engine.state.index import LiveIndex, stable_hash

_UNMARKED = Mark()
_CLEARED = Mark(read=True)
"""Marked as read without being opened, as a tidy reader does with nearly every article."""
_PACK_EVERY = 1_000


@dataclass(frozen=True, slots=True)
class HistoryConfig:
    kept_reads: int = 200
    kept_dislikes: int = 50
    unpacked_marks: int = 20_000
    """Older marks than these are packed into arrays, by the hashes of their ids."""


class Read(NamedTuple):
    document: Document
    analysis: Analysis
    at: Seconds
    weight: float
    sought: bool = False
    """Whether the user found it for themselves, and was not offered it in a list."""

    def published(self) -> Seconds:
        """The article's time. An undated one was out by the time that it was read."""
        return self.document.time if self.document.dated else min(self.document.time, self.at)

    def story(self) -> str:
        return self.analysis.story

    def thread(self) -> str:
        return self.analysis.thread or self.analysis.story

    def original(self) -> str:
        return self.analysis.original

    def category(self) -> str:
        return self.analysis.category


class History:
    def __init__(self, config: HistoryConfig) -> None:
        self._config = config
        self.reads: list[Read] = []
        """The latest that taught something, in order of time."""
        self.dislikes: list[Read] = []
        self.descriptions: dict[str, list[Read]] = {}
        """The texts of each typed interest, by its name."""
        self.marks: dict[str, Mark] = {}
        """The latest marks. Every marked article is hidden from the user's editions."""
        self._hashes = np.zeros(0, np.int64)
        """Of the older marks' ids, in two sorted runs. The second is of those that are cleared."""
        self._packed = np.zeros((0, len(Mark._fields)))
        """A row for each in the first run. Both arrays are replaced, and never written to."""
        self._learned: dict[str, float] = {}
        """The strength that the profile holds, where it lags behind the mark's."""

    @property
    def bytes(self) -> int:
        return 150 * len(self.marks) + self._hashes.nbytes + self._packed.nbytes

    def __contains__(self, article: object) -> bool:
        return self.mark_on(str(article)) != _UNMARKED

    def rests_on(self, articles: Collection[str]) -> bool:
        """Whether any of them is recently marked, or describes an interest."""
        texts = (text.document.id for texts in self.descriptions.values() for text in texts)
        return not self.marks.keys().isdisjoint(articles) or any(id_ in articles for id_ in texts)

    def mark_on(self, article: str) -> Mark:
        if (place := self._packed_place(article)) is None:
            return self.marks.get(article, _UNMARKED)
        if place >= len(self._packed):
            return _CLEARED
        read, starred, rating, separated, weight, dwell = self._packed[place].tolist()
        dwell = None if np.isnan(dwell) else dwell
        return Mark(bool(read), bool(starred), int(rating), bool(separated), weight, dwell)

    def set_mark(self, article: str, mark: Mark) -> bool:
        """Returns whether the profile now has something to learn or unlearn."""
        learned = self._learned.pop(article, self.mark_on(article).strength)
        if (place := self._packed_place(article)) is not None:
            self._hashes = np.delete(self._hashes, place)
            if place < len(self._packed):
                self._packed = np.delete(self._packed, place, axis=0)
        self.marks[article] = mark
        if mark == _UNMARKED:
            del self.marks[article]
        if mark.strength != learned:
            self._learned[article] = learned
        return article in self._learned

    def unlearned(self, article: str) -> tuple[float, float]:
        """The strength that the profile holds, and the mark's."""
        strength = self.mark_on(article).strength
        return self._learned.get(article, strength), strength

    def take_unlearned(self, article: str) -> tuple[float, float]:
        """As `unlearned`, after which the profile counts as holding the mark's strength."""
        strengths = self.unlearned(article)
        self._learned.pop(article, None)
        return strengths

    def marked_rows(self, index: LiveIndex) -> Rows:
        rows, live = index.live_rows(self.marks), index.hashes[: len(index)]
        for hashes in filter(len, self._runs()):
            packed = hashes.take(np.searchsorted(hashes, live), mode="clip") == live
            rows = np.append(rows, np.flatnonzero(packed))
        return rows

    def pack(self, index: LiveIndex) -> None:
        """Pack the oldest surplus marks, but none whose article is live or among the kept reads."""
        excess = len(self.marks) - self._config.unpacked_marks
        if excess > 0 and len(self.marks) % _PACK_EVERY == 0:
            kept = {read.document.id for read in self.reads + self.dislikes}
            idle = [id_ for id_ in self.marks if index.row(id_) is None and id_ not in kept]
            if surplus := idle[:excess]:
                self._pack({stable_hash(article): self.marks.pop(article) for article in surplus})

    def _pack(self, by_hash: dict[int, Mark]) -> None:
        whole = {hash_: mark for hash_, mark in by_hash.items() if mark != _CLEARED}
        first, second = (
            np.append(run, np.fromiter(new, np.int64))
            for run, new in zip(self._runs(), (whole, by_hash.keys() - whole), strict=True)
        )
        marks = np.array(list(whole.values()), np.float64).reshape(-1, len(Mark._fields))
        order = np.argsort(first)
        self._hashes = np.append(first[order], np.sort(second, kind="stable"))
        self._packed = np.vstack([self._packed, marks])[order]

    def _runs(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return self._hashes[: len(self._packed)], self._hashes[len(self._packed) :]

    def _packed_place(self, article: str) -> int | None:
        if not len(self._hashes) or article in self.marks:
            return None
        wanted = stable_hash(article)
        for start, hashes in zip((0, len(self._packed)), self._runs(), strict=True):
            place = int(hashes.searchsorted(wanted))
            if place < len(hashes) and hashes[place] == wanted:
                return start + place
        return None

    def add(self, read: Read) -> None:
        """Old reads that arrive late, as in an import, cannot push out newer ones."""
        reads, limit = self.reads, self._config.kept_reads
        if read.weight <= 0:
            reads, limit = self.dislikes, self._config.kept_dislikes
        insort(reads, read, key=lambda kept: kept.at)
        del reads[:-limit]

    def drop(self, article: str) -> Read | None:
        for reads in (self.reads, self.dislikes):
            for place, read in enumerate(reads):
                if read.document.id == article:
                    return reads.pop(place)
        return None

    def redate(self, after: Seconds, to: Seconds) -> None:
        for reads in (self.reads, self.dislikes, *self.descriptions.values()):
            moved = [read._replace(at=to) for read in reads if read.at > after]
            sound = [read for read in reads if read.at <= after]
            reads[:] = sorted(moved + sound, key=lambda read: read.at)

    def state(self) -> State:
        return {
            "marks": dict(self.marks),
            "packed": [self._hashes, self._packed],
            "learned": dict(self._learned),
            "kept": saved_reads(self.reads + self.dislikes),
            "descriptions": {name: saved_reads(texts) for name, texts in self.descriptions.items()},
        }

    def load(self, state: State, documents: Mapping[str, Document]) -> None:
        self.marks = {article: Mark(*mark) for article, mark in state["marks"].items()}
        self._hashes, self._packed = state["packed"]
        self._learned = dict(state["learned"])
        for read in loaded_reads(state["kept"], documents):
            self.add(read)
        texts = {
            name: loaded_reads(saved, documents) for name, saved in state["descriptions"].items()
        }
        self.descriptions = {name: texts[name] for name in texts if texts[name]}


def saved_reads(reads: Iterable[Read]) -> list[list[Any]]:
    return [[read.document.id, read.at, read.weight, read.sought] for read in reads]


def loaded_reads(saved: list[list[Any]], documents: Mapping[str, Document]) -> list[Read]:
    """Those whose articles still exist."""
    return [
        Read(document, document.analysis, *details)
        for article, *details in saved
        if (document := documents.get(article)) and document.analysis
    ]
