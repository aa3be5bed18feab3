"""When an engine's state is saved, and how. Each version of the model has its own checkpoint."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Self

from sqlalchemy import Connection

from mynews.engine.archive import Snapshot
from mynews.engine.engine import STATE_VERSION
from mynews.service.learning.follower import Follower
from mynews.service.leases import Leases
from mynews.store import log, states, visitors
from mynews.store.database import Database

LONGEST_TAIL = 100_000
MOST_UNSAVED_READERS = 5_000
"""Past either of these a checkpoint is made at once, to bound start-up time and memory."""
TAIL_WORTH_SAVING = 200

_USING = "checkpoint version "


def is_overdue(follower: Follower) -> bool:
    return not follower.is_provisional and (
        follower.position - follower.checkpointed >= LONGEST_TAIL
        or follower.engine.unsaved > MOST_UNSAVED_READERS
    )


def is_worth_saving(follower: Follower, least_tail: int) -> bool:
    tail = follower.position - follower.checkpointed + follower.engine.replayed
    return not follower.is_provisional and (
        tail >= least_tail or follower.last_merge > follower.checkpointed
    )


@dataclass(frozen=True, slots=True)
class PendingCheckpoint:
    """A checkpoint that is not yet written."""

    follower: Follower
    snapshot: Snapshot
    position: int

    @classmethod
    def of(cls, follower: Follower) -> Self | None:
        if follower.is_provisional:
            return None
        return cls(follower, follower.engine.save(), follower.position)

    def rows(self) -> states.Packed:
        return _packed(self.snapshot)

    def write(self, db: Connection, rows: states.Packed) -> bool:
        """False if another process has made it obsolete."""
        known = max(self.position, self.follower.head_at_start)
        reset = log.targets_after(db, known, log.Kind.RESET)
        if reset or states.position(db, STATE_VERSION) > self.position:
            return False
        with _anonymising(db):
            states.save(db, rows, self.position, STATE_VERSION)
        return True

    def note_saved(self) -> None:
        self.follower.engine.saved()
        self.follower.checkpointed = self.position


def replace_all(db: Connection, snapshot: Snapshot) -> None:
    """Make this the only checkpoint, and have every process load it."""
    # First, so that the numbers of any entries deleted next are never given out again.
    reset = log.append_reset(db)
    with _anonymising(db):
        states.remove_versions(db, states.versions(db) - {STATE_VERSION})
        states.save(db, _packed(snapshot), reset, STATE_VERSION)


@contextmanager
def held(leases: Leases) -> Iterator[None]:
    """Keep other versions from removing this one's checkpoint, for as long as a server runs."""
    with leases.hold(f"{_USING}{STATE_VERSION}"):
        yield


def remove_unused(database: Database, leases: Leases) -> None:
    """Once this version has a checkpoint, remove those of versions that no server is running."""

    def unused(db: Connection) -> set[int]:
        stored = states.versions(db)
        if STATE_VERSION not in stored or len(stored) == 1:
            return set()
        running = set(leases.held(db).values())
        return {each for each in stored - {STATE_VERSION} if f"{_USING}{each}" not in running}

    with database.read() as db:
        if not unused(db):
            return
    with database.write_if_free() as db, _anonymising(db):
        states.remove_versions(db, unused(db))


def _packed(snapshot: Snapshot) -> states.Packed:
    return states.packed(snapshot.readers | {states.SHARED: snapshot.shared})


@contextmanager
def _anonymising(db: Connection) -> Iterator[None]:
    """Replace the visitors' ids in the merges that every checkpoint is past after the block."""
    before = states.earliest_position(db)
    yield
    visitors.anonymise(db, before, states.earliest_position(db))
