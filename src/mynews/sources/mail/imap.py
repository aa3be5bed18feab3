"""Reading one IMAP folder. EXAMINE and BODY.PEEK leave the messages and their flags as they are."""

import imaplib
import re
import socket
import ssl
from base64 import b64encode
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from mynews import limits
from mynews.domain.mail import MailServer, Security
from mynews.sources.mail.connections import MailError, connected, quote_reply

_UID = re.compile(rb"\bUID (\d{1,10})\b")
_SIZE = re.compile(rb"\bRFC822\.SIZE (\d{1,18})\b")
_NOT_ASCII = re.compile(r"[^ -~]+")


class _Client(imaplib.IMAP4):
    """It uses a connection that is given, and limits what one command may receive."""

    def __init__(self, host: str, connection: socket.socket) -> None:
        self._connection, self._received = connection, 0
        super().__init__(host)

    def _create_socket(self, _timeout: object) -> socket.socket:
        return self._connection

    def send(self, data: Any) -> None:
        self._received = 0
        super().send(data)

    def read(self, size: int) -> bytes:
        self._count(size)
        return super().read(size)

    def readline(self) -> bytes:
        line = super().readline()
        self._count(len(line))
        return line

    def _count(self, size: int) -> None:
        self._received += size
        if self._received > limits.FEED_BYTES:
            limit = f"the limit of {limits.FEED_BYTES // limits.MEGABYTE} MB"
            raise MailError(f"An answer from {self.host} is larger than {limit}.")


class Folder:
    def __init__(self, client: _Client, server: MailServer, name: str) -> None:
        self._client, self._server = client, server
        status, words = client.select(_quoted(_modified_utf7(name)), readonly=True)
        if status != "OK":
            cause = quote_reply(words[-1], server)
            raise MailError(f"The folder “{name}” cannot be opened: {cause}.")
        self._is_empty = words[-1] == b"0"
        validity = client.response("UIDVALIDITY")[1][-1]
        self.validity = int(validity or 0) % 2**32
        """When this changes, the messages have been numbered afresh."""

    def sizes(self, after: int) -> dict[int, int]:
        """By UID, oldest first, the size of each message with a greater UID."""
        lines = [] if self._is_empty else self._fetch(f"{after + 1}:*", "RFC822.SIZE")
        found = ((_UID.search(n), _SIZE.search(n)) for n in lines if isinstance(n, bytes))
        pairs = sorted((int(uid[1]), int(size[1])) for uid, size in found if uid and size)
        # The range "n:*" includes the last message, even if its UID is lower.
        return {uid: size for uid, size in pairs if uid > after}

    def message(self, uid: int, most_bytes: int) -> bytes | None:
        """The message's first bytes, or None if it has been deleted."""
        parts = self._fetch(str(uid), f"BODY.PEEK[]<0.{most_bytes}>")
        return next((part[1] for part in parts if isinstance(part, tuple)), None)

    def _fetch(self, uids: str, what: str) -> list[Any]:
        status, parts = self._client.uid("FETCH", uids, f"({what})")
        if status != "OK":
            cause = quote_reply(parts[-1], self._server)
            raise MailError(f"{self._server.host} did not hand over the mail: {cause}.")
        return parts


@contextmanager
def examined(server: MailServer, folder: str, allow: Collection[str]) -> Iterator[Folder]:
    with connected(server, allow) as connection:
        client = None
        try:
            client = _Client(server.host, connection)
            _log_in(client, server)
            yield Folder(client, server, folder)
            with suppress(imaplib.IMAP4.error, OSError):
                client.logout()
        except OSError:  # a refused certificate is a ValueError too
            raise
        except (imaplib.IMAP4.error, ValueError):
            place = f"{server.host}, port {server.port},"
            raise MailError(f"{place} broke off, or does not speak IMAP.") from None
        finally:
            if client:
                with suppress(OSError):
                    client.shutdown()


def _log_in(client: _Client, server: MailServer) -> None:
    if server.security == Security.STARTTLS:
        if "STARTTLS" not in client.capabilities:
            raise MailError(f"{server.host} does not offer STARTTLS on port {server.port}.")
        client.starttls(ssl.create_default_context())
    try:
        if "AUTH=PLAIN" in client.capabilities:  # unlike LOGIN, it takes any character
            client.authenticate("PLAIN", lambda _: f"\0{server.login}\0{server.password}".encode())
        else:
            client.login(_quoted(server.login), server.password)
    except imaplib.IMAP4.abort:
        raise
    except (imaplib.IMAP4.error, UnicodeError):
        # Its words are not quoted, since they may repeat the password.
        advice = "Many providers need an app password."
        raise MailError(f"{server.host} refused the user name and password. {advice}") from None


def _quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _modified_utf7(name: str) -> str:
    """A folder's name as RFC 3501, section 5.1.3, encodes it.

    >>> _modified_utf7("Boîte/R&D")
    'Bo&AO4-te/R&-D'
    """

    def encoded(run: re.Match[str]) -> str:
        return f"&{b64encode(run[0].encode('utf-16-be'), b'+,').decode().rstrip('=')}-"

    return _NOT_ASCII.sub(encoded, name.replace("&", "&-"))
