"""Connecting to a mail server, and describing what went wrong without quoting a password."""

import asyncio
import socket
import ssl
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

from mynews import limits
from mynews.domain.mail import MailServer, Security
from mynews.errors import MyNewsError
from mynews.sources.fetch import FetchError
from mynews.sources.fetch.addresses import PublicResolver, literal_address
from mynews.sources.strings import one_line, shorten


class MailError(MyNewsError):
    """A mail server that cannot be reached, or that refuses."""


@contextmanager
def connected(server: MailServer, allow: Collection[str] | None) -> Iterator[socket.socket]:
    """A connection that is cut at the time limit. With `Security.TLS` it is already encrypted.

    Private addresses are refused unless they are in `allow`, or it is None.
    """
    try:
        with (
            _connect(usable(server, _resolve(server, allow)), server.port) as plain,
            _time_limit(plain),
            _secured(plain, server) as connection,
        ):
            yield connection
    except OSError as error:
        raise MailError(_describe(error, server)) from None


def usable(server: MailServer, addresses: Sequence[str]) -> list[str]:
    """The addresses to try. Without TLS, a password may go only to this machine."""
    if server.security != Security.NONE or not server.login:
        return list(addresses)
    if local := [a for a in addresses if (ip := literal_address(a)) and ip.is_loopback]:
        return local
    raise MailError(f"The password is not sent to {server.host} unencrypted. Use TLS or STARTTLS.")


def quote_reply(reply: object, server: MailServer) -> str:
    """A server's own words, made safe to show."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else str(reply)
    text = text.replace(server.password, "***") if server.password else text
    return f"“{shorten(one_line(text), 200)}”"


def _resolve(server: MailServer, allow: Collection[str] | None) -> list[str]:
    async def lookup() -> list[str]:
        resolver = PublicResolver([server.host] if allow is None else allow)
        answers = await resolver.resolve(server.host, server.port, socket.AF_UNSPEC)
        return [answer["host"] for answer in answers]

    try:
        return asyncio.run(lookup())
    except FetchError as error:
        raise MailError(f"{error}.") from None
    except UnicodeError:
        raise socket.gaierror from None


def _connect(addresses: Sequence[str], port: int) -> socket.socket:
    """Connect to an address that was checked, and not to its name, which prevents DNS rebinding."""
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), limits.MAIL_REPLY_SECONDS)
    return socket.create_connection((addresses[-1], port), limits.MAIL_REPLY_SECONDS)


def _secured(plain: socket.socket, server: MailServer) -> socket.socket:
    if server.security != Security.TLS:
        return plain
    return ssl.create_default_context().wrap_socket(plain, server_hostname=server.host)


@contextmanager
def _time_limit(plain: socket.socket) -> Iterator[None]:
    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(limits.MAIL_SESSION_SECONDS, cut)
    timer.daemon = True
    with plain.dup() as handle:  # TLS takes over the socket itself
        timer.start()
        try:
            yield
        finally:
            timer.cancel()


def _describe(error: OSError, server: MailServer) -> str:
    place, advice = f"{server.host}, port {server.port}", "Check the port and its kind of security."
    # smtplib wraps a timeout in an error of its own.
    match error.__context__ if isinstance(error.__context__, TimeoutError) else error:
        case ssl.SSLCertVerificationError() as refused:
            return f"The certificate of {server.host} was refused: {refused.verify_message}"
        case ssl.SSLError():
            return f"No secure connection could be made to {place}. {advice}"
        case socket.gaierror():
            return f"The host {server.host} was not found."
        case TimeoutError():
            return f"There was no answer in time from {place}. {advice}"
    return f"The connection to {place}, failed: {(error.strerror or 'it was closed').lower()}."
