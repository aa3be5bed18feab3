"""Leases, by which one process can tell whether another is still running.

A process that shares the home folder checks a file lock, which is released when its holder dies.
A replica on another machine checks that the lease was renewed recently.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout
from sqlalchemy import Connection

from mynews.domain.times import now
from mynews.errors import StoreError
from mynews.store import leases
from mynews.store.database import Database
from mynews.store.leases import Lease

RENEW_SECONDS = 15
EXPIRY_SECONDS = 60


class Leases:
    def __init__(self, database: Database, home: Path) -> None:
        self._database = database
        self._folder = home / "leases"

    @contextmanager
    def hold(self, purpose: str) -> Iterator[str]:
        """Hold a new lease until the block ends, and give its id."""
        id, ended = uuid4().hex, threading.Event()

        def renew() -> None:
            while not ended.wait(RENEW_SECONDS):
                with suppress(StoreError), self._database.write() as db:
                    leases.put(db, Lease(id, purpose, now().timestamp()))

        renewer = threading.Thread(target=renew, daemon=True)
        with ExitStack() as stack:
            stack.callback((self._folder / id).unlink, missing_ok=True)
            stack.enter_context(FileLock(self._folder / id, thread_local=False))
            with self._database.write() as db:
                for expired in {lease.id for lease in leases.every(db)} - self.held(db).keys():
                    self._drop(db, expired)
                leases.put(db, Lease(id, purpose, now().timestamp()))
            renewer.start()
            try:
                yield id
            finally:
                ended.set()
                renewer.join()
                with suppress(StoreError), self._database.write() as db:
                    leases.remove(db, id)

    def held(self, db: Connection) -> dict[str, str]:
        """By id, the purpose of each lease whose holder is still running."""
        return {lease.id: lease.purpose for lease in leases.every(db) if self._is_held(lease)}

    def _is_held(self, lease: Lease) -> bool:
        file = self._folder / lease.id
        if not file.exists():
            return abs(now().timestamp() - lease.renewed) < EXPIRY_SECONDS
        try:
            with FileLock(file, blocking=False):
                return False
        except Timeout:
            return True

    def _drop(self, db: Connection, id: str) -> None:
        leases.remove(db, id)
        (self._folder / id).unlink(missing_ok=True)
