"""All that differs between SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Protocol

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Table,
    column,
    create_engine,
    event,
    func,
    select,
    table,
    text,
)

from mynews.errors import SetupError

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

LOCK_WAIT_SECONDS = 30
EAGER_TRIES = 500

WORDS = table("words", column("rowid"), column("words"))
"""The index of each article's words, under its number. `rowid` is the name that SQLite needs."""

Phrase = Sequence[str]
"""Words in a row, made of letters and digits only."""


class Dialect(Protocol):
    def engine(self, url: URL) -> Engine:
        """An engine whose statements each stand alone, until `lock` begins a transaction."""

    def prepare(self, db: Connection) -> None:
        """Make the lasting settings of a database that is about to be migrated."""

    def lock(self, db: Connection, eagerly: bool) -> None:
        """Begin a transaction that is the only writer, in any process, until it ends.

        Where waiting writers are not queued, one that waits `eagerly` tends to go first.
        """

    def snapshot(self, db: Connection) -> None:
        """Begin a transaction that reads one moment throughout."""

    def resume_numbering(self, db: Connection, table: Table) -> None:
        """After rows were copied in with their numbers, make new rows take higher ones."""

    def faults(self, db: Connection) -> list[str]:
        """What is damaged in the database's files, where it leaves us to look."""

    def insert(self, table: Table) -> "sqlite.Insert | postgresql.Insert":
        """An INSERT that takes ON CONFLICT."""

    def scrub(self, db: Connection) -> None:
        """Clear deleted rows out of the files, where the database leaves that to us."""

    def create_words(self, db: Connection) -> None:
        """Make the table `WORDS`."""

    def add_words(self, db: Connection, rows: list[dict[str, object]]) -> None:
        """Index rows of `number`, `title` and `text`."""

    def match(
        self, phrases: Sequence[Phrase], every: bool
    ) -> tuple[ColumnElement[bool], ColumnElement[float]]:
        """Whether a row of `WORDS` has every phrase (or any), and how well: higher is better."""


class SQLite:
    def engine(self, url: URL) -> Engine:
        engine = create_engine(
            url,
            isolation_level="AUTOCOMMIT",
            connect_args={"timeout": LOCK_WAIT_SECONDS},
            max_overflow=-1,
            pool_use_lifo=True,
        )
        event.listen(engine, "connect", self._configure)
        return engine

    @staticmethod
    def _configure(connection: Any, _record: object) -> None:
        # Below FULL, a power cut may undo a commit that was acknowledged.
        connection.execute("PRAGMA synchronous = FULL")
        # An erased user must not linger in free pages.
        connection.execute("PRAGMA secure_delete = ON")

    def prepare(self, db: Connection) -> None:
        db.exec_driver_sql("PRAGMA journal_mode = WAL")

    def lock(self, db: Connection, eagerly: bool) -> None:
        if eagerly:
            # SQLite's own waiting soon sleeps 100 ms at a time, and misses gaps between writers.
            driver: Any = db.connection.driver_connection
            driver.execute("PRAGMA busy_timeout = 1")
            for _ in range(EAGER_TRIES):
                with suppress(sqlite3.Error):  # the last try, below, reports it
                    driver.execute("BEGIN IMMEDIATE")
                    break
            driver.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000:.0f}")
            if driver.in_transaction:
                return
        db.exec_driver_sql("BEGIN IMMEDIATE")

    def snapshot(self, db: Connection) -> None:
        db.exec_driver_sql("BEGIN")

    def resume_numbering(self, db: Connection, table: Table) -> None:
        pass  # it follows the highest number by itself

    def faults(self, db: Connection) -> list[str]:
        return [line for line in db.exec_driver_sql("PRAGMA quick_check").scalars() if line != "ok"]

    def insert(self, table: Table) -> "sqlite.Insert":
        from sqlalchemy.dialects.sqlite import insert

        return insert(table)

    def scrub(self, db: Connection) -> None:
        # A deleted row's words stay in the index until its segments are merged.
        db.exec_driver_sql("INSERT INTO words(words) VALUES ('optimize')")
        db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def create_words(self, db: Connection) -> None:
        # The text comes with its words marked out, and `ascii` leaves other scripts as they are.
        db.exec_driver_sql(
            "CREATE VIRTUAL TABLE words USING fts5(title, text, tokenize = 'porter ascii')"
        )

    def add_words(self, db: Connection, rows: list[dict[str, object]]) -> None:
        db.execute(
            text("INSERT INTO words(rowid, title, text) VALUES (:number, :title, :text)"), rows
        )

    def match(
        self, phrases: Sequence[Phrase], every: bool
    ) -> tuple[ColumnElement[bool], ColumnElement[float]]:
        quoted = [f'"{" ".join(phrase)}"' for phrase in phrases]
        query = (" AND " if every else " OR ").join(quoted)
        return WORDS.c.words.match(query), -func.bm25(WORDS.c.words, 5, 1)


class PostgreSQL:
    WRITE_LOCK = int.from_bytes(b"mynews")

    def engine(self, url: URL) -> Engine:
        if find_spec("psycopg") is None:
            raise SetupError(
                "PostgreSQL needs an extra. In the project's folder, run: pip install '.[postgres]'"
            )
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            pool_pre_ping=True,
            pool_use_lifo=True,
            max_overflow=15,
        )

    def prepare(self, db: Connection) -> None:
        pass

    def lock(self, db: Connection, eagerly: bool) -> None:
        # READ COMMITTED, so that what follows sees the commit of the writer it waited for.
        db.exec_driver_sql(
            "BEGIN ISOLATION LEVEL READ COMMITTED;"
            f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s';"
            f"SELECT pg_advisory_xact_lock({self.WRITE_LOCK})"
        )

    def snapshot(self, db: Connection) -> None:
        db.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def resume_numbering(self, db: Connection, table: Table) -> None:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            highest = func.greatest(func.max(column), func.nextval(sequence))
            db.execute(select(func.setval(sequence, highest)))

    def faults(self, db: Connection) -> list[str]:
        return []  # its files are the server's

    def insert(self, table: Table) -> "postgresql.Insert":
        from sqlalchemy.dialects.postgresql import insert

        return insert(table)

    def scrub(self, db: Connection) -> None:
        pass  # autovacuum does it

    def create_words(self, db: Connection) -> None:
        # English stems with no stop words, as in SQLite: "The Who" must be found.
        db.exec_driver_sql(
            "CREATE TEXT SEARCH DICTIONARY stems (TEMPLATE = snowball, LANGUAGE = english);"
            "CREATE TEXT SEARCH CONFIGURATION news (COPY = simple);"
            "ALTER TEXT SEARCH CONFIGURATION news ALTER MAPPING FOR asciiword WITH stems;"
            "CREATE TABLE words (rowid bigint PRIMARY KEY, words tsvector NOT NULL);"
            "CREATE INDEX words_by_word ON words USING gin (words)"
        )

    def add_words(self, db: Connection, rows: list[dict[str, object]]) -> None:
        words = "setweight(to_tsvector('news', :title), 'A') || to_tsvector('news', :text)"
        db.execute(text(f"INSERT INTO words VALUES (:number, {words})"), rows)

    def match(
        self, phrases: Sequence[Phrase], every: bool
    ) -> tuple[ColumnElement[bool], ColumnElement[float]]:
        joined = [" <-> ".join(phrase) for phrase in phrases]
        query = func.to_tsquery("news", (" & " if every else " | ").join(joined))
        return WORDS.c.words.bool_op("@@")(query), func.ts_rank(WORDS.c.words, query, 1)


DIALECTS: dict[str, Dialect] = {"sqlite": SQLite(), "postgresql": PostgreSQL()}


def dialect_of(db: Connection) -> Dialect:
    return DIALECTS[db.dialect.name]
