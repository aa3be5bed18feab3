"""Signed links, which act for a reader on one article where no cookie or header is sent.

A link is signed with the login token that fetched it. It stops working when that token is revoked,
and does not reveal it.
"""

import hmac
import re

from mynews.domain.times import now
from mynews.errors import NotFoundError
from mynews.service.install import Install
from mynews.store import tokens

_PREFIX_DIGITS = 16
"""How many of a token digest's 64 digits go in a link. The whole digest is the secret HMAC key."""


def sign(secret: str, subject: str) -> str:
    return _signature(tokens.digest(secret), subject)


def signer(install: Install, signature: str, subject: str) -> str:
    """The user whose login signed the subject."""
    if (token := signing_token(install, signature, subject)) and token.user:
        return token.user
    raise NotFoundError("This link no longer works. Its feed or login may have been revoked.")


def signing_token(install: Install, signature: str, subject: str) -> tokens.Token | None:
    """The token that signed the subject, unless it has expired or been revoked."""
    token = None
    if re.fullmatch("[0-9a-f]{48}", signature):
        with install.database.read() as db:
            token = tokens.starting_with(db, signature[:_PREFIX_DIGITS])
    # A browser token names a user but is not their login, so it must not open their feeds' links.
    if token and token.kind == tokens.TokenKind.BROWSER:
        token = None
    if token and token.expires and token.expires < now().timestamp():
        token = None
    if token and hmac.compare_digest(signature, _signature(token.digest, subject)):
        return token
    return None


def _signature(digest: str, subject: str) -> str:
    return (
        digest[:_PREFIX_DIGITS]
        + hmac.new(digest.encode(), subject.encode(), "sha256").hexdigest()[:32]
    )
