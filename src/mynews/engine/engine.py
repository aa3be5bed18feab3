"""The engine: give it the log in order, and ask it for rankings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from mynews.domain.events import Action, Event
from mynews.domain.interests import Interest, MapUnit, Rule
from mynews.domain.queries import Query
from mynews.engine import portrait
from mynews.engine.archive import Archive, Snapshot, State
from mynews.engine.documents import Document, Seconds
from mynews.engine.learning import Learner
from mynews.engine.memory.articles import Articles
from mynews.engine.memory.columns import Mask, Rows
from mynews.engine.memory.history import READS, Mark
from mynews.engine.memory.reader import Reader
from mynews.engine.memory.readers import Readers
from mynews.engine.ranking import absence, eligibility
from mynews.engine.ranking.browsing import Related, Trending
from mynews.engine.ranking.default import DefaultRanker, Scored
from mynews.engine.ranking.edition import Edition
from mynews.engine.ranking.listing import Pick, by_relevance, picks
from mynews.engine.ranking.ranker import Ranker, Request, Scores
from mynews.engine.ranking.registry import built_in
from mynews.engine.tuning import Tuning
from mynews.errors import InputError, NotFoundError

__all__ = ["STATE_VERSION", "Engine", "Pick"]

STATE_VERSION = 1
"""Raise it when saved states change in form or meaning, and they are rebuilt from the log."""

PLENTY = 10
"""With fewer live candidates than this for each slot, more are fetched from the archive."""


class Engine:
    """Not safe for threads. Asking for a ranking changes no later answer."""

    def __init__(
        self, archive: Archive, tuning: Tuning | None = None, state: State | None = None
    ) -> None:
        """`state` is the shared part of a `Snapshot`, whose readers must be in the archive."""
        self._tuning = tuning = tuning or Tuning()
        self._articles = Articles(archive, tuning)
        self._readers = Readers(archive, tuning, self._articles.find)
        self._default = DefaultRanker(tuning.groups)
        self._learner = Learner(
            self._articles, self._readers, self._default if tuning.learn else None
        )
        self.rankers: dict[str, Ranker] = built_in(self._default)
        """By name. Add your own here."""
        if state is not None:
            self._articles.load(state["articles"])
            self._default.blend.load(state["blend"])
            self._learner.allowance.load(state["allowance"])
            self._learner.waiting.load(state["waiting"])

    # The log

    def add(self, documents: Sequence[Document]) -> None:
        """New articles, or new forms of known ones."""
        self._learner.add(documents)

    def remove(self, ids: Sequence[str]) -> None:
        self._learner.remove(ids)

    def observe(self, events: Sequence[Event]) -> None:
        for event in events:
            self._learner.observe(event)

    def act(self, action: Action) -> None:
        self._learner.act(action)

    def erase(self, user: str) -> None:
        self._readers.erase(user)
        self._articles.crowd.erase(user)
        self._learner.waiting.erase(user)

    # Rankings

    def recommend(self, user: str | None, now: Seconds, query: Query) -> list[Pick]:
        ranker = self._ranker(query.ranker)
        return self._list(ranker, self._readers.get(user), now, query)

    def recommend_after(self, read_ids: Sequence[str], now: Seconds, query: Query) -> list[Pick]:
        """For an anonymous visitor who has just read these, in this order."""
        visitor = self._readers.get(None)
        for article in read_ids:
            visitor.history.mark(article, Mark(read=1.0))
        for document in self._in_order(read_ids[-READS:]):
            if document.analysis and document.feeds is None:
                visitor.learn(document, now)
        return self._list(self._ranker(query.ranker), visitor, now, query)

    def rank(
        self,
        user: str,
        ids: Sequence[str],
        now: Seconds,
        ranker: str = "default",
        paper: bool = False,
    ) -> list[Pick]:
        """Each known, visible id once, best first, with what the reader has ruled out last."""
        with self._ordered(user, ids, now, Query(ranker=ranker, paper=paper)) as (scored, places):
            return picks(scored, places)

    def scores(
        self,
        user: str,
        ids: Sequence[str] | None,
        now: Seconds,
        ranker: str = "default",
        paper: bool = False,
        size: int | None = None,
    ) -> tuple[list[str], Scores]:
        """As `rank`, without the cost of reasons. None stands for everything unread."""
        query = Query(size or 20, ranker, variety=False, paper=paper)
        with self._ordered(user, ids, now, query, size) as (scored, places):
            return [d.id for d in scored.candidates[places].documents], scored.scores[places]

    def related(self, article_id: str, user: str | None, now: Seconds, query: Query) -> list[Pick]:
        reader = self._readers.get(user)
        with self._about(article_id, reader, now, query) as (request, allowed, row):
            index = request.index
            allowed &= ~index.originals.sharing(np.array([row]), len(index))
            nearest = self._browse(Related(request, row), request, query, allowed)
            return [pick for pick in nearest if pick.score >= Related.FLOOR]

    def trending(self, user: str | None, now: Seconds, query: Query) -> list[Pick]:
        with self._offering(self._readers.get(user), now, query) as (request, allowed):
            return self._browse(Trending(), request, query, allowed)

    def explain(self, user: str, article_id: str, now: Seconds, query: Query) -> str:
        """Why an article is, or is not, in the edition that `recommend` would give."""
        ranker, reader = self._ranker(query.ranker), self._readers.get(user)
        with self._about(article_id, reader, now, query) as (request, allowed, row):
            if not allowed[row]:
                return absence.why_barred(request, query, row)
            edition = Edition(ranker, request, query, self._tuning.shortlist).compose(allowed)
            placed = absence.where_placed(request, row, edition)
            return placed or absence.why_outranked(ranker, request, query, row, allowed)

    # Profiles

    def profile(self, user: str, now: Seconds) -> Interest:
        return portrait.interests(self._request(self._readers.get(user), now))

    def context_map(self, user: str, now: Seconds) -> list[MapUnit]:
        return portrait.map_units(self._request(self._readers.get(user), now))

    def rules(self, user: str) -> list[Rule]:
        return list(self._readers.get(user).rules)

    def separated(self, user: str) -> set[str]:
        return set(self._readers.get(user).separated)

    # Checkpoints

    def save(self) -> Snapshot:
        """A copy, which later entries do not change."""
        shared = {
            "articles": self._articles.state(),
            "blend": self._default.blend.state(),
            "allowance": self._learner.allowance.state(),
            "waiting": self._learner.waiting.state(),
        }
        return Snapshot(shared, self._readers.snapshot())

    def saved(self) -> None:
        """The last snapshot is in the archive, so its readers may be dropped from memory."""
        self._readers.saved()

    @property
    def unsaved(self) -> int:
        return self._readers.unsaved

    @property
    def live(self) -> int:
        return len(self._articles.index)

    @property
    def active(self) -> int:
        return len(self._readers)

    def _ranker(self, name: str) -> Ranker:
        if name not in self.rankers:
            raise InputError(f"There is no ranker {name!r}. Choose from {', '.join(self.rankers)}.")
        return self.rankers[name]

    def _request(self, reader: Reader, now: Seconds, paper: bool = False) -> Request:
        return Request(reader, now, self._articles, self._readers, paper)

    def _in_order(self, ids: Sequence[str]) -> list[Document]:
        found = self._articles.find(ids)
        return [found[article] for article in ids if article in found]

    def _list(self, ranker: Ranker, reader: Reader, now: Seconds, query: Query) -> list[Pick]:
        with self._offering(reader, now, query) as (request, allowed):
            return Edition(ranker, request, query, self._tuning.shortlist).compose(allowed)

    def _browse(self, ranker: Ranker, request: Request, query: Query, allowed: Mask) -> list[Pick]:
        edition = Edition(ranker, request, query, self._tuning.shortlist, personal=False)
        return edition.compose(allowed)

    @contextmanager
    def _offering(
        self, reader: Reader, now: Seconds, query: Query
    ) -> Iterator[tuple[Request, Mask]]:
        """A request and its eligible rows, with guests from the archive if too few are live."""
        articles, request = self._articles, self._request(reader, now, query.paper)
        allowed, wanted = eligibility.eligible(request, query), PLENTY * query.size
        horizon = articles.horizon
        if horizon is None or (now > horizon and np.count_nonzero(allowed) >= wanted):
            yield request, allowed
            return
        with articles.hosting(articles.latest(reader.user, now, 3 * wanted)):
            request = self._request(reader, now, query.paper)
            yield request, eligibility.eligible(request, query)

    @contextmanager
    def _about(
        self, article: str, reader: Reader, now: Seconds, query: Query
    ) -> Iterator[tuple[Request, Mask, int]]:
        """As `_offering`, with the row of one article that the reader may see."""
        index = self._articles.index
        with self._articles.hosting(self._articles.archived([article])):
            row = index.row(article)
            if row is None or not index.visible(reader.feeds, np.inf)[row]:
                raise NotFoundError(f"There is no article {article!r}.")
            with self._offering(reader, now, query) as (request, allowed):
                yield request, allowed, row

    @contextmanager
    def _ordered(
        self,
        user: str,
        ids: Sequence[str] | None,
        now: Seconds,
        query: Query,
        size: int | None = None,
    ) -> Iterator[tuple[Scored, Rows]]:
        ranker, reader = self._ranker(query.ranker), self._readers.get(user)
        shortlist = self._tuning.shortlist
        if ids is None:
            with self._offering(reader, now, query) as (request, allowed):
                yield by_relevance(ranker, request, np.flatnonzero(allowed), size, shortlist)
            return
        with self._articles.hosting(self._articles.archived(sorted(ids))):
            request = self._request(reader, now, query.paper)
            rows = np.unique(request.index.live_rows(ids))
            # Rounding in a matrix product depends on the place in it, so the order is fixed first.
            rows = rows[np.argsort(request.index.hashes[rows])]
            scored, places = by_relevance(ranker, request, rows[request.visible[rows]], None, 0)
            for bar in eligibility.objections(request):
                places = places[np.argsort(bar.barred[scored.candidates.rows[places]], stable=True)]
            yield scored, places[:size]
