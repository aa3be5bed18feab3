"""Accounts: the users who can log in, and whose reading is private."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, exists, insert, or_, select, update

from mynews.domain.times import now
from mynews.store import origins
from mynews.store.log import Kind
from mynews.store.tables import accounts, articles, log, marks

_HAS_ACCOUNT = select(accounts.c.user).where(accounts.c.user == bindparam("user"))
_ANY_ACCOUNT = select(accounts.c.user).limit(1)


@dataclass(frozen=True, slots=True)
class Account:
    number: int
    user: str
    password_hash: str
    preferences: dict[str, Any]


def find(db: Connection, user: str) -> Account | None:
    row = db.execute(select(accounts).where(accounts.c.user == user)).first()
    return Account(*row) if row else None


def every(db: Connection) -> list[Account]:
    """All accounts, oldest first."""
    return [Account(*row) for row in db.execute(select(accounts).order_by(accounts.c.number))]


def add(db: Connection, user: str, password_hash: str) -> None:
    row = {"user": user, "password_hash": password_hash}
    db.execute(insert(accounts).values(**row, preferences={"signed_up": now().timestamp()}))


def change(db: Connection, user: str, **columns: object) -> None:
    db.execute(update(accounts).where(accounts.c.user == user).values(columns))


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
        marks.c.user == user,
        marks.c.article == articles.c.id,
        articles.c.origin == origins.of_user(user),
    )
    return has_account(db, user) or bool(db.scalar(select(or_(acted, imported))))
