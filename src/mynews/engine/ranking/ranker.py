"""What a ranker is, and what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mynews.engine.documents import Document, Floats, Seconds
from mynews.engine.memory.articles import Articles
from mynews.engine.memory.columns import Labels, Mask, Rows
from mynews.engine.memory.history import Read
from mynews.engine.memory.index import LiveIndex
from mynews.engine.memory.reader import Reader
from mynews.engine.memory.readers import Readers

Scores = NDArray[np.floating]


@dataclass(eq=False)
class Request:
    """Who is asking and when, and all that the engine knows. A ranker changes none of it."""

    reader: Reader
    now: Seconds
    articles: Articles
    readers: Readers
    paper: bool = False
    """Whether to use the papers' literal settings."""
    discreet: bool = False
    """Whether every ranker, and not just the default, must keep a household's reads apart."""

    @property
    def may_use_others(self) -> bool:
        """In a household, a list made from the others' reads would tell on them."""
        return self.articles.crowd.has_quorum or not self.discreet

    @cached_property
    def index(self) -> LiveIndex:
        index = self.articles.index
        return index.with_times(index.times_at(self.now))

    @cached_property
    def visible(self) -> Mask:
        """For each row of the index, whether the reader may know of the article."""
        return self.index.visible(self.reader.feeds, self.now)

    @cached_property
    def marked(self) -> Rows:
        """The rows of what the reader has read, starred or rated."""
        return self.index.live_rows(self.reader.history.marks)

    @cached_property
    def read_rows(self) -> Rows:
        """One for each of the reader's kept reads, with -1 for those that are no longer live."""
        return self.index.rows([read.document.id for read in self.reader.history.reads])

    def read_codes(self, labels: Labels[str], label_of: Callable[[Read], str]) -> Rows:
        """The code of each kept read's label, or -1 if no live article has that label."""
        reads, gone = self.reader.history.reads, self._reads_gone
        codes = labels.codes[self.read_rows] if len(self.index) else self.read_rows.copy()
        if gone:
            codes[gone] = labels.codes_of([label_of(reads[place]) for place in gone])
        return codes

    @cached_property
    def _reads_gone(self) -> list[int]:
        return list(np.flatnonzero(self.read_rows < 0).tolist())

    def peers(self, count: int) -> list[Reader]:
        """The other readers who read most recently, latest first."""
        if not self.may_use_others:
            return []
        users = self.articles.crowd.trail.recent_readers(count + 1)
        return [self.readers.get(user) for user in users if user != self.reader.user][:count]


@dataclass(frozen=True, eq=False)
class Candidates:
    """Some rows of the live index. Each property has one entry for each of them."""

    index: LiveIndex
    rows: Rows

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: Rows) -> "Candidates":
        return Candidates(self.index, self.rows[places])

    @property
    def documents(self) -> list[Document]:
        return [self.index.documents[row] for row in self.rows.tolist()]

    @property
    def times(self) -> NDArray[np.float64]:
        return self.index.times[self.rows]

    @property
    def categories(self) -> tuple[Rows, Sequence[str]]:
        """Candidate i is of category `paths[codes[i]]`, given `codes, paths`."""
        return self.index.categories.codes[self.rows], self.index.categories.values

    @cached_property
    def vectors(self) -> Floats:
        """(candidates, dimensions): unit length, or zero for an article not yet analysed."""
        return self.index.vectors[self.rows]

    def dot(self, vectors: Floats) -> Floats:
        """(candidates, k): the products with (k, dimensions) vectors, with no needless copy."""
        if not vectors.size or not self.index.vectors.size:
            return np.zeros((len(self), len(vectors)), np.float32)
        if 3 * len(self) < len(self.index):
            return self.vectors @ vectors.T
        return (self.index.vectors[: len(self.index)] @ vectors.T)[self.rows]


class Ranker(Protocol):
    """Anything with these two members can be put in `Engine.rankers` and chosen by its name."""

    @property
    def reason(self) -> str:
        """One sentence that tells a reader why this ranker picked an article."""

    def score(self, request: Request, candidates: Candidates) -> Scores:
        """One finite number for each candidate, on any scale. Higher is better."""
