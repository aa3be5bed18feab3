"""The crowd as an account may know it: only the reads of articles that five have read."""

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.interests.tree import TreeSettings, TreeView
from mynews.engine.memory.columns import Mask
from mynews.engine.memory.crowd import QUORUM, VISIT, Crowd
from mynews.engine.memory.history import READS, Read
from mynews.engine.memory.index import LiveIndex
from mynews.engine.memory.reader import Reader
from mynews.engine.memory.trail import Trail

LATEST = 16_000
"""So many of those reads are counted, since they are counted afresh after each new one."""


class AnonymousCrowd(Crowd):
    """It is just what it would be if the other reads had never been made.

    It has no showings, since what one reader is shown follows from all that they have read.
    """

    def __init__(self, whole: Trail, recent: Mask) -> None:
        """Only `recent` rows count: how long the others stay live depends on everyone's reads."""
        super().__init__()
        self.make_room(len(recent))
        rows = whole.rows[: whole.size]
        # Shifted by one, so that entries whose article has gone fall into a bin of their own.
        enough = np.bincount(rows + 1, minlength=len(recent) + 1) >= QUORUM
        enough &= np.append(False, recent)
        self.trail = trail = whole.only(np.flatnonzero(enough[rows + 1])[-LATEST:])
        rows, times = trail.rows[1:], trail.times[1:]
        opening = times - trail.times[trail.before[1:]] > VISIT
        self.reads.add_each(rows, times)
        self.openers.add_each(rows[opening], times[opening])

    @property
    def population(self) -> int:
        # Each reader has one entry that no other of theirs follows.
        return int(np.count_nonzero(self.trail.after[1:] == 0))

    def latest_readers(self, count: int, but: int) -> list[int]:
        """The numbers of those who read last, latest first."""
        numbers = self.trail.readers[1:][self.trail.after[1:] == 0][::-1]
        return list(numbers[numbers != but][:count].tolist())

    def reads_of(self, number: int, index: LiveIndex) -> list[Read]:
        entries = np.flatnonzero(self.trail.readers == number)[-READS:]
        documents = [index.documents[row] for row in self.trail.rows[entries].tolist()]
        return [
            Read(document, document.analysis, at, 1.0)
            for document, at in zip(documents, self.trail.times[entries].tolist(), strict=True)
            if document.analysis
        ]


class Peer(Reader):
    """Another reader, known only by some of their reads."""

    def view(self, settings: TreeSettings, now: Seconds) -> TreeView:
        return self.grown_tree(settings).view(now)
