"""Mailing each reader's edition at their times, once.

A server takes a message only with its final line. So all the rest is sent first, the edition is
then recorded as served, and the final line follows. A crash before that record leads to a retry,
and none after it does. Only between the record and the server's answer is the outcome unknown.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from email.message import EmailMessage

from mynews.domain.preferences import Preferences
from mynews.domain.times import SKEW, moment
from mynews.errors import SetupError
from mynews.service.install import Install
from mynews.service.mail import links, relay
from mynews.service.reading import editions, exclusions, impressions, preferences
from mynews.service.reading.editions import Edition
from mynews.sources.mail.connections import MailError
from mynews.sources.mail.smtp import RefusedError
from mynews.store import recipients, tokens
from mynews.store.recipients import Recipient
from mynews.store.tokens import TokenKind

FIRST_RETRY_SECONDS = 60
LONGEST_RETRY_SECONDS = 30 * 60
UNCONFIRMED = (
    "The mail server did not confirm the last edition, so it may not have arrived. "
    "It is not sent again, but it is on the Today page."
)

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Mailing:
    """What a mail is composed from."""

    edition: Edition
    preferences: Preferences
    base: str
    keys: links.Keys


Compose = Callable[[Mailing], EmailMessage]


def send_due(install: Install, clock: Callable[[], datetime], compose: Compose) -> None:
    """It takes a clock, and not a time, since a slow server can make one round last minutes."""
    with install.database.read() as db:
        confirmed = [recipient for recipient in recipients.every(db) if recipient.confirmed]
    for recipient in confirmed:
        try:
            if edition := _owed(install, recipient, at := clock()):
                _attempt(install, recipient, edition, at, compose)
        except Exception:
            logger.exception("Mailing an edition failed")  # the other readers still get theirs


def next_time(install: Install, recipient: Recipient) -> datetime | None:
    if recipient.served is None:
        return None
    return editions.next_due(preferences.of(install, recipient.user), moment(recipient.served))


def _owed(install: Install, recipient: Recipient, at: datetime) -> Edition | None:
    """Today's edition, if it was made since a time of the reader's that has had no mail."""
    now = at.timestamp()
    if (recipient.served or 0) > now + SKEW:  # by a clock that was ahead
        _change(install, recipient, served=now)
        return None
    due, wait = next_time(install, recipient), recipient.retry - now
    if due is None or at < due or 0 < wait <= LONGEST_RETRY_SECONDS + SKEW:
        return None
    edition = editions.current(install, recipient.user, at)
    is_new = edition.made >= due and edition.number != recipient.edition
    return edition if edition.items and is_new else None


def _attempt(
    install: Install, recipient: Recipient, edition: Edition, at: datetime, compose: Compose
) -> None:
    now, user = at.timestamp(), recipient.user
    wait = min(FIRST_RETRY_SECONDS * 2 ** min(recipient.attempts, 16), LONGEST_RETRY_SECONDS)
    claimed = replace(recipient, attempts=recipient.attempts + 1, retry=now + wait)
    with install.database.write() as db:
        if recipients.find(db, user) != recipient:  # another replica was first
            return
        recipients.change(db, recipient, attempts=claimed.attempts, retry=claimed.retry)
        secret = tokens.issue(db, TokenKind.MAIL, now, user=user, expires=now + links.LIFETIME)
    keys = links.Keys(edition.number, secret, recipient.key)
    delivery = _Delivery(install, claimed, exclusions.applied_to(install, user, edition, at), at)
    if not delivery.run(keys, compose):
        with install.database.write() as db:
            tokens.revoke(db, digest=tokens.digest(secret))


class _Delivery:
    def __init__(
        self, install: Install, recipient: Recipient, edition: Edition, at: datetime
    ) -> None:
        self._install, self._recipient, self._edition, self._at = install, recipient, edition, at
        served = max(at, edition.made).timestamp()
        self._served = {"served": served, "edition": edition.number, "attempts": 0, "retry": 0}
        self._recorded = False

    def run(self, keys: links.Keys, compose: Compose) -> bool:
        """Return whether the mail may have arrived."""
        install, recipient = self._install, self._recipient
        try:
            self._send(keys, compose)
        except (MailError, SetupError) as error:
            if self._recorded and not isinstance(error, RefusedError):
                return True
            self._record_failure(error)
            return False
        if self._recorded:
            impressions.log_impressions(install, recipient.user, self._edition, self._at)
            _change(install, recipient, sent=self._at.timestamp(), problem="")
        return self._recorded

    def _send(self, keys: links.Keys, compose: Compose) -> None:
        configured, recipient = relay.configured(self._install.settings), self._recipient
        chosen = preferences.of(self._install, recipient.user)
        message = compose(Mailing(self._edition, chosen, configured.base, keys))
        configured.address(message, recipient.address, self._edition.request_id, self._at)
        with configured.session() as session:
            session.stage(recipient.address, message)
            with self._install.database.write() as db:
                # The reader may have unsubscribed, or another replica taken over a slow attempt.
                if recipients.find(db, recipient.user) != recipient:
                    return
                recipients.change(db, recipient, **self._served, problem=UNCONFIRMED)
            self._recorded = True
            session.commit()

    def _record_failure(self, error: MailError | SetupError) -> None:
        recipient = self._recipient
        if isinstance(error, RefusedError) and error.permanent:
            state, outlook = self._served, "The next edition will be tried."
        else:
            state = {name: getattr(recipient, name) for name in self._served}
            outlook = "It will be tried again."
        with self._install.database.write() as db:
            # A replica that has taken over may have sent it, which must not be undone.
            if self._recorded or recipients.find(db, recipient.user) == recipient:
                recipients.change(db, recipient, **state, problem=f"{error} {outlook}")


def _change(install: Install, recipient: Recipient, **columns: object) -> None:
    with install.database.write() as db:
        recipients.change(db, recipient, **columns)
