"""One HTTP GET, followed through its redirects."""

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
from mynews.sources.fetch.addresses import same_server, web_url
from mynews.sources.fetch.errors import (
    FetchError,
    FetchLimitError,
    describe_failure,
    describe_status,
)
from mynews.sources.fetch.freshness import fresh_for
from mynews.sources.fetch.guard import Guard
from mynews.sources.fetch.manners import Manners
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
    """None if the server says that nothing has changed."""
    url: str
    """Where the answer came from, without credentials."""
    moved_to: str = ""
    """The address to use from now on, if every redirect was permanent. It has the credentials of
    the address that was asked for, unless a redirect left that server."""
    content_type: str = ""
    etag: str = ""
    last_modified: str = ""
    fresh_for: float = 0.0
    """Seconds for which the server says that this answer stays current."""


class Fetcher:
    """An HTTP client for addresses that strangers chose. Use it with `async with`.

    `allow` names the private hosts that it may reach. `timeout` caps the seconds spent on one
    address, redirects included, but not the wait for a free connection.
    """

    def __init__(self, allow: Collection[str] = (), timeout: float = FETCH_SECONDS) -> None:
        self._allow = allow
        self._timeout = timeout
        self._manners = Manners(patience=timeout / 10)

    async def __aenter__(self) -> Self:
        self._guard = Guard(self._allow)
        self._connector = aiohttp.TCPConnector(resolver=self._guard, limit=0)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._connector.close()
        await self._guard.close()

    async def get(
        self,
        url: str,
        etag: str = "",
        last_modified: str = "",
        headers: Mapping[str, str] | None = None,
    ) -> Fetched:
        """The answer at this address. Credentials and `headers` go to its own server alone."""
        validators = {"If-None-Match": etag, "If-Modified-Since": last_modified}
        conditions = {name: value for name, value in validators.items() if value}
        # A session for each fetch, so that cookies last through its redirects and no longer.
        async with aiohttp.ClientSession(
            connector=self._connector,
            connector_owner=False,
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),  # unsafe: numeric hosts
            headers=_HEADERS | conditions,
            timeout=aiohttp.ClientTimeout(),
            trust_env=False,  # a proxy would connect for us, past the guard
            max_field_size=65_536,  # some sites' security policies are longer than the default
        ) as session:
            return await self._follow(session, web_url(url.strip()), dict(headers or {}))

    async def _follow(
        self, session: aiohttp.ClientSession, first: URL, own_headers: dict[str, str]
    ) -> Fetched:
        target, permanent, seconds_left = first, True, self._timeout
        for _ in range(REDIRECTS + 1):
            async with self._manners.turn(target):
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
                raise self._refusal(target, response)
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
        """One exchange. Only a success has its body read."""
        host = url.raw_host or ""
        self._guard.check_literal(host, url.port)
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

    def _refusal(self, url: URL, response: aiohttp.ClientResponse) -> FetchError:
        pause = self._manners.pause(url, response.status, _header(response, "Retry-After"))
        message = f"{url.host} answered {describe_status(response.status)}"
        return FetchError(message, response.status, pause)


def _basic_auth(url: URL) -> dict[str, str]:
    if url.user is None and url.password is None:
        return {}
    pair = f"{url.user or ''}:{url.password or ''}".encode(errors="replace")
    return {"Authorization": f"Basic {b64encode(pair).decode()}"}


def _header(response: aiohttp.ClientResponse, name: str) -> str:
    """A header's value, unless it could not be stored and sent back as it came."""
    value = response.headers.get(name, "")
    return value if value.isprintable() and len(value) <= 1024 else ""


async def _read(response: aiohttp.ClientResponse) -> bytes:
    check_size(response.content_length or 0)
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        check_size(len(body))
    # The client decodes every other encoding, but does not know this old name for gzip.
    is_packed = _header(response, "Content-Encoding").lower() == "x-gzip"
    return _gunzip(body) if is_packed else bytes(body)


def _gunzip(packed: bytearray) -> bytes:
    try:
        with gzip.open(BytesIO(packed)) as stream:
            body = stream.read(FEED_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise aiohttp.ClientPayloadError from error
    check_size(len(body))
    return body
