"""Connections and transactions."""

import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, BindParameter, Connection, Executable, Row, bindparam, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, OperationalError

from mynews.errors import SetupError, StoreError
from mynews.store.dialects import DIALECTS
from mynews.store.formats import FORMAT, migrate, stored_format

# Well under both databases' limits on parameters (32,766 and 65,535).
PARAMETERS = 5_000
VALUES: BindParameter[Any] = bindparam("values", expanding=True)
"""In a statement, the list that `rows_for` or `parts` fills."""
GAP_SECONDS = 0.003
"""Long enough for a writer in another process to notice that it is its turn."""


class Database:
    """An open database, at the present format. Any thread may use it."""

    def __init__(self, address: URL) -> None:
        self._dialect = DIALECTS[address.get_backend_name()]
        is_file = address.get_backend_name() == "sqlite"
        self.name = address.database if is_file else address.set(query={}).render_as_string()
        self._engine = self._dialect.engine(address)
        # Threads queue here, which is fairer and quicker than SQLite's sleeping and retrying.
        self._writer = threading.Lock()
        self.yielding = False
        """Whether this is background work, which writes a little at a time and lets others in."""
        self._upgrade()

    @classmethod
    def at(cls, file: Path) -> Self:
        return cls(URL.create("sqlite", database=str(file)))

    @classmethod
    def named(cls, url: str) -> Self:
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
            # The other kinds, such as a broken constraint, are our own mistakes.
            if not isinstance(error, OperationalError) and type(error) is not DatabaseError:
                raise
            cause = str(error.orig).strip().partition("\n")[0]
            raise StoreError(f"The database {self.name} cannot be used: {cause}.") from error

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is the only writer, and is durable once the block ends."""
        with self._writer, self.read() as db:
            self._dialect.lock(db, eagerly=not self.yielding)
            yield db
            db.commit()
            if self.yielding:
                time.sleep(GAP_SECONDS)

    @contextmanager
    def write_if_free(self) -> Iterator[Connection]:
        """As `write`, but a `StoreError` in place of waiting for another writer."""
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
        """A connection that sees one moment throughout, and holds up no writer."""
        with self.read() as db:
            self._dialect.snapshot(db)
            yield db

    def faults(self) -> list[str]:
        with self.read() as db:
            return self._dialect.faults(db)

    def rewrite(self, most_bytes: float = inf) -> None:
        """Write the rows afresh, unless there are more bytes than that. Writers wait meanwhile."""
        with self._writer, self.read() as db:
            self._dialect.rewrite(db, most_bytes)

    def flush(self) -> bool:
        """Drop the rows' earlier forms from the files, unless a reader still needs them."""
        with self._writer, self.read() as db:
            return self._dialect.flush(db)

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
    """Run a query whose `VALUES` may be of any length."""
    return [
        row for part in parts(values) for row in db.execute(query, {**part, **parameters}).all()
    ]


def parts(values: Collection[object]) -> Iterator[dict[str, list[object]]]:
    """Bindings for `VALUES`, each small enough for one statement."""
    listed = list(values)
    for start in range(0, len(listed), PARAMETERS):
        yield {"values": listed[start : start + PARAMETERS]}
