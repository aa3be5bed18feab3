"""Connections, transactions, and migrating on opening."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any, Self

from sqlalchemy import (
    URL,
    BindParameter,
    Connection,
    Executable,
    Row,
    Select,
    bindparam,
    inspect,
    make_url,
)
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, OperationalError

from mynews.errors import SetupError, StoreError
from mynews.store.dialects import DIALECTS

# Well under both databases' limits on parameters (32,766 and 65,535).
CHUNK_SIZE = 5_000
VALUES: BindParameter[Any] = bindparam("values", expanding=True)
"""The placeholder for an IN list, which `rows_for` or `chunks` binds."""
Query = Select[*tuple[Any, ...]]
GAP_SECONDS = 0.003
"""The pause after a low-priority write, so that a writer in another process can take the lock."""

FORMAT = 3
VERSION_TABLE = "format_version"

# Alembic keeps the running migration in module globals.
_ALEMBIC = threading.Lock()


def stored_format(db: Connection) -> int:
    """The database's format version, or 0 if it is new."""
    if not inspect(db).has_table(VERSION_TABLE):
        return 0
    return int(db.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar() or 0)


def migrate(db: Connection) -> None:
    """Apply the missing migrations inside the caller's transaction: all of them, or none."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "mynews.store:migrations")
    with _ALEMBIC:
        command.upgrade(config, "head")


class Database:
    """An open database, migrated to the current format. It is thread-safe."""

    def __init__(self, address: URL) -> None:
        self._dialect = DIALECTS[address.get_backend_name()]
        is_file = address.get_backend_name() == "sqlite"
        self.name = address.database if is_file else address.set(query={}).render_as_string()
        self._engine = self._dialect.engine(address)
        # Threads queue here, which is fairer and quicker than SQLite's sleeping and retrying.
        self._writer = threading.Lock()
        self.low_priority = False
        """Set by background work, which writes small batches and lets other writers go first."""
        self._upgrade()

    @classmethod
    def from_file(cls, file: Path) -> Self:
        return cls(URL.create("sqlite", database=str(file)))

    @classmethod
    def from_url(cls, url: str) -> Self:
        try:
            address = make_url(url.replace("postgres://", "postgresql://", 1))
        except (ArgumentError, ValueError):
            address = None
        if address is None or address.get_backend_name() not in DIALECTS:
            raise SetupError("The database URL must be like postgresql://host/name.")
        return cls(address)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A connection on which each statement sees all that has been committed."""
        try:
            with self._engine.connect() as db:
                yield db
        except DBAPIError as error:
            # Other errors, such as a violated constraint, are bugs and are not wrapped.
            if not isinstance(error, OperationalError) and type(error) is not DatabaseError:
                raise
            cause = str(error.orig).strip().partition("\n")[0]
            raise StoreError(f"The database {self.name} cannot be used: {cause}.") from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that holds the global write lock, and commits when the block ends."""
        with self._writer, self.read() as db:
            self._dialect.lock(db, eagerly=not self.low_priority)
            yield db
            db.commit()
            if self.low_priority:
                time.sleep(GAP_SECONDS)

    @contextmanager
    def write_if_free(self) -> Iterator[Connection]:
        """Like `write`, but raise `StoreError` instead of waiting for another writer."""
        busy = StoreError(f"The database {self.name} is busy.")
        if not self._writer.acquire(blocking=False):
            raise busy
        try:
            with self.read() as db:
                if not self._dialect.try_lock(db):
                    raise busy
                yield db
                db.commit()
        finally:
            self._writer.release()

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A read transaction with a consistent snapshot. It does not block writers."""
        with self.read() as db:
            self._dialect.snapshot(db)
            yield db

    def integrity_errors(self) -> list[str]:
        with self.read() as db:
            return self._dialect.integrity_errors(db)

    def vacuum(self, max_bytes: float = inf) -> None:
        """Rebuild the SQLite file, unless it is larger than `max_bytes`. This blocks writers."""
        with self._writer, self.read() as db:
            self._dialect.vacuum(db, max_bytes)

    def truncate_wal(self) -> bool:
        """Empty SQLite's write-ahead log of old row versions. False if a reader prevents it."""
        with self._writer, self.read() as db:
            return self._dialect.truncate_wal(db)

    def close(self) -> None:
        self._engine.dispose()

    def _upgrade(self) -> None:
        with self.read() as db:
            found = stored_format(db)
            if found == FORMAT:
                return
            if found > FORMAT:
                raise StoreError(
                    f"The database {self.name} has format {found}, and this MyNews reads up to "
                    f"format {FORMAT}. Nothing was changed. Upgrade MyNews to open it."
                )
            self._dialect.prepare(db)
        with self.write() as db:
            migrate(db)


def rows_for(
    db: Connection, query: Executable, values: Collection[object], **parameters: object
) -> list[Row[*tuple[Any, ...]]]:
    """Run a query once for each chunk of `values`, and return all the rows."""
    return [
        row for part in chunks(values) for row in db.execute(query, {**part, **parameters}).all()
    ]


def chunks(values: Collection[object]) -> Iterator[dict[str, list[object]]]:
    """Bindings for `VALUES`, each small enough for one statement."""
    listed = list(values)
    for start in range(0, len(listed), CHUNK_SIZE):
        yield {"values": listed[start : start + CHUNK_SIZE]}
