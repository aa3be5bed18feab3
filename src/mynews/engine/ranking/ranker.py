"""What a ranker is, and what it is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import Seconds
from mynews.engine.documents import Document, Floats
from mynews.engine.memory.articles import Articles
from mynews.engine.memory.columns import Labels, Mask, Rows
from mynews.engine.memory.crowd import Crowd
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
    """Whether others' reads of an article count only once five have read it."""
    public: bool = False
    """Whether the asker may know of public articles only."""

    @cached_property
    def crowd(self) -> Crowd:
        """All that a ranker may know of other readers, besides `peers`."""
        return self.articles.anonymous_crowd() if self.discreet else self.articles.crowd

    @cached_property
    def index(self) -> LiveIndex:
        index = self.articles.index
        # Anyone's event can backdate an undated article.
        times = index.stated if self.discreet else index.times
        return index.with_times(index.times_at(self.now, times))

    @cached_property
    def live(self) -> Mask:
        """For each row of the index, whether it exists as far as this request may know."""
        index, size = self.index, len(self.index)
        live = index.recent[:size].copy() if self.discreet else np.ones(size, np.bool_)
        if self.public and index.audiences.values != [None]:
            live &= index.audiences.where(lambda feeds: feeds is None, size)
        return live

    def live_rows(self, articles: Iterable[str]) -> Rows:
        rows = self.index.live_rows(articles)
        return rows[self.live[rows]]

    @cached_property
    def visible(self) -> Mask:
        """For each row of the index, whether it is in the reader's feeds or public, and out."""
        return self.index.visible(self.reader.feeds, self.now) & self.live

    @cached_property
    def marked(self) -> Rows:
        """The rows of what the reader has read, starred or rated."""
        rows = self.reader.history.marked_rows(self.index)
        return rows[self.live[rows]]

    @cached_property
    def read_rows(self) -> Rows:
        """One for each of the reader's kept reads, with -1 for those that are no longer live."""
        rows = self.index.rows([read.document.id for read in self.reader.history.reads])
        return np.where(self.live[rows], rows, -1) if len(self.index) else rows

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
        if self.discreet:
            return [*self.articles.anonymous_peers(self.reader.user, count)]
        users = self.crowd.trail.recent_readers(count + 1)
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
