"""The operations that SQLite and PostgreSQL implement differently."""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    FromClause,
    Insert,
    Table,
    column,
    table,
)

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

LOCK_WAIT_SECONDS = 30

WORDS = table("words", column("rowid"), column("words"))
"""The full-text index. `rowid` is an article's number, or minus the number of a row of `texts`.

SQLite requires the name `rowid`.
"""

Phrase = Sequence[str]
"""Consecutive words, made of letters and digits only."""

BulkInsert = Callable[[Connection, Sequence[tuple[Any, ...]]], int]
"""Inserts at least one row, and returns how many it has inserted or updated."""


class Match(NamedTuple):
    rows: FromClause
    """Has a column `rowid`, which is quick to sort by."""
    found: ColumnElement[bool]
    quality: ColumnElement[float]
    """Higher is better."""


class Dialect(Hashable, Protocol):
    def engine(self, url: URL) -> Engine:
        """An engine in autocommit mode. `lock` and `snapshot` begin transactions."""

    def prepare(self, db: Connection) -> None:
        """Apply the database's persistent settings, before it is migrated."""

    def lock(self, db: Connection, eagerly: bool) -> None:
        """Begin a transaction that holds the write lock, which all processes share.

        Where waiting writers are not queued, one that waits `eagerly` tends to go first.
        """

    def try_lock(self, db: Connection) -> bool:
        """Like `lock`, but return False instead of waiting."""

    def snapshot(self, db: Connection) -> None:
        """Begin a read transaction with a consistent snapshot."""

    def reset_sequence(self, db: Connection, table: Table) -> None:
        """Move the table's auto-increment sequence past rows that were copied in."""

    def update_statistics(self, db: Connection) -> None:
        """Tell the query planner that the tables have been filled."""

    def integrity_errors(self, db: Connection) -> list[str]:
        """The errors from an integrity check of the files. Empty if a server manages them."""

    def insert(self, table: Table) -> "sqlite.Insert | postgresql.Insert":
        """An INSERT that takes ON CONFLICT."""

    def bulk(self, insert: Insert, columns: Sequence[str]) -> BulkInsert:
        """A quick way to run it on rows of plain values, which are in the table's order.

        No two rows of one call may update the same stored row.
        """

    def vacuum(self, db: Connection, max_bytes: float) -> None:
        """Rebuild the file without traces of deleted rows, unless it is over `max_bytes`."""

    def truncate_wal(self, db: Connection) -> bool:
        """Empty the write-ahead log. Return False if that would mean waiting."""

    def scrub_words(self, db: Connection) -> None:
        """Clear deleted rows out of the index behind `WORDS`."""

    def create_words(self, db: Connection) -> None:
        """Create the table `WORDS`."""

    def add_words(self, db: Connection, rows: list[dict[str, object]]) -> None:
        """Index rows of `number`, `title` and `text`."""

    def match(self, phrases: Sequence[Phrase], every: bool) -> Match:
        """A search of `WORDS` for rows with every phrase, or else with any."""
