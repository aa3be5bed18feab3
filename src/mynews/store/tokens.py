"""Bearer secrets. Each is 256 random bits, so a quick hash is enough to keep it safe."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256

from sqlalchemy import Connection, bindparam, delete, insert, select

from mynews.domain.times import Seconds
from mynews.store import clock
from mynews.store.tables import tokens


class TokenKind(StrEnum):
    KEY = "key"  # the publishers' API
    BROWSER = "browser"  # the same, for one user; its name is that of the key that issued it
    SESSION = "session"  # a login to the pages
    STARS = "stars"  # the stars as an Atom feed
    CLIENT = "client"  # a phone or desktop reader
    FEED = "feed"  # the edition as an Atom feed
    MAIL = "mail"  # the links in one mailed edition
    CONFIRMATION = "confirmation"  # of an e-mail address


@dataclass(frozen=True, slots=True)
class Token:
    digest: str
    kind: str
    user: str | None
    name: str
    scopes: list[str]
    created: Seconds
    expires: Seconds | None


_FIND = select(tokens).where(tokens.c.digest == bindparam("digest"))


def issue(
    db: Connection,
    kind: TokenKind,
    now: Seconds,
    *,
    user: str | None = None,
    name: str = "",
    scopes: Sequence[str] = (),
    expires: Seconds | None = None,
) -> str:
    """Create a token and return its secret, of which only a hash is stored."""
    secret = secrets.token_hex(32)
    row = {"digest": digest(secret), "kind": kind, "user": user, "name": name}
    db.execute(insert(tokens), row | {"scopes": list(scopes), "created": now, "expires": expires})
    db.execute(delete(tokens).where(tokens.c.expires < min(now, clock.record_reading(db))))
    return secret


def find(db: Connection, kind: TokenKind, secret: str, now: Seconds) -> Token | None:
    row = db.execute(_FIND, {"digest": digest(secret)}).first()
    if row is None or row.kind != kind or (row.expires is not None and row.expires < now):
        return None
    return Token(*row)


def starting_with(db: Connection, start: str) -> Token | None:
    """The token whose digest starts with this prefix, which must be hexadecimal."""
    row = db.execute(select(tokens).where(tokens.c.digest.between(start, f"{start}g"))).first()
    return Token(*row) if row else None


def every(db: Connection, kind: TokenKind, user: str | None = None) -> list[Token]:
    query = select(tokens).where(tokens.c.kind == kind, tokens.c.user == user)
    return [Token(*row) for row in db.execute(query.order_by(tokens.c.created))]


def revoke(db: Connection, **matching: str) -> int:
    """Revoke the tokens whose columns have these values, and count them."""
    return db.execute(delete(tokens).filter_by(**matching)).rowcount


def digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
