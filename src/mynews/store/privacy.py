"""Whose reading is private."""

from sqlalchemy import Connection, bindparam, exists, or_, select

from mynews.store.log import Kind
from mynews.store.tables import accounts, articles, log, marks
from mynews.store.visibility import shelf_of

_HAS_ACCOUNT = select(accounts.c.user).where(accounts.c.user == bindparam("user"))
_ANY_ACCOUNT = select(accounts.c.user).limit(1)


def has_account(db: Connection, user: str) -> bool:
    return db.scalar(_HAS_ACCOUNT, {"user": user}) is not None


def account_names(db: Connection) -> set[str]:
    return set(db.scalars(select(accounts.c.user)))


def any_account(db: Connection) -> bool:
    return db.scalar(_ANY_ACCOUNT) is not None


def has_private_data(db: Connection, user: str) -> bool:
    """Whether the user has more than a publisher's events: an account, actions or imports."""
    acted = exists().where(log.c.user == user, log.c.kind == Kind.ACTION)
    imported = exists().where(
        marks.c.user == user, marks.c.article == articles.c.id, articles.c.origin == shelf_of(user)
    )
    return has_account(db, user) or bool(db.scalar(select(or_(acted, imported))))
