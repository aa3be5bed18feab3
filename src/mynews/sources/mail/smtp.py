"""Sending one message over SMTP, in steps, so that the caller can record it before the last."""

import re
import smtplib
import socket
import ssl
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email import policy
from email.message import EmailMessage

from mynews import limits
from mynews.domain.mail import MailServer, Security
from mynews.sources.mail.connections import MailError, connected, quote_reply

# Refolding would encode a long List-Unsubscribe address, which mail clients then cannot read.
_AS_WRITTEN = policy.SMTP.clone(refold_source="none")
_LEADING_DOT = re.compile(rb"^\.", re.MULTILINE)
_START_DATA = 354


class RefusedError(MailError):
    """The server has answered that it does not take the message."""

    def __init__(self, message: str, permanent: bool) -> None:
        super().__init__(message)
        self.permanent = permanent
        """Whether it is useless to offer this message to this recipient again."""


class Session(smtplib.SMTP):
    def __init__(self, server: MailServer, connection: socket.socket, own_name: str) -> None:
        self._server, self._connection = server, connection
        super().__init__(server.host, server.port, own_name)

    def _get_socket(self, *_: object) -> socket.socket:
        return self._connection

    def log_in(self) -> None:
        server = self._server
        self.ehlo_or_helo_if_needed()
        if server.security == Security.STARTTLS:
            if not self.has_extn("starttls"):
                raise MailError(f"{server.host} does not offer STARTTLS on port {server.port}.")
            self.starttls(context=ssl.create_default_context())
            self.ehlo_or_helo_if_needed()
        if server.login:
            self._authenticate()

    def start(self, sender: str) -> None:
        self._require(self.mail(sender), f"mail from {sender}", about_message=False)

    def stage(self, recipient: str, message: EmailMessage) -> None:
        """Send all but the final line. The server discards a message that lacks it."""
        self._require(self.rcpt(recipient), f"mail to {recipient}")
        reply = self.docmd("DATA")
        if reply[0] != _START_DATA:
            raise self._refusal(reply, "the message")
        self.send(_LEADING_DOT.sub(b"..", message.as_bytes(policy=_AS_WRITTEN)))

    def commit(self) -> None:
        """Send the final line. After any error but `RefusedError`, the outcome is unknown."""
        self.send(b".\r\n")
        if self.sock:  # a server may scan the message before it answers
            self.sock.settimeout(limits.MAIL_SESSION_SECONDS)
        self._require(self.getreply(), "the message")
        with suppress(OSError):
            self.putcmd("QUIT")

    def _authenticate(self) -> None:
        host, login, password = self._server.host, self._server.login, self._server.password
        if not self.has_extn("auth"):
            raise MailError(f"{host} offers no login on this connection. It may need TLS first.")
        try:
            if (login + password).isascii():
                code, _ = self.login(login, password)
            else:  # smtplib encodes only ASCII
                plain = b64encode(f"\0{login}\0{password}".encode()).decode()
                code, _ = self.docmd("AUTH", f"PLAIN {plain}")
        except smtplib.SMTPAuthenticationError as error:
            code = error.smtp_code
        except smtplib.SMTPServerDisconnected:
            raise
        except smtplib.SMTPException:
            raise MailError(f"{host} offers no login with a password.") from None
        if code // 100 != 2:  # its words are not quoted, since they may repeat the password
            raise MailError(f"{host} refused smtp_user and smtp_password (code {code}).")

    def _require(self, reply: tuple[int, bytes], what: str, about_message: bool = True) -> None:
        if reply[0] // 100 != 2:
            raise self._refusal(reply, what, about_message)

    def _refusal(
        self, reply: tuple[int, bytes], what: str, about_message: bool = True
    ) -> RefusedError:
        code, words = reply
        cause = f"{self._server.host} refused {what}: {code} {quote_reply(words, self._server)}."
        return RefusedError(cause, permanent=about_message and code >= 500)


@contextmanager
def session(server: MailServer, own_name: str, sender: str) -> Iterator[Session]:
    """A session in which the server has accepted the login and the sender."""
    with connected(server, allow=None) as connection:
        try:
            with closing(Session(server, connection, own_name)) as smtp:
                smtp.log_in()
                smtp.start(sender)
                yield smtp
        except smtplib.SMTPResponseException as error:
            words = quote_reply(error.smtp_error, server)
            raise MailError(f"{server.host} refused the connection: {words}.") from None
