"""A reader's e-mail address: asking for editions, confirming, and unsubscribing."""

import secrets
from collections.abc import Callable
from datetime import datetime
from email.message import EmailMessage
from uuid import uuid4

from sqlalchemy import Connection

from mynews.domain.times import DAY
from mynews.errors import AccessError, InputError, NotFoundError, ThrottledError
from mynews.service.install import Install
from mynews.service.mail import relay
from mynews.sources.mail.connections import MailError
from mynews.store import accounts, recipients, tokens
from mynews.store.recipients import Recipient
from mynews.store.tokens import TokenKind

CONFIRMATION_SECONDS = DAY
MOST_CONFIRMATIONS = 5
"""In that time, so that an account cannot fill a stranger's inbox."""

ComposeConfirmation = Callable[[str, str], EmailMessage]
"""It is given the address of the pages, and the secret that confirms."""


def of(install: Install, user: str) -> Recipient | None:
    with install.database.read() as db:
        return recipients.find(db, user)


def request(
    install: Install, user: str, typed: str, at: datetime, compose: ComposeConfirmation
) -> str:
    """Mail a confirmation link to an address, and return it. It then replaces any earlier one."""
    if problem := relay.problem(install.settings):
        raise InputError(problem)
    configured = relay.configured(install.settings)
    recipient = Recipient(user, relay.mail_address(typed), secrets.token_hex(16))
    secret = _issue_confirmation(install, recipient, at)
    message = configured.address(
        compose(configured.base, secret), recipient.address, uuid4().hex, at
    )
    try:
        with configured.session() as session:
            session.stage(recipient.address, message)
            session.commit()
    except MailError as error:
        with install.database.write() as db:
            tokens.revoke(db, digest=tokens.digest(secret))
        raise InputError(str(error)) from None
    with install.database.write() as db:
        # The token is gone if the account has been erased meanwhile.
        if tokens.find(db, TokenKind.CONFIRMATION, secret, at.timestamp()):
            recipients.put(db, recipient)
    return recipient.address


def to_confirm(install: Install, secret: str, at: datetime) -> Recipient:
    with install.database.read() as db:
        return _to_confirm(db, secret, at)


def confirm(install: Install, secret: str, at: datetime) -> None:
    """Editions go to the address from the reader's next time on."""
    with install.database.write() as db:
        if not (recipient := _to_confirm(db, secret, at)).confirmed:
            recipients.change(db, recipient, served=at.timestamp())


def remove(install: Install, user: str) -> None:
    with install.database.write() as db:
        recipients.remove(db, user)


def is_subscribed(install: Install, key: str) -> bool:
    with install.database.read() as db:
        return recipients.with_key(db, key) is not None


def unsubscribe(install: Install, key: str) -> None:
    """Doing it again changes nothing, and nor does the key of an earlier address."""
    with install.database.write() as db:
        if recipient := recipients.with_key(db, key):
            recipients.remove(db, recipient.user)


def _issue_confirmation(install: Install, recipient: Recipient, at: datetime) -> str:
    now, kind, user = at.timestamp(), TokenKind.CONFIRMATION, recipient.user
    with install.database.write() as db:
        if not accounts.find(db, user):
            raise AccessError("This account has been deleted.")
        ages = [now - token.created for token in tokens.every(db, kind, user)]
        if sum(abs(age) < CONFIRMATION_SECONDS for age in ages) >= MOST_CONFIRMATIONS:
            limit = f"The limit is {MOST_CONFIRMATIONS} confirmation mails a day."
            raise ThrottledError(f"{limit} Use the latest one, or try again tomorrow.")
        expires = now + CONFIRMATION_SECONDS
        return tokens.issue(db, kind, now, user=user, name=recipient.key, expires=expires)


def _to_confirm(db: Connection, secret: str, at: datetime) -> Recipient:
    token = tokens.find(db, TokenKind.CONFIRMATION, secret, at.timestamp())
    if token and (recipient := recipients.with_key(db, token.name)):
        return recipient
    raise NotFoundError("This link has expired or been replaced. Ask for a new one in Settings.")
