"""Login tokens: browser sessions, Google Reader clients, and the private Atom feeds."""

from time import monotonic

from sqlalchemy import Connection

from mynews import limits
from mynews.domain.times import Seconds, now
from mynews.errors import AccessError, NotFoundError
from mynews.service.install import Install
from mynews.service.people import accounts
from mynews.sources.strings import one_line
from mynews.store import accounts as stored_accounts
from mynews.store import tokens
from mynews.store.tokens import Token
from mynews.store.tokens import TokenKind as TokenKind

SESSION_SECONDS = 30 * 24 * 3600
MOST_LOGINS_PER_CLIENT = 5
"""Some clients log in afresh at each start, so only their latest logins are kept."""


def log_in(
    install: Install,
    user: str,
    password: str,
    address: str,
    kind: TokenKind = TokenKind.SESSION,
    name: str = "",
) -> str:
    """Exchange a password for a token's secret. `name` labels the client on the settings page."""
    with install.database.read() as db:
        before = _password_hash(db, user)
    confirm_password(install, user, password, address)
    with install.database.write() as db:
        # The check is slow, and meanwhile the password may change or the account be recreated.
        if _password_hash(db, user) != before:
            raise AccessError("This account has just changed. Log in again.")
        return _issue(db, user, kind, name)


def confirm_password(install: Install, user: str, password: str, address: str) -> None:
    """Check a password, unless this network address or name has had too many wrong ones."""
    with install.throttle.attempt(user[: limits.NAME_CHARACTERS], address, monotonic()):
        accounts.check_password(install, user, password)


def start(install: Install, user: str, kind: TokenKind = TokenKind.SESSION, name: str = "") -> str:
    """Log in a user who is already authenticated, and return the token's secret."""
    with install.database.write() as db:
        return _issue(db, user, kind, name)


def user_of(install: Install, secret: str, kind: TokenKind = TokenKind.SESSION) -> str:
    with install.database.read() as db:
        token = tokens.find(db, kind, secret, now().timestamp())
    if token is None or token.user is None:
        raise AccessError("This login has expired or been revoked.")
    return token.user


def expiry(install: Install, secret: str) -> Seconds:
    """When a browser's login ends."""
    with install.database.read() as db:
        token = tokens.find(db, TokenKind.SESSION, secret, now().timestamp())
    return token.expires if token and token.expires else 0.0


def log_out(install: Install, secret: str) -> None:
    with install.database.write() as db:
        tokens.revoke(db, digest=tokens.digest(secret))


def clients(install: Install, user: str) -> list[Token]:
    """The phone and desktop clients that are logged in, oldest first."""
    with install.database.read() as db:
        return tokens.every(db, TokenKind.CLIENT, user)


def revoke(install: Install, user: str, digest: str) -> None:
    with install.database.write() as db:
        if not (digest.isalnum() and tokens.revoke(db, user=user, digest=digest)):
            raise NotFoundError("There is no such login.")


def new_feed_token(install: Install, user: str, kind: TokenKind = TokenKind.FEED) -> str:
    """Make the secret of one of the reader's private feeds, in place of any earlier one."""
    with install.database.write() as db:
        tokens.revoke(db, user=user, kind=kind)
        return _issue(db, user, kind, "")


def feed_token(install: Install, user: str, kind: TokenKind = TokenKind.FEED) -> Token | None:
    with install.database.read() as db:
        return next(iter(tokens.every(db, kind, user)), None)


def revoke_feed_token(install: Install, user: str, kind: TokenKind = TokenKind.FEED) -> None:
    with install.database.write() as db:
        tokens.revoke(db, user=user, kind=kind)


def _password_hash(db: Connection, user: str) -> str | None:
    account = stored_accounts.find(db, user) if user.isprintable() else None
    return account.password_hash if account else None


def _issue(db: Connection, user: str, kind: TokenKind, name: str) -> str:
    if _password_hash(db, user) is None:
        raise AccessError("This account has been deleted.")
    at, name = now().timestamp(), one_line(name)[: limits.NAME_CHARACTERS]
    if kind == TokenKind.SESSION:
        return tokens.issue(db, kind, at, user=user, name=name, expires=at + SESSION_SECONDS)
    earlier = [token for token in tokens.every(db, kind, user) if token.name == name]
    for token in earlier[: 1 - MOST_LOGINS_PER_CLIENT]:
        tokens.revoke(db, digest=token.digest)
    return tokens.issue(db, kind, at, user=user, name=name)
