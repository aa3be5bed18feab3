"""Keeps an engine in step with the log, whichever process wrote to it."""

import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import groupby
from typing import TypeVar

from sqlalchemy import Connection

from mynews.engine.archive import UnusableStateError
from mynews.engine.engine import STATE_VERSION, Engine
from mynews.engine.ranking.ranker import Ranker
from mynews.engine.ranking.registry import MissingRankerStateError
from mynews.errors import MyNewsError, SetupError, StoreError
from mynews.service.learning.archive import StoredArchive, SupersededError
from mynews.service.learning.article_cache import ArticleCache
from mynews.service.learning.backlog import Backlogs
from mynews.service.learning.checkpoints import PendingCheckpoint, write_snapshot
from mynews.service.rankers import available_rankers
from mynews.store import log, states, visitors
from mynews.store.database import Database
from mynews.store.log import Kind, LogEntry, Merge

PAGE = 5_000
"""Log entries read at a time."""
LONGEST_TAIL = 100_000
MOST_UNSAVED_READERS = 5_000
"""Past either of these a checkpoint is made at once, to bound start-up time and memory."""
TAIL_WORTH_SAVING = 200

logger = logging.getLogger(__name__)
Answer = TypeVar("Answer")
_NOT_THE_ENTRYS_FAULT = SupersededError, UnusableStateError, StoreError, MemoryError


class _FaultyEntryError(Exception):
    """Learning stopped halfway through an entry, so the engine must be loaded again."""


class Learner:
    """To avoid deadlock, only `erase` waits for the write lock while it holds this one's lock."""

    def __init__(
        self, database: Database, backlogs: Backlogs, rankers: Mapping[str, Ranker]
    ) -> None:
        self.articles = ArticleCache(database)
        """For use inside a question, where it is as fresh as the engine."""
        self.skipped: set[int] = set()
        """Log entries that cannot be learned from."""
        self.last_merge = 0
        """The latest merge that named its visitor. Only a checkpoint past it removes the name."""
        self._suspected: set[int] = set()
        """Entries that failed together, and so are learned one at a time."""
        self._database, self._own_rankers = database, rankers
        self._archive = StoredArchive(database, backlogs)
        self._lock = threading.RLock()
        self._saving = threading.Lock()
        self._engine: Engine | None = None
        self._checkpointed = 0
        self._head_at_restore = 0

    @property
    def position(self) -> int:
        """The last log entry that has been learned from."""
        return self._archive.applied

    def ask(self, question: Callable[[Engine], Answer]) -> Answer:
        """Call a function on the engine, once it has learned all that has been committed."""
        has_relearned = False
        while True:
            with self._lock:
                try:
                    return question(self._caught_up())
                except (SupersededError, _FaultyEntryError):
                    self._engine = None
                    continue
                except MissingRankerStateError as error:
                    self._engine = None
                    if has_relearned:
                        raise SetupError(
                            f"Another process keeps saving checkpoints without the ranker {error}. "
                            "Give every process the same rankers, or stop the other."
                        ) from error
                    logger.warning(
                        "The ranker %s is not in the checkpoint; learning from the log.", error
                    )
                    has_relearned = True
                except UnusableStateError:
                    logger.warning("A checkpoint is damaged or outdated; learning from the log.")
                    self._engine = None
            self._start_over()

    def catch_up(self) -> None:
        self.ask(lambda _engine: None)

    def checkpoint(self, least_tail: int = 1) -> None:
        """Save what has been learned. Questions wait for the copy, but not for the disk."""
        self.catch_up()  # first, so that a long replay can still save as it goes
        with self._saving:
            if not (pending := self.ask(lambda engine: self._pending(engine, least_tail))):
                return
            with self._database.write() as db:
                written = pending.write(db)
            if written:
                with self._lock:
                    self._note_saved(pending)

    def rebuild(self) -> None:
        """Learn everything again from the log, in this process and in every other."""
        self._start_over()
        self.checkpoint()

    def erase(self, user: str, delete_rows: Callable[[Connection], None]) -> None:
        """Take a user out of what was learned, in the transaction that deletes their rows."""

        def erase(engine: Engine) -> None:
            with self._database.write() as db:
                self._engine = None
                while entries := log.after(db, self.position, PAGE):
                    self._learn(engine, entries)
                engine.erase(user)
                # First, so that the numbers of the deleted entries are never given out again.
                reset = log.append_reset(db)
                write_snapshot(db, engine.save(), reset)
                delete_rows(db)

        self.ask(erase)

    def close(self) -> None:
        # A checkpoint only saves time, so failing to make one loses nothing.
        with suppress(MyNewsError):
            if self._engine:
                self.checkpoint(TAIL_WORTH_SAVING)
        self._engine = None

    def _start_over(self) -> None:
        with self._database.write() as db:
            states.discard(db)

    def _caught_up(self) -> Engine:
        engine = self._engine = self._engine or self._restored()
        while True:
            with self._database.read() as db:
                entries = log.after(db, self.position, PAGE)
            if entries:
                self._engine = None  # so that an engine stopped halfway is never used again
                self._learn(engine, entries)
                self._engine = engine
                self._save_if_overdue(engine)
            if len(entries) < PAGE:
                return engine

    def _learn(self, engine: Engine, entries: list[LogEntry]) -> None:
        for kind, run in groupby(entries, lambda entry: entry.kind):
            whole = list(run)
            is_suspect = self._suspected and any(e.number in self._suspected for e in whole)
            for part in [[entry] for entry in whole] if is_suspect else [whole]:
                self._apply_or_skip(engine, kind, part)

    def _apply_or_skip(self, engine: Engine, kind: Kind, run: list[LogEntry]) -> None:
        """One entry that raises must not keep every later one from being learned."""
        first = run[0].number
        if kind == Kind.UNREADABLE:
            self.skipped.update(entry.number for entry in run)
        if first in self.skipped:
            self._archive.applied = self._archive.applying = run[-1].number
            return
        try:
            self._apply(engine, kind, run)
        except _NOT_THE_ENTRYS_FAULT:
            raise
        except Exception as error:
            if first in self._suspected:
                logger.exception("Log entry %d cannot be learned from, and is skipped.", first)
                self.skipped.add(first)
            self._suspected.update(entry.number for entry in run)
            raise _FaultyEntryError from error

    def _restored(self) -> Engine:
        with self._database.read() as db:
            self._head_at_restore = log.head(db)
            saved = states.load(db, states.SHARED, STATE_VERSION)
        self._checkpointed = saved.position if saved else 0
        self._archive.applied = self._archive.applying = self._checkpointed
        self.articles.clear()
        rankers, state = available_rankers(self._own_rankers), saved.state if saved else None
        return Engine(self._archive, rankers, state=state, on_error=_log_ranker_error)

    def _apply(self, engine: Engine, kind: Kind, run: list[LogEntry]) -> None:
        contents = [entry.content for entry in run]
        self._archive.applying = run[-1].number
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
                    self._merge(engine, entry.number, entry.content)
            case Kind.RESET if run[-1].number > self._head_at_restore:
                raise SupersededError
        self._archive.applied = run[-1].number

    def _merge(self, engine: Engine, number: int, merge: Merge) -> None:
        with self._database.read() as db:
            # This engine may know the visitor by the id that a later checkpoint has replaced.
            if merge.is_anonymised and states.position(db) >= number:
                raise SupersededError
            events = visitors.events_moved_by(db, number)
        engine.merge(merge.visitor, merge.user, events)
        if not merge.is_anonymised:
            self.last_merge = number

    def _save_if_overdue(self, engine: Engine) -> None:
        least_tail = 1 if engine.unsaved > MOST_UNSAVED_READERS else LONGEST_TAIL
        is_due = self.position - self._checkpointed >= least_tail
        # Never wait: the thread that is saving may be waiting for this one.
        if not is_due or not self._saving.acquire(blocking=False):
            return
        try:
            with suppress(StoreError):
                with self._database.write_if_free() as db:
                    written = (pending := self._pending(engine, 0)) and pending.write(db)
                if pending and written:
                    self._note_saved(pending)
        finally:
            self._saving.release()

    def _pending(self, engine: Engine, least_tail: int) -> PendingCheckpoint | None:
        is_short = self.position - self._checkpointed < least_tail
        if is_short and self.last_merge <= self._checkpointed:
            return None
        known = max(self.position, self._head_at_restore)
        return PendingCheckpoint(engine, engine.save(), self.position, known)

    def _note_saved(self, pending: PendingCheckpoint) -> None:
        if pending.engine is self._engine:
            pending.engine.saved()
            self._checkpointed = pending.position


def _log_ranker_error(name: str, error: Exception) -> None:
    """A ranker that fails to learn from a read must not make the rest of the engine skip it."""
    if isinstance(error, _NOT_THE_ENTRYS_FAULT):
        raise error
    logger.error("The ranker %s failed to learn from a read.", name, exc_info=error)
