"""Fetch errors, with messages that leave out the URL's credentials, path and query."""

import os
import socket
from http import HTTPStatus

import aiohttp

from mynews.errors import LimitError, MyNewsError


class FetchError(MyNewsError):
    def __init__(
        self, message: str, status: int | None = None, retry_after: float | None = None
    ) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status, if the server answered with one."""
        self.retry_after = retry_after
        """Seconds to wait before the next request to the host, if it asked for a pause."""


class FetchLimitError(FetchError, LimitError):
    """A response that exceeds the size limit."""


def describe_status(status: int) -> str:
    try:
        return f"HTTP {status} {HTTPStatus(status).phrase}"
    except ValueError:
        return f"HTTP {status}"


def describe_failure(error: Exception, host: str) -> str:
    """A message of our own, because aiohttp's messages quote the whole URL."""
    match error:
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", "it is not valid")
            return f"the certificate of {host} was refused: {reason}"
        case aiohttp.ClientSSLError():
            return f"no secure connection could be made to {host}"
        case aiohttp.ClientConnectorDNSError() | socket.gaierror():
            return f"the host {host} was not found"
        case aiohttp.ClientConnectorError():
            reason = os.strerror(error.errno).lower() if error.errno else "no route"
            return f"could not connect to {host}: {reason}"
        case aiohttp.ClientPayloadError():
            return f"the answer from {host} was cut short or wrongly compressed"
        case aiohttp.ClientResponseError():
            return f"the answer from {host} is not valid HTTP"
        case ValueError():
            return f"the address or headers of a request to {host} are not valid"
    return f"{host} closed the connection"
