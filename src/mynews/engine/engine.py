"""The engine: give it the log in order, and ask it for rankings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from mynews.domain.events import Action, Event
from mynews.domain.interests import Interest, MapUnit, Rule
from mynews.domain.marks import Mark
from mynews.domain.queries import Query
from mynews.domain.times import Seconds
from mynews.engine import profile
from mynews.engine.archive import Archive, Snapshot, State
from mynews.engine.documents import Document, Mask
from mynews.engine.events import EventHandler
from mynews.engine.ranking import candidates, pipeline, query_filters, scoring
from mynews.engine.ranking.config import RankingConfig
from mynews.engine.ranking.non_personal import ReadNext, Related, Trending
from mynews.engine.ranking.pipeline import RankedId
from mynews.engine.ranking.ranker import Candidates, Ranker, Request, Scores
from mynews.engine.ranking.registry import Rankers
from mynews.engine.ranking.rules import matches_for_user
from mynews.engine.ranking.training import Trainer
from mynews.engine.ranking.why_not import LeftOut, left_out
from mynews.engine.state.activity import ActivityConfig
from mynews.engine.state.articles import Articles, ArticlesConfig
from mynews.engine.state.following import ThreadChoice
from mynews.engine.state.popularity import CrowdConfig
from mynews.engine.state.user import UserConfig
from mynews.engine.state.user_cache import OnError, UserCache, UserCacheConfig
from mynews.errors import NotFoundError

STATE_VERSION = 6
"""Raise it when saved states change in form or meaning, and they are rebuilt from the log."""


@dataclass(frozen=True, slots=True)
class EngineConfig:
    articles: ArticlesConfig = field(default_factory=ArticlesConfig)
    crowd: CrowdConfig = field(default_factory=CrowdConfig)
    activity: ActivityConfig = field(default_factory=ActivityConfig)
    user: UserConfig = field(default_factory=UserConfig)
    user_cache: UserCacheConfig = field(default_factory=UserCacheConfig)
    ranking: RankingConfig = field(default_factory=RankingConfig)


class Engine:
    """Not safe for threads. Asking for a ranking changes no state."""

    def __init__(
        self,
        archive: Archive,
        rankers: Mapping[str, Ranker],
        config: EngineConfig | None = None,
        *,
        state: State | None = None,
        on_error: OnError | None = None,
    ) -> None:
        """`state` is the shared part of a `Snapshot`, whose readers must be in the archive."""
        self._config = config = config or EngineConfig()
        self._articles = Articles(archive, config.articles, config.crowd)
        self._readers = UserCache(self._articles, config.user_cache, config.user, on_error)
        self._rankers = Rankers(rankers)
        self._trainer = Trainer(
            self._rankers, self._articles, self._readers, config.ranking, on_error
        )
        self._events = EventHandler(self._articles, self._readers, self._trainer, config.activity)
        if state is not None:
            self._rankers.load(state["rankers"])
            self._articles.load(state["articles"])
            self._trainer.budget.load(state["budget"])
            self._events.pending.load(state["pending"])
            self._events.activity.load(state["activity"])

    # The log

    def add(self, documents: Sequence[Document]) -> None:
        """New articles, or new forms of known ones."""
        self._events.add(documents)

    def start_with(self, documents: Sequence[Document]) -> None:
        """In place of the log's beginning: the latest articles. Others are in the archive."""
        self._events.add(documents)
        self._articles.horizon = min((document.time for document in documents), default=0.0)

    def regroup(self, documents: Sequence[Document]) -> None:
        """Known articles, whose story or thread has changed."""
        self._readers.reload(self._articles.regroup(documents))

    def remove(self, ids: Sequence[str]) -> None:
        self._events.remove(ids)

    def observe(self, events: Sequence[Event]) -> None:
        self._events.observe(events)

    def logged(self) -> None:
        """The archive can now give the events that were observed, so they need not be kept."""
        self._readers.logged()

    def act(self, action: Action) -> None:
        self._events.act(action)

    def merge(self, visitor: str, user: str, events: Sequence[Event]) -> None:
        """Give the user these events, which were all observed as the visitor's."""
        self._events.merge(visitor, user, events)

    def erase(self, user: str) -> None:
        self._readers.erase(user)
        self._articles.crowd.erase(user)
        self._events.pending.erase(user)
        self._events.activity.erase(user)

    # Rankings

    def recommend(self, user: str | None, now: Seconds, query: Query) -> list[RankedId]:
        return self._recommend(self._request(user, now, query), query)

    def recommend_after(self, reads: Sequence[str], now: Seconds, query: Query) -> list[RankedId]:
        """For an anonymous visitor who has just read these, in this order."""
        return self._recommend(self._visit(reads, now, query), query)

    def rank(self, user: str, ids: Sequence[str], now: Seconds, query: Query) -> list[RankedId]:
        """Each known, visible id once, best first, with what the user has ruled out last."""
        ranker, request, ranked = self._ranked(user, ids, now, query)
        return pipeline.rank(ranker, request, query, ranked)

    def known(self, user: str, ids: Sequence[str], now: Seconds, query: Query) -> set[str]:
        """Those of the ids that `rank` would give if the query had no conditions."""
        request = candidates.including(self._request(user, now, query), ids)
        return {request.index.documents[row].id for row in candidates.visible_among(request, ids)}

    def scores(
        self,
        user: str,
        ids: Sequence[str] | None,
        now: Seconds,
        ranker: str = "default",
        size: int | None = None,
    ) -> tuple[list[str], Scores]:
        """The best `size` as in `rank`, without the cost of reasons. None is everything unread."""
        query = Query(size or Query().size, ranker, variety=False)
        if ids is None:
            chosen, request = self._rankers.for_request(ranker, self._request(user, now, query))
            request, allowed = candidates.eligible(request, query)
            pool = Candidates(request.index, np.flatnonzero(allowed))
            ranked = scoring.by_relevance(chosen, request, pool, size)
        else:
            chosen, request, ranked = self._ranked(user, ids, now, query)
        scores = scoring.score(chosen, request, ranked)
        return [document.id for document in ranked.documents[:size]], scores[:size]

    def related(self, article: str, user: str | None, now: Seconds, query: Query) -> list[RankedId]:
        """Only articles whose text is like this one's, so there may be none."""
        request, row, allowed = self._beside(article, self._request(user, now, query), query)
        picks = pipeline.recommend(Related(request, row), request, query, allowed, personal=False)
        return [pick for pick in picks if pick.score >= request.config.candidates.related_score]

    def read_next(
        self, article: str, user: str | None, now: Seconds, query: Query
    ) -> list[RankedId]:
        """For a visitor who has read only this, less what the user has read or ruled out."""
        request, row, allowed = self._beside(article, self._request(user, now, query), query)
        request = replace(request, reader=self._visit([article], now, query).reader)
        ranker, request = self._rankers.for_request(query.ranker, request)
        if query.ranker == "default":
            ranker = ReadNext(ranker, Related(request, row))
        return pipeline.recommend(ranker, request, query, allowed, personal=False)

    def trending(self, user: str | None, now: Seconds, query: Query) -> list[RankedId]:
        request, allowed = candidates.eligible(self._request(user, now, query), query)
        ranker: Ranker = Trending()
        if query.ranker != "default":
            ranker, request = self._rankers.for_request(query.ranker, request)
        return pipeline.recommend(ranker, request, query, allowed, personal=False)

    def edition(self, user: str, now: Seconds, query: Query) -> tuple[list[RankedId], LeftOut]:
        """What `recommend` gives, and why each other recent article is not in it."""
        ranker, request = self._rankers.for_request(query.ranker, self._request(user, now, query))
        request, allowed = candidates.eligible(request, query)
        picks = pipeline.recommend(ranker, request, query, allowed)
        return picks, left_out(ranker, request, query, picks)

    def ruled_out(self, user: str, ids: Sequence[str], now: Seconds) -> set[str]:
        """Those of the articles that the user's rules and mutes keep out of every list."""
        request = candidates.including(self._request(user, now, Query()), ids)
        rows, excluded = request.index.live_rows(ids), set[str]()
        for each in candidates.rule_filters(request):
            excluded.update(request.index.documents[r].id for r in rows[each.excluded[rows]])
        return excluded

    def matching(self, user: str, rule: Rule, now: Seconds) -> list[str]:
        """The recent articles that the user may see and that a rule would match, newest first."""
        request = self._request(user, now, Query(k_anonymous=True))
        matched = matches_for_user(request, rule) & request.visible
        found = Candidates(request.index, np.flatnonzero(matched))
        return [document.id for document in found[found.best(found.times)].documents]

    # Profiles

    def profile(self, user: str, now: Seconds, *, public: bool = False) -> Interest:
        reader = self._readers.for_request(user, now, public=public)
        return profile.interests(reader, self._articles, now)

    def context_map(self, user: str, now: Seconds) -> list[MapUnit]:
        reader = self._readers.for_request(user, now, public=False)
        return profile.map_units(reader, self._articles, now)

    def forgotten(self, user: str) -> str | None:
        """The interest that `UNFORGET` would bring back."""
        forgotten = self._readers.get(user).forgotten
        return str(forgotten["interest"]) if forgotten else None

    def typed_interests(self, user: str, since: Seconds) -> set[str]:
        """Their names, including any that was forgotten after `since` and can be brought back."""
        reader = self._readers.get(user)
        undoable = reader.forgotten and reader.forgotten["at"] > since and reader.forgotten["texts"]
        return {*reader.history.descriptions, *(undoable or ())}

    def rules(self, user: str) -> list[Rule]:
        return list(self._readers.get(user).rules)

    def threads(self, user: str) -> dict[str, ThreadChoice]:
        """By id, the threads that the user follows or has had enough of, the latest last."""
        return self._readers.get(user).following.threads(self._articles.find)

    # Checkpoints

    def users_to_save(self) -> list[str]:
        return self._readers.to_copy()

    def prepare_to_save(self, user: str) -> None:
        """Do one user's share of the next `save` now, so that others can run in between."""
        self._readers.copy(user)

    def save(self) -> Snapshot:
        """A copy, which later entries do not change."""
        shared = {
            "articles": self._articles.state(),
            "rankers": self._rankers.state(),
            "budget": self._trainer.budget.state(),
            "pending": self._events.pending.state(),
            "activity": self._events.activity.state(),
        }
        return Snapshot(shared, self._readers.snapshot())

    def saved(self) -> None:
        """The last snapshot is in the archive, so its readers may be dropped from memory."""
        self._readers.saved()

    @property
    def unsaved(self) -> int:
        return self._readers.unsaved

    @property
    def replayed(self) -> int:
        """How many entries profiles have caught up on since the last checkpoint."""
        return self._readers.replayed

    @property
    def live(self) -> int:
        return len(self._articles.index)

    @property
    def active(self) -> int:
        return len(self._readers)

    def _request(self, user: str | None, now: Seconds, query: Query) -> Request:
        public = query.public or user is None
        reader = self._readers.for_request(user, now, public=public)
        articles, config = self._articles, self._config.ranking
        return Request(reader, now, articles, self._readers, config, query.k_anonymous, public)

    def _visit(self, reads: Sequence[str], now: Seconds, query: Query) -> Request:
        request, found = self._request(None, now, query), self._articles.find(reads)
        visitor = request.reader
        for article in reads:
            visitor.history.set_mark(article, Mark(read=True, weight=1.0))
        for article in reads[-self._config.user.history.kept_reads :]:
            if (document := found.get(article)) and document.analysis and document.feeds is None:
                strengths = visitor.history.take_unlearned(article)
                visitor.learn(document.quotable_at(now), now, *strengths)
        return request

    def _beside(self, article: str, request: Request, query: Query) -> tuple[Request, int, Mask]:
        """An article's row, and what may be offered beside it. The user may see the article."""
        request = candidates.including(request, [article])
        if (row := request.index.row(article)) is None:
            raise NotFoundError(f"There is no article {article!r}.")
        request, allowed = candidates.eligible(request, query)
        copies = request.index.originals.sharing(np.array([row]), len(allowed))
        return request, row, allowed & ~copies

    def _recommend(self, request: Request, query: Query) -> list[RankedId]:
        ranker, request = self._rankers.for_request(query.ranker, request)
        request, allowed = candidates.eligible(request, query)
        return pipeline.recommend(ranker, request, query, allowed)

    def _ranked(
        self, user: str, ids: Sequence[str], now: Seconds, query: Query
    ) -> tuple[Ranker, Request, Candidates]:
        ranker, request = self._rankers.for_request(query.ranker, self._request(user, now, query))
        request = candidates.including(request, ids)
        rows = candidates.visible_among(request, ids)
        rows = rows[~query_filters.failing_conditions(request, query)[rows]]
        pool = Candidates(request.index, rows)
        return ranker, request, scoring.ruled_out_last(ranker, request, pool)
