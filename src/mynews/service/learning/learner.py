"""Keeps an engine in step with the log, whichever process wrote to it."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from mynews.engine.archive import UnusableStateError
from mynews.engine.engine import STATE_VERSION, Engine
from mynews.engine.ranking.ranker import Ranker
from mynews.engine.ranking.registry import MissingRankerStateError
from mynews.errors import MyNewsError, SetupError, StoreError
from mynews.service.learning import checkpoints
from mynews.service.learning.archive import SupersededError
from mynews.service.learning.article_cache import ArticleCache
from mynews.service.learning.backlog import Backlogs
from mynews.service.learning.checkpoints import TAIL_WORTH_SAVING, PendingCheckpoint
from mynews.service.learning.follower import Faults, FaultyEntryError, Follower
from mynews.service.rankers import available_rankers
from mynews.store import log, states
from mynews.store.database import Database

PAGE = 5_000
"""Log entries read at a time."""

logger = logging.getLogger(__name__)
Answer = TypeVar("Answer")


class Learner:
    """To avoid deadlock, only `erase` waits for the write lock while it holds this one's lock."""

    def __init__(
        self, database: Database, backlogs: Backlogs, rankers: Mapping[str, Ranker]
    ) -> None:
        self.is_served = False
        """Set by a server, whose periodic tasks relearn and save so that no question has to."""
        self._database, self._backlogs, self._own_rankers = database, backlogs, rankers
        self._faults = Faults()
        self._lock = threading.RLock()
        self._saving = threading.Lock()
        self._follower: Follower | None = None

    @property
    def position(self) -> int:
        """The last log entry that has been learned from."""
        return self._ask(lambda follower: follower.position)

    @property
    def skipped(self) -> set[int]:
        """Log entries that cannot be learned from."""
        return self._faults.skipped

    @property
    def is_provisional(self) -> bool:
        """Whether answers rest on the end of the log alone, until there is a checkpoint."""
        return self._ask(lambda follower: follower.is_provisional)

    @property
    def is_overdue(self) -> bool:
        return self._ask(checkpoints.is_overdue)

    @property
    def articles(self) -> ArticleCache:
        """For use inside a question, where it is as fresh as the engine."""
        assert self._follower is not None
        return self._follower.articles

    def ask(self, question: Callable[[Engine], Answer]) -> Answer:
        """Call a function on the engine, once it has learned all that has been committed."""
        return self._ask(lambda follower: question(follower.engine))

    def catch_up(self) -> None:
        self._ask(lambda _: None)

    def checkpoint(self, least_tail: int = 1, delay: float = 0) -> None:
        """Save what has been learned. Questions wait for part of the copy, and not for the disk.

        A process that meets a profile saved further along the log than it has come must start
        again from the checkpoint. A `delay` before writing gives others the time to get there.
        """
        self.catch_up()  # first, so that a long replay can still save as it goes
        with self._saving:
            if not self._ask(partial(checkpoints.is_worth_saving, least_tail=least_tail)):
                return
            for user in self.ask(Engine.users_to_save):
                self.ask(partial(Engine.prepare_to_save, user=user))
            if not (pending := self._ask(PendingCheckpoint.of)):
                return
            rows = pending.rows()
            time.sleep(delay)
            with self._database.write() as db:
                written = pending.write(db, rows)
            if written:
                with self._lock:
                    pending.note_saved()

    def adopt_checkpoint(self) -> None:
        """Replace a provisional engine, once another process has learned as far as its start."""
        provisional = self._follower
        if provisional is None or not provisional.is_provisional:
            return
        with self._database.read() as db:
            if states.position(db, STATE_VERSION) < provisional.start:
                return
        # Another learner loads it and catches up, so that no question waits for that.
        other = Learner(self._database, self._backlogs, self._own_rankers)
        other._faults = self._faults
        other.catch_up()
        with self._lock:
            self._follower = other._follower

    def rebuild(self) -> None:
        """Learn everything again from the log, in this process and in every other."""
        with self._database.write() as db:
            states.discard(db)
        self.checkpoint()

    def erase(self, user: str, delete_rows: Callable[[Connection], None]) -> None:
        """Take a user out of what was learned, in the transaction that deletes their rows."""

        def erase(follower: Follower) -> None:
            with self._database.write() as db:
                self._follower = None
                while entries := log.after(db, follower.position, PAGE):
                    follower.learn(entries)
                follower.engine.erase(user)
                checkpoints.replace_all(db, follower.engine.save())
                delete_rows(db)

        self._ask(erase)

    def close(self) -> None:
        # A checkpoint only saves time, so failing to make one loses nothing.
        with suppress(MyNewsError):
            if self._follower:
                self.checkpoint(TAIL_WORTH_SAVING)
        self._follower = None

    def _ask(self, question: Callable[[Follower], Answer]) -> Answer:
        has_relearned = False
        while True:
            with self._lock:
                try:
                    return question(self._caught_up())
                except (SupersededError, FaultyEntryError):
                    # An engine that was learning has been dropped. Any other need only catch up.
                    continue
                except MissingRankerStateError as error:
                    self._follower = None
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
                    logger.warning("A checkpoint is damaged; learning from the log.")
                    self._follower = None
            with self._database.write() as db:
                states.discard(db, STATE_VERSION)

    def _caught_up(self) -> Follower:
        follower = self._follower = self._follower or Follower(
            self._database,
            self._backlogs,
            available_rankers(self._own_rankers),
            self._faults,
            may_be_provisional=self.is_served,
        )
        while True:
            with self._database.read() as db:
                entries = log.after(db, follower.position, PAGE)
            if entries:
                self._follower = None  # so that an engine stopped halfway is never used again
                follower.learn(entries)
                self._follower = follower
            if not self.is_served and checkpoints.is_overdue(follower):
                self._save_without_waiting(follower)
            if len(entries) < PAGE:
                return follower

    def _save_without_waiting(self, follower: Follower) -> None:
        # The thread that is saving may be waiting for this one.
        if not self._saving.acquire(blocking=False):
            return
        try:
            with suppress(StoreError):
                with self._database.write_if_free() as db:
                    pending = PendingCheckpoint.of(follower)
                    written = pending and pending.write(db, pending.rows())
                if pending and written:
                    pending.note_saved()
        finally:
            self._saving.release()
