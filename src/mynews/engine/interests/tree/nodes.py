"""A node of the tree: its reads, and the content and energy that follow from them."""

import math
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from mynews.domain.times import Seconds
from mynews.engine.documents import Analysis, Document, Floats
from mynews.engine.interests.tree.settings import TreeSettings

ROOT = ""
FADED = 1e-6
"""An energy too small to matter, and still large enough to divide by."""


@lru_cache(maxsize=4096)
def lineage(category: str) -> tuple[str, ...]:
    """The ids of the category nodes from the root down to this one.

    >>> lineage("sport/tennis")
    ('', 'sport', 'sport/tennis')
    """
    parts = [part for part in category.split("/") if part]
    return tuple("/".join(parts[:depth]) for depth in range(len(parts) + 1))


class Read(NamedTuple):
    period: int
    at: Seconds
    weight: float
    document: Document
    analysis: Analysis


@dataclass(slots=True)
class Content:
    """Equations 1 and 3, kept up to date within a period so that a read counts at once.

    The arrays are replaced and never written to, so a copy may share them.
    """

    period: int = 0
    """That of the latest read. Energy and count are as of then."""
    reads: int = 0
    count: float = 0.0
    energy_before: float = 0.0
    vector_before: Floats | None = None
    total: Floats | None = None
    """The weighted sum of this period's documents."""
    weight: float = 0.0
    scale: float = 0.0
    """What `total` is multiplied by in equation 1."""
    _energy: float | None = 0.0

    @property
    def vector(self) -> Floats | None:
        """Equation 1. It is not kept, since that would take a third of a reader's memory."""
        if self.total is None:
            return None
        vector = self.total * self.scale
        return vector if self.vector_before is None else vector + self.vector_before

    @property
    def direction(self) -> Floats | None:
        vector = self.vector
        return None if vector is None else vector / (math.sqrt(vector.dot(vector)) or 1.0)

    @property
    def energy(self) -> float:
        """Equation 3: the sum of the cosines to unit vectors is one product with their sum."""
        if self._energy is None:
            vector = self.vector
            assert vector is not None
            assert self.total is not None
            length = math.sqrt(vector.dot(vector)) or 1.0
            self._energy = self.energy_before + float(vector.dot(self.total)) / length
        return self._energy

    def add(self, document: Floats, period: int, weight: float, settings: TreeSettings) -> None:
        elapsed = period - self.period
        if self.total is not None and elapsed < 0:
            # Its own period has been folded away, so it joins this one at its present worth.
            weight *= settings.energy_decay**-elapsed
        if weight != 1:
            document = document * weight
        if self.total is None:
            self.period, self.total, self.weight = period, document, weight
        elif elapsed > 0:
            vector, energy = self.vector, self.energy
            assert vector is not None
            self.vector_before = vector * settings.content_decay
            self.energy_before = energy * settings.energy_decay**elapsed
            self.count *= settings.count_decay**elapsed
            self.period, self.total, self.weight = period, document, weight
        else:
            self.total = self.total + document
            self.weight += weight
        self.reads += 1
        self.count += weight
        self.scale, self._energy = (1 - settings.content_decay) / self.weight, None

    def absorb(self, other: "Content", settings: TreeSettings) -> None:
        """Take in a summary of other reads as one read, of their direction and their energy."""
        if (direction := other.direction) is not None and other.energy > FADED:
            self.add(direction, other.period, other.energy, settings)

    def energy_in(self, period: int, settings: TreeSettings) -> float:
        return self.energy * settings.energy_decay ** max(period - self.period, 0)


@dataclass(slots=True, eq=False)
class Node:
    id: str
    parent: str | None
    category: str
    layer: int
    """0 for a category, 1 for an event directly beneath one, and so on down."""
    born: int
    name: str = ""
    """Only an interest that the reader typed has a name of its own."""
    kept: bool = False
    reads: list[Read] = field(default_factory=list)
    """Oldest first."""
    stories: list[str] = field(default_factory=list)
    """One for each read, so that a story is found without a loop in Python."""
    past: Content = field(default_factory=Content)
    """What the reads that are no longer held came to."""
    content: Content = field(default_factory=Content)
    """Always exactly `past` followed by `reads`, so it need not be saved."""

    def add(self, read: Read, settings: TreeSettings) -> None:
        if self.reads and read.period < self.reads[-1].period:
            self.hold([*self.reads, read], settings)
        else:
            self.reads.append(read)
            self.stories.append(read.analysis.story)
            self.content.add(read.analysis.vector, read.period, read.weight, settings)

    def hold(self, reads: Iterable[Read], settings: TreeSettings) -> None:
        """Hold these reads instead, and work out content and energy anew (equations 2 and 4)."""
        self.reads = sorted(reads, key=lambda read: read.period)
        self.stories = [read.analysis.story for read in self.reads]
        self.content = copy(self.past)
        for read in self.reads:
            self.content.add(read.analysis.vector, read.period, read.weight, settings)

    def retire_oldest(self, settings: TreeSettings) -> None:
        read = self.reads.pop(0)
        del self.stories[0]
        self.past.add(read.analysis.vector, read.period, read.weight, settings)

    def write_direction(self, row: Floats) -> None:
        if (direction := self.content.direction) is not None:
            row[:] = direction
