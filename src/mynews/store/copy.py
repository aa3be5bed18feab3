"""Copying a whole install from one database to another, of either kind."""

from sqlalchemy import Connection, delete, insert, select

from mynews.store import indexing, log
from mynews.store.dialects import dialect_of
from mynews.store.tables import accounts, leases, mailboxes, metadata, tokens

PAGE = 2_000


def is_empty(db: Connection) -> bool:
    return not log.head(db) and not any(db.execute(select(t)).first() for t in (accounts, tokens))


def replace_all(source: Connection, target: Connection, mail_passwords: bool = True) -> None:
    """Replace the target's rows with the source's. The target must be in a write transaction."""
    previous_head = log.head(target)
    # Leases are not copied, because they belong to the processes of one install.
    for table in (table for table in metadata.tables.values() if table is not leases):
        target.execute(delete(table))
        rows = source.execute(select(table).execution_options(yield_per=PAGE))
        blanked = {"password": ""} if table is mailboxes and not mail_passwords else {}
        for page in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) | blanked for row in page])
        dialect_of(target).reset_sequence(target, table)
    indexing.rebuild(target)
    log.append_reset(target, after=previous_head)
    dialect_of(target).update_statistics(target)
