"""What each database must do in its own way."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    FromClause,
    Table,
    column,
    table,
)

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

LOCK_WAIT_SECONDS = 30

WORDS = table("words", column("rowid"), column("words"))
"""The index of words: an article's under its number, and another text's under minus its number.

`rowid` is the name that SQLite needs.
"""

Phrase = Sequence[str]
"""Words in a row, made of letters and digits only."""


class Match(NamedTuple):
    rows: FromClause
    """With a column `rowid`, by which they are quick to sort."""
    found: ColumnElement[bool]
    quality: ColumnElement[float]
    """Higher is better."""


class Dialect(Protocol):
    def engine(self, url: URL) -> Engine:
        """An engine whose statements each stand alone, until `lock` begins a transaction."""

    def prepare(self, db: Connection) -> None:
        """Make the lasting settings of a database that is about to be migrated."""

    def lock(self, db: Connection, eagerly: bool) -> None:
        """Begin a transaction that is the only writer, in any process, until it ends.

        Where waiting writers are not queued, one that waits `eagerly` tends to go first.
        """

    def try_lock(self, db: Connection) -> bool:
        """As `lock`, but say whether it could be had at once."""

    def snapshot(self, db: Connection) -> None:
        """Begin a transaction that reads one moment throughout."""

    def resume_numbering(self, db: Connection, table: Table) -> None:
        """After rows were copied in with their numbers, make new rows take higher ones."""

    def faults(self, db: Connection) -> list[str]:
        """What is damaged in the database's files, where it leaves us to look."""

    def insert(self, table: Table) -> "sqlite.Insert | postgresql.Insert":
        """An INSERT that takes ON CONFLICT."""

    def rewrite(self, db: Connection, most_bytes: float) -> None:
        """Leave no stray copy of a deleted row in the file, unless it has more bytes than that."""

    def flush(self, db: Connection) -> bool:
        """Empty the write-ahead log, and say whether that could be done at once."""

    def scrub_words(self, db: Connection) -> None:
        """Clear deleted rows out of the index behind `WORDS`."""

    def create_words(self, db: Connection) -> None:
        """Make the table `WORDS`."""

    def add_words(self, db: Connection, rows: list[dict[str, object]]) -> None:
        """Index rows of `number`, `title` and `text`."""

    def match(self, phrases: Sequence[Phrase], every: bool) -> Match:
        """A search of `WORDS` for rows with every phrase, or else with any."""
