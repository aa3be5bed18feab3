"""Stories as one reader sees them: which they have read, and what lies beneath each lead."""

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import HOUR, SKEW
from mynews.engine.memory.columns import Mask, Rows
from mynews.engine.memory.history import Read
from mynews.engine.ranking.ranker import Request

MOST_BENEATH = 30
SAME_ROUND = 6 * HOUR
"""Outlets report one development within about this long of each other."""
REWORDING = 0.8
"""A report this close to one that was read adds nothing, unless it comes a good deal later."""


class Stories:
    """Each array has an entry for every row of the index."""

    def __init__(self, request: Request) -> None:
        self._index = index = request.index
        reader, count = request.reader, len(index.stories.values)
        self.codes = index.stories.codes[: len(index)].copy()
        """An article that the reader has separated is a story of its own."""
        separated = index.live_rows(sorted(reader.separated))
        self.codes[separated] = count + np.arange(len(separated))
        self._count = count + len(separated)

        # The last place of the array by story takes the -1 of one that is no longer live.
        read = request.read_codes(index.stories, Read.story)
        read = np.where(request.read_rows < 0, read, self.codes[request.read_rows])
        known_until = self._known_until(request, read)[self.codes]
        known = known_until > -np.inf
        self.updates: Mask = known & (index.times[: len(index)] > known_until)
        """Later reports of a story that the reader has read, which add something."""
        self._drop_rewordings(reader.history.reads, read)
        self.spent: Mask = known & ~self.updates
        """The other reports of such a story, and those of a story that they dislike."""

    def _known_until(self, request: Request, read: Rows) -> NDArray[np.float64]:
        """By story: the time up to which the reader knows it."""
        index, history = self._index, request.reader.history
        until = np.full(self._count + 1, -np.inf)
        # A report that is dated ahead would hold back its story's updates until that date.
        marked = request.marked[index.times[request.marked] <= request.now + SKEW]
        np.maximum.at(until, self.codes[marked], index.times[marked])
        at, published = (
            np.array([r.at for r in history.reads]),
            [r.document.time for r in history.reads],
        )
        np.maximum.at(until, read, np.minimum(at, np.add(published, SAME_ROUND)))
        until[self.codes[request.live_rows(read.document.id for read in history.dislikes)]] = np.inf
        return until

    def _drop_rewordings(self, reads: list[Read], stories: Rows) -> None:
        index, rows = self._index, np.flatnonzero(self.updates)
        running = np.zeros(self._count + 1, np.bool_)
        running[self.codes[rows]] = True
        if reads := [reads[place] for place in np.flatnonzero(running[stories]).tolist()]:
            cosines = index.vectors[rows] @ np.array([read.analysis.vector for read in reads]).T
            soon = index.times[rows, None] < [read.document.time + 3 * SAME_ROUND for read in reads]
            self.updates[rows] = ~(soon & (cosines > REWORDING)).any(axis=1)

    def beneath(self, leads: Rows, allowed: Mask) -> list[tuple[str, ...]]:
        """The other reports of each lead's story, newest first."""
        slot_of = np.full(self._count, -1)
        slot_of[self.codes[leads]] = np.arange(len(leads))
        slots = slot_of[self.codes]
        slots[leads] = -1
        rows = np.flatnonzero(allowed & (slots >= 0))
        rows = rows[np.lexsort((self._index.hashes[rows], -self._index.times[rows]))]
        folded: list[list[str]] = [[] for _ in leads]
        for row, slot in zip(rows.tolist(), slots[rows].tolist(), strict=True):
            folded[slot].append(self._index.documents[row].id)
        return [tuple(ids[:MOST_BENEATH]) for ids in folded]
