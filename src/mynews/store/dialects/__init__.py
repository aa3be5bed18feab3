"""All that differs between SQLite and PostgreSQL."""

from sqlalchemy import Connection

from mynews.store.dialects.postgresql import PostgreSQL
from mynews.store.dialects.protocol import WORDS, BulkInsert, Dialect, Phrase
from mynews.store.dialects.sqlite import SQLite

__all__ = ["DIALECTS", "WORDS", "BulkInsert", "Dialect", "Phrase", "dialect_of"]

DIALECTS: dict[str, Dialect] = {"sqlite": SQLite(), "postgresql": PostgreSQL()}


def dialect_of(db: Connection) -> Dialect:
    return DIALECTS[db.dialect.name]
