"""A reader's kept reads as arrays, made once for each request."""

from functools import cached_property

import numpy as np

from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.engine.interests.tree import TreeView
from mynews.engine.memory.columns import Rows
from mynews.engine.memory.crowd import VISIT
from mynews.engine.ranking.ranker import Candidates, Request

LASTING = 100
LATELY = 10
RECENT = 4
"""Half-lives, in reads and not in days, so that a holiday changes nothing."""


def unit(vector: Floats) -> Floats:
    return vector / (float(np.sqrt(vector @ vector)) or 1.0)


class Taste:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.reads = request.reader.history.reads
        self._cosines: dict[Candidates, Floats] = {}

    @property
    def is_visiting(self) -> bool:
        """Whether the reader is in the middle of a visit, rather than coming back."""
        return bool(self.reads) and self.request.now - self.reads[-1].at < VISIT

    @property
    def last_visit(self) -> Seconds | None:
        """When the reader last read before this visit."""
        before = self.request.now - VISIT
        return next((read.at for read in reversed(self.reads) if read.at < before), None)

    @cached_property
    def rows(self) -> Rows:
        """Those of the reads that are live, oldest first."""
        return self.request.read_rows[self.request.read_rows >= 0]

    @cached_property
    def vectors(self) -> Floats:
        """(reads, dimensions), oldest first."""
        if len(self.rows) == len(self.reads):
            return self.request.index.vectors[self.rows]
        return np.array([read.analysis.vector for read in self.reads], np.float32)

    @cached_property
    def strengths(self) -> Floats:
        return np.array([read.weight for read in self.reads], np.float32)

    @cached_property
    def weights(self) -> Floats:
        return self.fading(LASTING)

    @cached_property
    def tree(self) -> TreeView:
        return self.request.reader.tree.view(self.request.now)

    def cosines(self, candidates: Candidates) -> Floats:
        """(candidates, reads). The costliest product, so the signals and the reasons share it."""
        if candidates not in self._cosines:
            self._cosines[candidates] = candidates.dot(self.vectors)
        return self._cosines[candidates]

    def centroid(self, half_life: float = LASTING) -> Floats:
        """The direction in which these reads differ from the average article."""
        weights = self.fading(half_life)
        return unit(weights @ self.vectors / weights.sum() - self.request.articles.mean)

    def fading(self, half_life: float) -> Floats:
        """A weight for each read."""
        ages = np.arange(len(self.reads) - 1, -1, -1, dtype=np.float32)
        return np.asarray(self.strengths * np.exp2(-np.minimum(ages / half_life, 30)))
