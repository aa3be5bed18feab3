"""SQLite, the default: one file, in write-ahead mode."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Insert,
    Table,
    create_engine,
    event,
    func,
    text,
)

from mynews.store.dialects.protocol import LOCK_WAIT_SECONDS, WORDS, BulkInsert, Match, Phrase

if TYPE_CHECKING:
    from sqlalchemy.dialects import sqlite

EAGER_TRIES = 500


class SQLite:
    def engine(self, url: URL) -> Engine:
        engine = create_engine(
            url,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,  # a logged error must not quote a password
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
        # Events update the same index pages repeatedly, so fewer checkpoints mean less copying.
        connection.execute("PRAGMA wal_autocheckpoint = 10000")
        # Overwrite freed pages, so that they keep no data of an erased user.
        connection.execute("PRAGMA secure_delete = ON")

    def prepare(self, db: Connection) -> None:
        db.exec_driver_sql("PRAGMA journal_mode = WAL")

    def lock(self, db: Connection, eagerly: bool) -> None:
        if not eagerly:
            # A lower threshold, so that background work runs the checkpoints, not requests.
            db.exec_driver_sql("PRAGMA wal_autocheckpoint = 1000")
        # SQLite's busy handler soon sleeps 100 ms at a time, and misses gaps between writers.
        elif any(self.try_lock(db) for _ in range(EAGER_TRIES)):
            return
        db.exec_driver_sql("BEGIN IMMEDIATE")

    def try_lock(self, db: Connection) -> bool:
        with _without_waiting(db) as driver, suppress(sqlite3.Error):
            driver.execute("BEGIN IMMEDIATE")
        return driver.in_transaction

    def snapshot(self, db: Connection) -> None:
        db.exec_driver_sql("BEGIN")

    def reset_sequence(self, db: Connection, table: Table) -> None:
        pass  # SQLite always continues from the highest number

    def update_statistics(self, db: Connection) -> None:
        pass  # the queries are written for the plans that SQLite makes without any

    def integrity_errors(self, db: Connection) -> list[str]:
        return [line for line in db.exec_driver_sql("PRAGMA quick_check").scalars() if line != "ok"]

    def insert(self, table: Table) -> "sqlite.Insert":
        from sqlalchemy.dialects.sqlite import insert

        return insert(table)

    def bulk(self, insert: Insert, columns: Sequence[str]) -> BulkInsert:
        from sqlalchemy.dialects.sqlite import dialect

        compiled = insert.compile(dialect=dialect(), column_keys=list(columns))
        assert compiled.positiontup == list(columns)
        statement = str(compiled)
        return lambda db, rows: db.exec_driver_sql(statement, list(rows)).rowcount

    def vacuum(self, db: Connection, max_bytes: float) -> None:
        # `secure_delete` misses the copies that a row left behind when it moved between pages.
        size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        if db.exec_driver_sql(size).scalar_one() <= max_bytes:
            db.exec_driver_sql("VACUUM")

    def truncate_wal(self, db: Connection) -> bool:
        # Waiting for a long reader, such as a backup, would block every writer.
        with _without_waiting(db):
            busy = db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        return not busy

    def scrub_words(self, db: Connection) -> None:
        # A deleted row's words stay in the index until all its segments are merged.
        db.exec_driver_sql("INSERT INTO words(words) VALUES ('optimize')")

    def create_words(self, db: Connection) -> None:
        # The text is already split into words, and the `ascii` tokenizer keeps other scripts
        # intact.
        db.exec_driver_sql(
            "CREATE VIRTUAL TABLE words USING fts5(title, text, tokenize = 'porter ascii')"
        )

    def add_words(self, db: Connection, rows: list[dict[str, object]]) -> None:
        db.execute(
            text("INSERT INTO words(rowid, title, text) VALUES (:number, :title, :text)"), rows
        )

    def match(self, phrases: Sequence[Phrase], every: bool) -> Match:
        quoted = [f'"{" ".join(phrase)}"' for phrase in phrases]
        query = (" AND " if every else " OR ").join(quoted)
        return Match(WORDS, WORDS.c.words.match(query), -func.bm25(WORDS.c.words, 5, 1))


@contextmanager
def _without_waiting(db: Connection) -> Iterator[sqlite3.Connection]:
    driver: Any = db.connection.driver_connection
    driver.execute("PRAGMA busy_timeout = 1")
    try:
        yield driver
    finally:
        driver.execute(f"PRAGMA busy_timeout = {LOCK_WAIT_SECONDS * 1000:.0f}")
