"""A node of the interest tree: its reads, and the content and energy that follow from them."""

import math
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import astuple, dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from mynews.domain.times import DAY, Seconds
from mynews.engine.documents import Analysis, Document, Floats

ROOT = ""
TYPED = "//"
"""How the id of an interest that the user typed begins."""
_LEAST_ENERGY = 1e-6


def is_category(node_id: str) -> bool:
    """A category's id is its path. Any other node's id has ``//`` in it, which no path has."""
    return "//" not in node_id


@dataclass(frozen=True, slots=True)
class TreeConfig:
    """The paper gives no value but `relaxation`. The others come from `mynews reproduce`."""

    period: Seconds = DAY
    content_decay: float = 0.8
    """Alpha of equation 1."""
    energy_decay: float = 0.9
    """Beta of equation 3."""
    count_decay: float = 0.9
    """Decay of the number of documents, by which energy is divided to judge diversity."""
    longest_gap: int | None = 7
    """Time away counts as at most this many periods, and so does the age of an imported read."""

    has_subjects: bool = True
    """Whether a node's content is of `Analysis.topics`, and not of the vector alone."""
    interest_cosine: float = 0.25
    """A read that is no closer than this to any node starts a new interest."""
    event_cosine: float = 0.6
    """The cosine that a read needs to join a node beneath an interest, and not the interest."""
    join_cosine: float = 0.45
    """Two interests that come this close become one."""

    split_stories: bool = True
    """Whether reads of one story split off as an event at once, before k-means would run."""
    split_energy: float = 2.0
    split_diversity: float = 0.6
    split_every: int = 8
    """A node is considered for k-means once in this many reads."""
    k_means_rounds: int = 3
    most_clusters: int = 6
    merge_energy: float = 0.7
    merge_age: int = 3
    """In periods."""

    typed_energy: float = 5.0
    """The energy that a typed interest always has, besides that of its reads."""
    max_reads: int = 256
    """Older reads stay in their node's content and energy, but can no longer be moved."""
    max_nodes: int = 64

    def vector_of(self, analysis: Analysis) -> Floats:
        """At unit length."""
        if not self.has_subjects:
            return analysis.vector
        topics = analysis.topics()
        return np.asarray(topics / math.sqrt(topics.dot(topics)))


class NodeRead(NamedTuple):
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
        """Equation 1. It is not stored, since that would take a third of a user's memory."""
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

    def add(self, document: Floats, period: int, weight: float, config: TreeConfig) -> None:
        elapsed = period - self.period
        if self.total is not None and elapsed < 0:
            # The read is from a closed period, so add it to this one with its decayed weight.
            weight *= config.energy_decay**-elapsed
        if weight != 1:
            document = document * weight
        if self.total is None:
            self.period, self.total, self.weight = period, document, weight
        elif elapsed > 0:
            vector, energy = self.vector, self.energy
            assert vector is not None
            self.vector_before = vector * config.content_decay
            self.energy_before = energy * config.energy_decay**elapsed
            self.count *= config.count_decay**elapsed
            self.period, self.total, self.weight = period, document, weight
        else:
            self.total = self.total + document
            self.weight += weight
        self.reads += 1
        self.count += weight
        self.scale, self._energy = (1 - config.content_decay) / self.weight, None

    def absorb(self, other: "Content", config: TreeConfig) -> None:
        """Add other reads as one read, with their direction and their energy as its weight."""
        if (direction := other.direction) is not None and other.energy > _LEAST_ENERGY:
            self.add(direction, other.period, other.energy, config)

    def energy_in(self, period: int, config: TreeConfig) -> float:
        return self.energy * config.energy_decay ** max(period - self.period, 0)


@dataclass(slots=True, eq=False)
class Node:
    id: str
    parent: str | None
    category: str
    layer: int
    """0 for the root and for a category, 1 for a node directly beneath one, and so on down."""
    born: int
    name: str = ""
    """Only an interest that the user typed has a name of its own."""
    pinned: bool = False
    """Whether it is exempt from merging."""
    reads: list[NodeRead] = field(default_factory=list)
    """Oldest first."""
    stories: list[str] = field(default_factory=list)
    """One for each read, so that a story is found without a loop in Python."""
    past: Content = field(default_factory=Content)
    """The content of the reads that were dropped from `reads`."""
    content: Content = field(default_factory=Content)
    """Always exactly `past` followed by `reads`, so it need not be saved."""

    def add(self, read: NodeRead, config: TreeConfig) -> None:
        if self.reads and read.period < self.reads[-1].period:
            self.set_reads([*self.reads, read], config)
        else:
            self.reads.append(read)
            self.stories.append(read.analysis.first_story)
            self.content.add(config.vector_of(read.analysis), read.period, read.weight, config)

    def set_reads(self, reads: Iterable[NodeRead], config: TreeConfig) -> None:
        """Replace the reads, and recompute content and energy (equations 2 and 4)."""
        self.reads = sorted(reads, key=lambda read: read.period)
        self.stories = [read.analysis.first_story for read in self.reads]
        self.content = copy(self.past)
        for read in self.reads:
            self.content.add(config.vector_of(read.analysis), read.period, read.weight, config)

    def retire_oldest(self, config: TreeConfig) -> None:
        read = self.reads.pop(0)
        del self.stories[0]
        self.past.add(config.vector_of(read.analysis), read.period, read.weight, config)

    def write_direction(self, row: Floats) -> None:
        if (direction := self.content.direction) is not None:
            row[:] = direction

    def state(self) -> list[Any]:
        """Reads are saved as article ids, since the articles hold the vectors."""
        place = [self.id, self.parent, self.category, self.layer, self.born, self.name, self.pinned]
        reads = [[read.period, read.at, read.weight, read.document.id] for read in self.reads]
        return [place, reads, list(astuple(self.past)) if self.past.reads else []]

    @classmethod
    def restore(
        cls, state: list[Any], documents: Mapping[str, Document], config: TreeConfig
    ) -> Self:
        """Reads of articles that no longer exist are left out."""
        place, saved_reads, past = state
        node = cls(*place)
        node.past = Content(*past)
        reads = (
            NodeRead(period, at, weight, document, document.analysis)
            for period, at, weight, article in saved_reads
            if (document := documents.get(article)) and document.analysis
        )
        node.set_reads(reads, config)
        return node
