"""One engine and its place in the log."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

from mynews.engine.archive import UnusableStateError
from mynews.engine.engine import STATE_VERSION, Engine, EngineConfig
from mynews.engine.ranking.ranker import Ranker
from mynews.errors import StoreError
from mynews.service.learning.archive import ProvisionalArchive, StoredArchive, SupersededError
from mynews.service.learning.article_cache import ArticleCache
from mynews.service.learning.backlog import Backlogs
from mynews.store import documents, log, states, visitors
from mynews.store.database import Database
from mynews.store.log import Kind, LogEntry, Merge

LONGEST_WAIT = 20_000
LONGEST_WAIT_AFTER_CHECKPOINT = 200_000
"""The most log entries that a server replays before it answers."""
PROVISIONAL_TAIL = 10_000
"""With more, it starts a provisional engine this many entries before the end of the log."""

logger = logging.getLogger(__name__)
_NOT_THE_ENTRYS_FAULT = SupersededError, UnusableStateError, StoreError, MemoryError


class FaultyEntryError(Exception):
    """Learning stopped halfway through an entry, so the engine must be loaded again."""


@dataclass(slots=True)
class Faults:
    skipped: set[int] = field(default_factory=set)
    """Log entries that cannot be learned from."""
    suspected: set[int] = field(default_factory=set)
    """Entries that failed together, and so are learned one at a time."""


class Follower:
    """Starts at the checkpoint. After any error in `learn`, it must not be used again."""

    def __init__(
        self,
        database: Database,
        backlogs: Backlogs,
        rankers: Mapping[str, Ranker],
        faults: Faults,
        *,
        may_be_provisional: bool,
    ) -> None:
        self._database, self._faults = database, faults
        self.articles = ArticleCache(database)
        self.last_merge = 0
        """The latest merge that named its visitor. Only a checkpoint past it removes the name."""
        with database.read() as db:
            self.head_at_start = log.head(db)
            saved = states.load(db, states.SHARED, STATE_VERSION)
        self.checkpointed = saved.position if saved else 0
        longest = LONGEST_WAIT_AFTER_CHECKPOINT if saved else LONGEST_WAIT
        self.is_provisional = (
            may_be_provisional and self.head_at_start - self.checkpointed > longest
        )
        """Whether it has skipped most of the log. What it learns is then never saved."""
        if self.is_provisional:
            self.start = self.head_at_start - PROVISIONAL_TAIL
            self._archive: StoredArchive = ProvisionalArchive(database, backlogs, self.start)
            self.engine = self._provisional(rankers)
        else:
            self.start = self.checkpointed
            self._archive = StoredArchive(database, backlogs, self.start)
            state = saved.state if saved else None
            self.engine = Engine(self._archive, rankers, state=state, on_error=_log_error)

    def _provisional(self, rankers: Mapping[str, Ranker]) -> Engine:
        """It has the latest articles, and trains little, so that it is soon ready."""
        config = EngineConfig()
        ranking = replace(config.ranking, training=replace(config.ranking.training, head_start=0))
        engine = Engine(
            self._archive, rankers, replace(config, ranking=ranking), on_error=_log_error
        )
        with self._database.read() as db:
            ids = documents.latest_logged(db, self.start, config.articles.fewest_live)
        engine.start_with(self._archive.documents(reversed(ids)))
        return engine

    @property
    def position(self) -> int:
        """The last log entry that has been learned from."""
        return self._archive.applied

    def learn(self, entries: list[LogEntry]) -> None:
        suspected = self._faults.suspected
        for kind, run in groupby(entries, lambda entry: entry.kind):
            whole = list(run)
            is_suspect = suspected and any(entry.number in suspected for entry in whole)
            for part in [[entry] for entry in whole] if is_suspect else [whole]:
                self._archive.applying = part[-1].number
                self._apply_or_skip(kind, part)
                self._archive.applied = part[-1].number
                self.engine.logged()

    def _apply_or_skip(self, kind: Kind, run: list[LogEntry]) -> None:
        """One entry that raises must not keep every later one from being learned."""
        first, faults = run[0].number, self._faults
        if kind == Kind.UNREADABLE:
            faults.skipped.update(entry.number for entry in run)
        if first in faults.skipped:
            return
        try:
            self._apply(kind, run)
        except _NOT_THE_ENTRYS_FAULT:
            raise
        except Exception as error:
            if first in faults.suspected:
                logger.exception("Log entry %d cannot be learned from, and is skipped.", first)
                faults.skipped.add(first)
            faults.suspected.update(entry.number for entry in run)
            raise FaultyEntryError from error

    def _apply(self, kind: Kind, run: list[LogEntry]) -> None:
        engine, contents = self.engine, [entry.content for entry in run]
        match kind:
            case Kind.EVENT:
                engine.observe(contents)
            case Kind.ACTION:
                for action in contents:
                    engine.act(action)
            case Kind.ARTICLE | Kind.ANALYSIS:
                self.articles.drop(contents)
                engine.add(self._archive.documents(dict.fromkeys(contents)))
            case Kind.REGROUPING:
                self.articles.drop(contents)
                engine.regroup(self._archive.documents(dict.fromkeys(contents)))
            case Kind.REMOVAL:
                self.articles.drop(contents)
                engine.remove(contents)
            case Kind.MERGE:
                for entry in run:
                    self._merge(entry.number, entry.content)
            case Kind.RESET if run[-1].number > self.head_at_start:
                raise SupersededError

    def _merge(self, number: int, merge: Merge) -> None:
        with self._database.read() as db:
            # This engine may know the visitor by the id that a later checkpoint has replaced.
            if merge.is_anonymised and states.position(db, STATE_VERSION) >= number:
                raise SupersededError
            events = visitors.events_moved_by(db, number)
        self.engine.merge(merge.visitor, merge.user, events)
        if not merge.is_anonymised:
            self.last_merge = number


def _log_error(learner: str, error: Exception) -> None:
    """A ranker or profile that fails to learn must not make the whole engine skip an entry."""
    if isinstance(error, _NOT_THE_ENTRYS_FAULT):
        raise error
    logger.error("%s failed to learn from an event.", learner, exc_info=error)
