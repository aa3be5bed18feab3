"""API keys: hashed, scoped and revocable."""

from collections.abc import Sequence

from sqlalchemy import Connection

from mynews.domain.scopes import DEFAULT_SCOPES, Scope
from mynews.domain.times import now
from mynews.errors import AccessError, InputError, NotFoundError
from mynews.limits import NAME_CHARACTERS
from mynews.service.install import Install
from mynews.store import tokens
from mynews.store.tokens import Token, TokenKind


def create(install: Install, name: str, scopes: Sequence[Scope] = ()) -> str:
    """Make a key, by default with every scope but `private`. Only its hash is stored."""
    if not (name.strip() and name.isprintable() and len(name) <= NAME_CHARACTERS):
        raise InputError(f"A key's name has 1 to {NAME_CHARACTERS} printable characters.")
    with install.database.write() as db:
        if any(key.name == name for key in tokens.every(db, TokenKind.KEY)):
            raise InputError(f"There is already a key named {name!r}.")
        granted = scopes or DEFAULT_SCOPES
        return tokens.issue(db, TokenKind.KEY, now().timestamp(), name=name, scopes=granted)


def listing(install: Install) -> list[Token]:
    with install.database.read() as db:
        return tokens.every(db, TokenKind.KEY)


def revoke(install: Install, name: str) -> None:
    with install.database.write() as db:
        if not tokens.revoke(db, kind=TokenKind.KEY, name=name):
            raise NotFoundError(f"There is no key named {name!r}.")
        tokens.revoke(db, kind=TokenKind.BROWSER, name=name)


def scopes_of(install: Install, secret: str) -> list[str]:
    with install.database.read() as db:
        return find(db, secret).scopes


def find(db: Connection, secret: str) -> Token:
    if (key := tokens.find(db, TokenKind.KEY, secret, now().timestamp())) is None:
        raise AccessError("The key or token is wrong, has expired or has been revoked.")
    return key
