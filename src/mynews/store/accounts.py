"""Accounts: the users who can log in."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, insert, select, update

from mynews.store.tables import accounts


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
    db.execute(insert(accounts).values(user=user, password_hash=password_hash, preferences={}))


def change(db: Connection, user: str, **columns: object) -> None:
    db.execute(update(accounts).where(accounts.c.user == user).values(columns))
