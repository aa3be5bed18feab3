"""The engine: give it the log in order, and ask it for rankings."""

from collections.abc import Sequence

import numpy as np

from mynews.domain.events import Action, Event
from mynews.domain.interests import Interest, MapUnit, Rule
from mynews.domain.queries import Query
from mynews.domain.times import Seconds
from mynews.engine import portrait
from mynews.engine.archive import Archive, Snapshot, State
from mynews.engine.disclosure import disclosed, named_at
from mynews.engine.documents import Document
from mynews.engine.learning import Learner
from mynews.engine.memory.articles import Articles
from mynews.engine.memory.history import READS, Mark
from mynews.engine.memory.readers import Readers
from mynews.engine.ranking import absence, scopes
from mynews.engine.ranking.browsing import Related, Trending
from mynews.engine.ranking.default import DefaultRanker
from mynews.engine.ranking.edition import Edition
from mynews.engine.ranking.listing import Pick, bare, by_relevance, picks, reranked
from mynews.engine.ranking.ranker import Ranker, Request, Scores
from mynews.engine.ranking.registry import built_in
from mynews.engine.tuning import Tuning
from mynews.errors import InputError

__all__ = ["STATE_VERSION", "Engine", "Pick"]

STATE_VERSION = 3
"""Raise it when saved states change in form or meaning, and they are rebuilt from the log."""

_PLAIN = Query()


class Engine:
    """Not safe for threads. Asking for a ranking changes no later answer."""

    def __init__(
        self, archive: Archive, tuning: Tuning | None = None, state: State | None = None
    ) -> None:
        """`state` is the shared part of a `Snapshot`, whose readers must be in the archive."""
        tuning = tuning or Tuning()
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
        with scopes.everything(self._request(user, now, query), query) as (request, allowed):
            return Edition(self._ranker(query.ranker), request, query).compose(allowed)

    def recommend_after(self, read_ids: Sequence[str], now: Seconds, query: Query) -> list[Pick]:
        """For an anonymous visitor who has just read these, in this order."""
        request, found = self._request(None, now, query), self._articles.find(read_ids)
        for article in read_ids:
            request.reader.history.mark(article, Mark(read=1.0))
        for article in read_ids[-READS:]:
            if (document := found.get(article)) and document.analysis and document.feeds is None:
                request.reader.learn(named_at(document, now), now)
        with scopes.everything(request, query) as (request, allowed):
            return Edition(self._ranker(query.ranker), request, query).compose(allowed)

    def rank(
        self,
        user: str,
        ids: Sequence[str],
        now: Seconds,
        ranker: str = "default",
        paper: bool = False,
        *,
        discreet: bool = False,
        public: bool = False,
    ) -> list[Pick]:
        """Each known, visible id once, best first, with what the reader has ruled out last."""
        request = self._request(user, now, Query(paper=paper, discreet=discreet, public=public))
        with scopes.given(request, ids) as rows:
            return picks(*reranked(self._ranker(ranker), request, rows))

    def scores(
        self,
        user: str,
        ids: Sequence[str] | None,
        now: Seconds,
        ranker: str = "default",
        paper: bool = False,
        size: int | None = None,
    ) -> tuple[list[str], Scores]:
        """The best `size` as in `rank`, without the cost of reasons. None is everything unread."""
        request, chosen = self._request(user, now, Query(paper=paper)), self._ranker(ranker)
        if ids is None:
            query = Query(size or Query().size, variety=False)
            with scopes.everything(request, query) as (request, allowed):
                return bare(*by_relevance(chosen, request, np.flatnonzero(allowed), size))
        with scopes.given(request, ids) as rows:
            scored, places = reranked(chosen, request, rows)
            return bare(scored, places[:size])

    def related(self, article_id: str, user: str | None, now: Seconds, query: Query) -> list[Pick]:
        request = self._request(user, now, query)
        with scopes.around(request, query, article_id) as (request, allowed, row):
            allowed &= ~request.index.originals.sharing(np.array([row]), len(allowed))
            nearest = Edition(Related(request, row), request, query, personal=False)
            return [pick for pick in nearest.compose(allowed) if pick.score >= Related.FLOOR]

    def trending(self, user: str | None, now: Seconds, query: Query) -> list[Pick]:
        with scopes.everything(self._request(user, now, query), query) as (request, allowed):
            return Edition(Trending(), request, query, personal=False).compose(allowed)

    def explain(self, user: str, article_id: str, now: Seconds, query: Query) -> str:
        """Why an article is, or is not, in the edition that `recommend` would give."""
        ranker, request = self._ranker(query.ranker), self._request(user, now, query)
        with scopes.around(request, query, article_id) as (request, allowed, row):
            return absence.explain(ranker, request, query, row, allowed)

    # Profiles

    def profile(self, user: str, now: Seconds, *, public: bool = False) -> Interest:
        return portrait.interests(self._request(user, now, Query(public=public)))

    def context_map(self, user: str, now: Seconds) -> list[MapUnit]:
        return portrait.map_units(self._request(user, now))

    def rules(self, user: str) -> list[Rule]:
        return list(self._readers.get(user).rules)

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

    def _request(self, user: str | None, now: Seconds, query: Query = _PLAIN) -> Request:
        public = query.public or user is None
        reader = disclosed(self._readers.get(user), self._articles, now, public=public)
        return Request(
            reader, now, self._articles, self._readers, query.paper, query.discreet, public
        )
