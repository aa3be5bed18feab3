"""Accounts and their passwords."""

from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from mynews import limits
from mynews.errors import AccessError, InputError, NotFoundError
from mynews.service.install import Install
from mynews.service.people.users import UNNAMED
from mynews.store import accounts, states, tokens, users

SHORTEST_PASSWORD = 8

_hasher = PasswordHasher()


def create(install: Install, user: str, password: str, *, only_first: bool = False) -> None:
    """Add an account. The first one takes over the data of the `UNNAMED` user."""
    if not (user.isprintable() and 0 < len(user) <= limits.NAME_CHARACTERS):
        raise InputError(f"A user's name has 1 to {limits.NAME_CHARACTERS} printable characters.")
    if user != user.strip() or user == UNNAMED:
        raise InputError(f"{user!r} cannot be a name.")
    password_hash = _hashed(password)
    with install.database.write() as db:
        if only_first and accounts.every(db):
            raise AccessError("This install already has its first account.")
        if accounts.find(db, user):
            raise InputError(f"There is already an account named {user!r}.")
        if not accounts.every(db) and users.known(db, UNNAMED):
            users.rename(db, UNNAMED, user)
        if users.known(db, user):  # reads are learned differently for accounts, so relearn
            states.discard(db)
        accounts.add(db, user, password_hash)


def names(install: Install) -> list[str]:
    with install.database.read() as db:
        return [account.user for account in accounts.every(db)]


def set_password(install: Install, user: str, password: str) -> None:
    """Change a password, and log the account out of every browser, app and Atom address."""
    password_hash = _hashed(password)
    with install.database.write() as db:
        if not accounts.find(db, user):
            raise NotFoundError(f"There is no account named {user!r}.")
        accounts.change(db, user, password_hash=password_hash)
        tokens.revoke(db, user=user)


def check_password(install: Install, user: str, password: str) -> None:
    with install.database.read() as db:
        account = accounts.find(db, user) if user.isprintable() else None
    try:
        # Verify a hash even for an unknown name, so that timing does not reveal which exist.
        _hasher.verify(account.password_hash if account else _dummy_hash(), password)
    except (VerificationError, InvalidHashError):
        account = None
    if account is None:
        raise AccessError("The name or password is wrong.")


def _hashed(password: str) -> str:
    if len(password) < SHORTEST_PASSWORD:
        raise InputError(f"A password has at least {SHORTEST_PASSWORD} characters.")
    return _hasher.hash(password)


@cache
def _dummy_hash() -> str:
    return _hasher.hash("")
