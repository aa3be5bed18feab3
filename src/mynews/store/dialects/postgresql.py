"""PostgreSQL, which several replicas can share."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    ARRAY,
    URL,
    Connection,
    Engine,
    Insert,
    Table,
    bindparam,
    create_engine,
    func,
    literal_column,
    select,
    text,
    true,
)

from mynews.errors import missing_extra
from mynews.store.dialects.protocol import LOCK_WAIT_SECONDS, WORDS, BulkInsert, Match, Phrase
from mynews.store.tables import metadata

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql


class PostgreSQL:
    WRITE_LOCK = int.from_bytes(b"mynews")

    def engine(self, url: URL) -> Engine:
        if find_spec("psycopg") is None:
            raise missing_extra("PostgreSQL", "postgres")
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,  # a logged error must not quote a password
            pool_pre_ping=True,
            pool_use_lifo=True,
            max_overflow=15,
            # No prepared statements: they belong to a session, which PgBouncer may swap between
            # transactions. MyNews keeps no other session state.
            connect_args={"prepare_threshold": None},
        )

    def prepare(self, db: Connection) -> None:
        pass

    def lock(self, db: Connection, eagerly: bool) -> None:
        # READ COMMITTED, so that later statements see what the previous lock holder committed.
        db.exec_driver_sql(
            "BEGIN ISOLATION LEVEL READ COMMITTED;"
            f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s';"
            f"SELECT pg_advisory_xact_lock({self.WRITE_LOCK})"
        )

    def try_lock(self, db: Connection) -> bool:
        db.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
        return bool(db.scalar(select(func.pg_try_advisory_xact_lock(self.WRITE_LOCK))))

    def snapshot(self, db: Connection) -> None:
        db.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def reset_sequence(self, db: Connection, table: Table) -> None:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            highest = func.greatest(func.max(column), func.nextval(sequence))
            db.execute(select(func.setval(sequence, highest)))

    def update_statistics(self, db: Connection) -> None:
        db.exec_driver_sql(f"ANALYZE {', '.join([*metadata.tables, WORDS.name])}")

    def integrity_errors(self, db: Connection) -> list[str]:
        return []  # the server manages its own files

    def insert(self, table: Table) -> "postgresql.Insert":
        from sqlalchemy.dialects.postgresql import insert

        return insert(table)

    def bulk(self, insert: Insert, columns: Sequence[str]) -> BulkInsert:
        # An array for each column, so that the server plans one statement and not one a row.
        names = [f"{column}_values" for column in columns]
        types = [ARRAY(insert.table.c[column].type) for column in columns]
        arrays = [bindparam(name, type_=type) for name, type in zip(names, types, strict=True)]
        statement = insert.from_select(columns, select(*map(func.unnest, arrays)))
        statement = statement.execution_options(preserve_rowcount=True)

        def run(db: Connection, rows: Sequence[tuple[Any, ...]]) -> int:
            values = map(list, zip(*rows, strict=True))
            return db.execute(statement, dict(zip(names, values, strict=True))).rowcount

        return run

    def vacuum(self, db: Connection, max_bytes: float) -> None:
        pass  # the server manages its own files

    def truncate_wal(self, db: Connection) -> bool:
        return True

    def scrub_words(self, db: Connection) -> None:
        pass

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

    def match(self, phrases: Sequence[Phrase], every: bool) -> Match:
        joined = [" <-> ".join(phrase) for phrase in phrases]
        query = func.to_tsquery("news", (" & " if every else " | ").join(joined))
        # Adding 0 keeps the planner from reading every row in order, in the hope of early matches.
        number = (WORDS.c.rowid + literal_column("0")).label("rowid")
        found = select(number, WORDS.c.words).where(WORDS.c.words.bool_op("@@")(query))
        rows = found.order_by(number.desc()).subquery()
        return Match(rows, true(), func.ts_rank(rows.c.words, query, 1))
