"""An anonymous record of erased users, for purging database files and backups in progress."""

from collections.abc import Sequence
from math import inf

from sqlalchemy import Connection, func, insert, select, union

from mynews.limits import MEGABYTE
from mynews.store import meta
from mynews.store.database import Database
from mynews.store.tables import accounts, erasures, log

ALWAYS_VACUUM_BYTES = 256 * MEGABYTE
"""A larger file is vacuumed only after erasing an account, since publishers erase users often."""
MERGE_VACUUM_BYTES = 16 * MEGABYTE
"""The same after merging visitors, which happens at every login."""

# Names in the `meta` table, each holding the number of an erasure.
_REWRITTEN = "rewritten after erasure"
_FLUSHED = "flushed after erasure"


def add(db: Connection, user: str) -> None:
    """Record an erasure. Call this before deleting the user's rows."""
    # In a copy, each visitor who has since been merged into them is still a user apart.
    first = select(func.min(log.c.number)).where(log.c.user == user).group_by(log.c.merged)
    entries: Sequence[int | None] = db.scalars(first).all() or [None]
    account = db.scalar(select(accounts.c.number).where(accounts.c.user == user))
    db.execute(insert(erasures), [{"entry": entry, "account": account} for entry in entries])


def request_scrub(db: Connection) -> None:
    """Have the files purged of an id that was overwritten, though no user was erased."""
    db.execute(insert(erasures).values(entry=None, account=None))


def latest(db: Connection) -> int:
    return db.scalar(select(func.max(erasures.c.number))) or 0


def users_in_copy(db: Connection, copy: Connection, after: int) -> set[str]:
    """The users in a copy of the database who have been erased since erasure number `after`."""
    users = set[str]()
    for _, entry, account in db.execute(select(erasures).where(erasures.c.number > after)):
        by_entry = select(log.c.user).where(log.c.number == entry)
        by_account = select(accounts.c.user).where(accounts.c.number == account)
        users.update(copy.scalars(union(by_entry, by_account)))
    return users


def scrub(database: Database) -> bool:
    """Purge erased rows from the files. Return False if an open read prevents it for now."""
    with database.read() as db:
        number = latest(db)
        rewritten, flushed = (int(meta.get(db, name) or 0) for name in (_REWRITTEN, _FLUSHED))
        if flushed == number:
            return True
        max_bytes = _largest_to_vacuum(db, after=rewritten)
    if rewritten != number and database.truncate_wal():
        database.vacuum(max_bytes)
        _save_progress(database, _REWRITTEN, rewritten := number)
    if done := rewritten == number and database.truncate_wal():
        _save_progress(database, _FLUSHED, number)
    return done


def _largest_to_vacuum(db: Connection, after: int) -> float:
    counts = select(func.count(erasures.c.account), func.count(erasures.c.entry))
    of_accounts, of_users = db.execute(counts.where(erasures.c.number > after)).one()
    return inf if of_accounts else ALWAYS_VACUUM_BYTES if of_users else MERGE_VACUUM_BYTES


def _save_progress(database: Database, name: str, number: int) -> None:
    with database.write() as db:
        meta.put(db, name, str(number))
