"""A record of erasures that names nobody, so that files and running backups can follow them."""

from math import inf

from sqlalchemy import Connection, exists, func, insert, select, union

from mynews.limits import MEGABYTE
from mynews.store import meta
from mynews.store.database import Database
from mynews.store.tables import accounts, erasures, log

REWRITTEN_FOR_ANY_USER = 256 * MEGABYTE
"""A larger file is rewritten only for an account, since a publisher erases users all day."""

# Names in the `meta` table, each holding the number of an erasure.
_REWRITTEN = "rewritten after erasure"
_FLUSHED = "flushed after erasure"


def add(db: Connection, user: str) -> None:
    """Note an erasure, before the user's rows go."""
    entry = db.scalar(select(func.min(log.c.number)).where(log.c.user == user))
    account = db.scalar(select(accounts.c.number).where(accounts.c.user == user))
    db.execute(insert(erasures).values(entry=entry, account=account))


def latest(db: Connection) -> int:
    return db.scalar(select(func.max(erasures.c.number))) or 0


def users_in_copy(db: Connection, copy: Connection, after: int) -> set[str]:
    """The users in an earlier copy of the database whom later erasures have removed."""
    users = set[str]()
    for _, entry, account in db.execute(select(erasures).where(erasures.c.number > after)):
        by_entry = select(log.c.user).where(log.c.number == entry)
        by_account = select(accounts.c.user).where(accounts.c.number == account)
        users.update(copy.scalars(union(by_entry, by_account)))
    return users


def scrub(database: Database) -> bool:
    """Clear erased rows out of the files, and say whether that is done. A reader can prevent it."""
    with database.read() as db:
        number = latest(db)
        rewritten, flushed = (int(meta.get(db, name) or 0) for name in (_REWRITTEN, _FLUSHED))
        if flushed == number:
            return True
        of_accounts = exists().where(erasures.c.number > rewritten, erasures.c.account.is_not(None))
        most_bytes = inf if db.scalar(select(of_accounts)) else REWRITTEN_FOR_ANY_USER
    if rewritten != number and database.flush():
        database.rewrite(most_bytes)
        _note(database, _REWRITTEN, rewritten := number)
    if done := rewritten == number and database.flush():
        _note(database, _FLUSHED, number)
    return done


def _note(database: Database, name: str, number: int) -> None:
    with database.write() as db:
        meta.put(db, name, str(number))
