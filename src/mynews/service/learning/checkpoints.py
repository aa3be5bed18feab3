"""Writing an engine's snapshot, unless another process has made it obsolete."""

from dataclasses import dataclass

from sqlalchemy import Connection

from mynews.engine.archive import Snapshot
from mynews.engine.engine import STATE_VERSION, Engine
from mynews.store import log, states, visitors


@dataclass(frozen=True, slots=True)
class PendingCheckpoint:
    """A checkpoint that is not yet written."""

    engine: Engine
    snapshot: Snapshot
    position: int
    resets_known_until: int

    def write(self, db: Connection) -> bool:
        reset = log.targets_after(db, self.resets_known_until, log.Kind.RESET)
        if reset or states.position(db) > self.position:
            return False
        write_snapshot(db, self.snapshot, self.position)
        return True


def write_snapshot(db: Connection, snapshot: Snapshot, position: int) -> None:
    visitors.anonymise(db, position)
    states.save(db, snapshot.readers | {states.SHARED: snapshot.shared}, position, STATE_VERSION)
