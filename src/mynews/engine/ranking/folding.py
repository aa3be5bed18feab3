"""Stories as one reader sees them: which they have read, and what lies beneath each lead."""

import numpy as np

from mynews.engine.memory.columns import Mask, Rows
from mynews.engine.ranking.ranker import Request

MOST_BENEATH = 30


class Stories:
    def __init__(self, request: Request) -> None:
        index, reader = request.index, request.reader
        self._index = index
        count = len(index.stories.values)
        self.codes = index.stories.codes[: len(index)].copy()
        """For each row. An article that the reader has separated is a story of its own."""
        separated = index.live_rows(sorted(reader.separated))
        self.codes[separated] = count + np.arange(len(separated))

        # The last place takes the -1 of a story that is no longer live.
        self._read_at = np.full(count + len(separated) + 1, -np.inf)
        np.maximum.at(self._read_at, self.codes[request.marked], index.times[request.marked])
        reads = [read for read in reader.history.reads if read.document.id not in reader.separated]
        codes = index.stories.codes_of(read.analysis.story for read in reads)
        np.maximum.at(self._read_at, codes, [read.at for read in reads])
        disliked = index.live_rows(read.document.id for read in reader.history.dislikes)
        self._read_at[self.codes[disliked]] = np.inf

    def spent(self, rows: Rows) -> Mask:
        """Reports that were already out when the reader read their story, or that they dislike."""
        return self._index.times[rows] <= self._read_at[self.codes[rows]]

    def is_update(self, row: int) -> bool:
        return bool(-np.inf < self._read_at[self.codes[row]] < self._index.times[row])

    def beneath(self, leads: Rows, allowed: Mask) -> list[tuple[str, ...]]:
        """The other reports of each lead's story, newest first."""
        slot_of = np.full(len(self._read_at), -1)
        slot_of[self.codes[leads]] = np.arange(len(leads))
        slots = slot_of[self.codes]
        slots[leads] = -1
        rows = np.flatnonzero(allowed & (slots >= 0))
        rows = rows[np.lexsort((self._index.hashes[rows], -self._index.times[rows]))]
        folded: list[list[str]] = [[] for _ in leads]
        for row, slot in zip(rows.tolist(), slots[rows].tolist(), strict=True):
            folded[slot].append(self._index.documents[row].id)
        return [tuple(ids[:MOST_BENEATH]) for ids in folded]
