"""What a ranker is, and what it is given."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Document, Doubles, Floats, Mask, Rows
from mynews.engine.ranking.config import RankingConfig
from mynews.engine.state.articles import Articles
from mynews.engine.state.columns import Categorical
from mynews.engine.state.history import Read
from mynews.engine.state.impressions import Impression
from mynews.engine.state.index import LiveIndex
from mynews.engine.state.popularity import Crowd
from mynews.engine.state.user import UserState
from mynews.engine.state.user_cache import UserCache

Scores = NDArray[np.floating]
Function = TypeVar("Function", bound=Callable[..., Any])


class Ranker(Protocol):
    """Anything with these two members can be served and evaluated. It may also have:

    - `estimate(request, candidates)`: cheap scores. `score` then gets only the best few hundred.
    - `explain(request, candidates)`: a reason for each, in place of `reason`.
    - `explain_loss(request, candidates, rivals)`: for each, why it scored below the rivals.
    - `curated = True`: its editions get top stories and exploration, and may be short.
    - `learn(request, example)`: called with a `TrainingExample` before a read is counted.
    - `state()` and `load(state)`: what it has learned, as a `State`. `learn` needs both.
    """

    @property
    def reason(self) -> str:
        """One sentence that tells a reader why this ranker picked an article."""

    def score(self, request: "Request", candidates: "Candidates") -> Scores:
        """One finite number for each candidate, on any scale. Higher is better."""


@dataclass(eq=False)
class Request:
    """Who is asking and when, and all that the engine knows. A ranker must not change it."""

    reader: UserState
    now: Seconds
    articles: Articles
    readers: UserCache
    config: RankingConfig
    k_anonymous: bool = False
    """Whether others' reads of an article count only once a quorum has read it."""
    public: bool = False
    """Whether the caller may see only public articles."""
    archived: Sequence[Document] = ()
    """Articles that have rows in `index` for this request only."""
    impression: Impression | None = None
    """In `learn`, the list that the read was chosen from."""
    user_state: State = field(default_factory=dict)
    """What the ranker keeps about this user. `learn` may change it, and it is erased with them."""
    cache: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @cached_property
    def index(self) -> LiveIndex:
        index = self.articles.index.with_rows(self.archived)
        # `times` reveals other users' events, since any of them can backdate an undated article.
        return index.with_times(index.stated_times if self.k_anonymous else index.times, self.now)

    @cached_property
    def crowd(self) -> Crowd:
        """All that a ranker may know of other users, besides `peers`."""
        return self.articles.anonymous_crowd() if self.k_anonymous else self.articles.crowd

    def peers(self, count: int) -> list[UserState]:
        """The other users who read most recently, latest first."""
        find = self.readers.anonymous_peers if self.k_anonymous else self.readers.peers
        return find(self.reader.user, count)

    @cached_property
    def live(self) -> Mask:
        """For each row of the index, whether this request may know that it exists."""
        index, size = self.index, len(self.index)
        live = index.recent[:size].copy() if self.k_anonymous else np.ones(size, np.bool_)
        if self.archived:
            live[index.rows(document.id for document in self.archived)] = True
        if self.public and index.has_feeds:
            live &= index.feeds.where(lambda feeds: feeds is None, size)
        return live

    def live_rows(self, articles: Iterable[str]) -> Rows:
        rows = self.index.live_rows(articles)
        return rows[self.live[rows]]

    @cached_property
    def visible(self) -> Mask:
        """For each row of the index, whether it is published, and public or in the user's feeds."""
        return self.index.visible(self.reader.feeds, self.now) & self.live

    @cached_property
    def marked(self) -> Rows:
        """The rows of what the user has read, starred or rated."""
        rows = self.reader.history.marked_rows(self.index)
        return rows[self.live[rows]]

    @cached_property
    def read_rows(self) -> Rows:
        """One for each of `reader.history.reads`, with -1 for those that are no longer live."""
        rows = self.index.rows([read.document.id for read in self.reader.history.reads])
        return np.where(self.live[rows], rows, -1) if len(self.index) else rows

    def read_codes(self, column: Categorical[str], value_of: Callable[[Read], str]) -> Rows:
        """The code of each read's value in a column, or -1 if no live article has that value."""
        codes = column.codes[self.read_rows] if len(self.index) else self.read_rows.copy()
        if evicted := np.flatnonzero(self.read_rows < 0).tolist():
            reads = self.reader.history.reads
            codes[evicted] = column.codes_of([value_of(reads[place]) for place in evicted])
        return codes


@dataclass(frozen=True, eq=False)
class Candidates:
    """Some rows of the index. Each property has one entry for each of them."""

    index: LiveIndex
    rows: Rows
    parent: "Candidates | None" = None
    places: Rows | None = None
    """If these are `parent[places]`."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: Rows) -> "Candidates":
        return Candidates(self.index, self.rows[places], self, places)

    @property
    def documents(self) -> list[Document]:
        """Each has `id`, `title`, `summary`, `source`, `time`, `extra` and `analysis`."""
        return [self.index.documents[row] for row in self.rows.tolist()]

    @property
    def times(self) -> Doubles:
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
        if not vectors.size or not self.index.vectors.dimensions:
            return np.zeros((len(self), len(vectors)), np.float32)
        if 3 * len(self) < len(self.index):
            return self.vectors @ vectors.T
        return self.index.vectors.dot(vectors, len(self.index))[self.rows]

    def best(self, scores: Scores, count: int | None = None) -> Rows:
        """The places of the best `count`, or of all, in order. A hash of the id breaks ties."""
        if count is None or not 0 < count < len(scores):
            return np.lexsort((self.index.hashes[self.rows], -scores))[:count]
        places = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
        return places[np.lexsort((self.index.hashes[self.rows[places]], -scores[places]))[:count]]


@dataclass(frozen=True, slots=True, eq=False)
class TrainingExample:
    """A read, with the articles that the user could have read instead."""

    candidates: Candidates
    """The first is the one that was read."""
    counts: Floats
    """How many articles each candidate stands for. Above 1 only for a random sample."""


def per_request(function: Function) -> Function:
    """Cache `function(request, *arguments)` until the request ends."""

    @wraps(function)
    def cached(request: Request, *arguments: Hashable) -> Any:
        key = function, *arguments
        if key not in request.cache:
            request.cache[key] = function(request, *arguments)
        return request.cache[key]

    return cast(Function, cached)


def per_candidate(function: Function) -> Function:
    """As `per_request`, for a `function(request, candidates, …)` that gives a row for each.

    A subset of candidates takes its rows from its parent's result, if there is one.
    """

    @wraps(function)
    def cached(request: Request, candidates: Candidates, *arguments: Hashable) -> Any:
        results = request.cache.setdefault((function, *arguments), {})
        if candidates not in results:
            if candidates.parent not in results:
                results[candidates] = function(request, candidates, *arguments)
            else:
                results[candidates] = results[candidates.parent][candidates.places]
        return results[candidates]

    return cast(Function, cached)
