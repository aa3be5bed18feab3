"""A reader's kept reads as arrays, made once for each request."""

from functools import cached_property

import numpy as np

from mynews.engine.documents import HOUR, Floats, Seconds
from mynews.engine.interests.tree import TreeView
from mynews.engine.ranking.ranker import Request

LASTING = 100
RECENT = 4
"""Half-lives, in reads and not in days, so that a holiday changes nothing."""

VISIT: Seconds = HOUR / 2


def unit(vector: Floats) -> Floats:
    return vector / (float(np.sqrt(vector @ vector)) or 1.0)


class Taste:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.reads = request.reader.history.reads

    @property
    def is_visiting(self) -> bool:
        """Whether the reader is in the middle of a visit, rather than coming back."""
        return bool(self.reads) and self.request.now - self.reads[-1].at < VISIT

    @cached_property
    def vectors(self) -> Floats:
        """(reads, dimensions), oldest first."""
        return np.array([read.analysis.vector for read in self.reads], np.float32)

    @cached_property
    def strengths(self) -> Floats:
        return np.array([read.weight for read in self.reads], np.float32)

    @cached_property
    def weights(self) -> Floats:
        return self._fading(LASTING)

    @cached_property
    def tree(self) -> TreeView:
        return self.request.reader.tree.view(self.request.now)

    def centroid(self, half_life: float = LASTING) -> Floats:
        """The direction in which these reads differ from the average article."""
        weights = self._fading(half_life)
        return unit(weights @ self.vectors / weights.sum() - self.request.articles.mean)

    def _fading(self, half_life: float) -> Floats:
        ages = np.arange(len(self.reads) - 1, -1, -1, dtype=np.float32)
        return self.strengths * np.exp2(-np.minimum(ages / half_life, 30))
