"""HTTP GET, with redirects."""

import asyncio
import gzip
import time
import zlib
from base64 import b64encode
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from io import BytesIO
from typing import Self

import aiohttp
from yarl import URL

from mynews.errors import LimitError
from mynews.limits import FEED_BYTES, FETCH_SECONDS, REDIRECTS
from mynews.sources.fetch.addresses import PublicResolver, same_server, web_url
from mynews.sources.fetch.cache_headers import fresh_for
from mynews.sources.fetch.errors import (
    FetchError,
    FetchLimitError,
    describe_failure,
    describe_status,
)
from mynews.sources.fetch.limiter import HostLimiter
from mynews.sources.strings import check_size

_PERMANENT = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)
_REDIRECTS = (*_PERMANENT, HTTPStatus.FOUND, HTTPStatus.SEE_OTHER, HTTPStatus.TEMPORARY_REDIRECT)
_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; MyNews feed reader)",
    "Accept": "application/atom+xml, application/rss+xml, application/feed+json, */*;q=0.8",
}


@dataclass(frozen=True, slots=True)
class Fetched:
    body: bytes | None
    """None for 304 Not Modified."""
    url: str
    """The final URL after redirects, without credentials."""
    moved_to: str = ""
    """The address to use from now on, if every redirect was permanent. It has the credentials of
    the address that was asked for, unless a redirect left that server."""
    content_type: str = ""
    etag: str = ""
    last_modified: str = ""
    fresh_for: float = 0.0
    """Seconds for which the response stays fresh, according to its cache headers."""


class Fetcher:
    """An HTTP client for untrusted URLs. Use it with `async with`.

    `allow` names the private hosts that it may reach. `timeout` caps the seconds spent on one URL,
    including redirects but not the wait for a free connection.
    """

    def __init__(self, allow: Collection[str] = (), timeout: float = FETCH_SECONDS) -> None:
        self._allow = allow
        self._timeout = timeout
        self._limiter = HostLimiter(max_hold_seconds=timeout / 10)

    async def __aenter__(self) -> Self:
        self._resolver = PublicResolver(self._allow)
        self._connector = aiohttp.TCPConnector(resolver=self._resolver, limit=0)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connector.close()
        await self._resolver.close()

    async def get(
        self,
        url: str,
        etag: str = "",
        last_modified: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> Fetched:
        """Fetch a URL. Its credentials and `headers` are not sent on redirects to other servers."""
        validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        conditions = {name: value for name, value in validators.items() if value}
        # A session for each fetch, so that cookies last through its redirects and no longer.
        async with aiohttp.ClientSession(
            connector=self._connector,
            connector_owner=False,
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),  # unsafe: numeric hosts
            headers=_HEADERS | conditions,
            timeout=aiohttp.ClientTimeout(),
            trust_env=False,  # a proxy would bypass the check on private addresses
            max_field_size=65_536,  # some sites' CSP headers are longer than the default
        ) as session:
            return await self._follow(session, web_url(url.strip()), dict(headers or {}))

    async def _follow(
        self, session: aiohttp.ClientSession, first: URL, own_headers: dict[str, str]
    ) -> Fetched:
        target, permanent, seconds_left = first, True, self._timeout
        for _ in range(REDIRECTS + 1):
            async with self._limiter.acquire(target):
                started = time.monotonic()
                response, body = await self._request(session, target, own_headers, seconds_left)
                seconds_left -= time.monotonic() - started
            if response.status in _REDIRECTS and "Location" in response.headers:
                permanent = permanent and response.status in _PERMANENT
                before, target = target, web_url(response.headers["Location"], base=response.url)
                if not same_server(before, target):
                    own_headers = {}
                elif target.user is None:
                    target = target.with_user(before.user).with_password(before.password)
                continue
            etag = session.headers.get("If-None-Match", "")
            last_modified = session.headers.get("If-Modified-Since", "")
            unchanged = response.status == HTTPStatus.NOT_MODIFIED and bool(etag or last_modified)
            if body is None and not unchanged:
                raise self._status_error(target, response)
            return Fetched(
                body,
                url=str(response.url),
                moved_to=str(target) if permanent and target != first else "",
                content_type=_header(response, "Content-Type"),
                etag=_header(response, "ETag") or (etag if unchanged else ""),
                last_modified=_header(response, "Last-Modified")
                or (last_modified if unchanged else ""),
                fresh_for=fresh_for(response),
            )
        raise FetchError(f"{first.host} redirects more than {REDIRECTS} times")

    async def _request(
        self, session: aiohttp.ClientSession, url: URL, headers: dict[str, str], seconds: float
    ) -> tuple[aiohttp.ClientResponse, bytes | None]:
        """Send one request. The body is read only if the status is a success."""
        host = url.raw_host or ""
        self._resolver.check_literal(host, url.port)
        headers = _basic_auth(url) | headers
        try:
            async with (
                asyncio.timeout(seconds),
                session.get(
                    url.with_user(None), headers=headers, allow_redirects=False
                ) as response,
            ):
                return response, await _read(response) if response.status < 300 else None
        except TimeoutError:
            raise FetchError(f"{host} timed out after {self._timeout:g} seconds") from None
        except LimitError as error:
            raise FetchLimitError(f"the answer from {host} is {error}") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise FetchError(describe_failure(error, host)) from None

    def _status_error(self, url: URL, response: aiohttp.ClientResponse) -> FetchError:
        pause = self._limiter.pause(url, response.status, _header(response, "Retry-After"))
        message = f"{url.host} answered {describe_status(response.status)}"
        return FetchError(message, response.status, pause)


def _basic_auth(url: URL) -> dict[str, str]:
    if url.user is None and url.password is None:
        return {}
    pair = f"{url.user or ''}:{url.password or ''}".encode(errors="replace")
    return {"Authorization": f"Basic {b64encode(pair).decode()}"}


def _header(response: aiohttp.ClientResponse, name: str) -> str:
    """A header's value, or "" if it is too long or unprintable to store and send back."""
    value = response.headers.get(name, "")
    return value if value.isprintable() and len(value) <= 1024 else ""


async def _read(response: aiohttp.ClientResponse) -> bytes:
    check_size(response.content_length or 0)
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        check_size(len(body))
    # aiohttp decodes the other encodings, but does not know this old name for gzip.
    is_gzip = _header(response, "Content-Encoding").lower() == "x-gzip"
    return _gunzip(body) if is_gzip else bytes(body)


def _gunzip(compressed: bytearray) -> bytes:
    try:
        with gzip.open(BytesIO(compressed)) as stream:
            body = stream.read(FEED_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise aiohttp.ClientPayloadError from error
    check_size(len(body))
    return body
