"""The host check, the security headers, and access without a password."""

import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from http import HTTPStatus
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mynews.domain.articles import PLAYER, Media
from mynews.routing import is_prefetch

_CSP = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'; "
    "img-src 'self'"
)
WITH_REMOTE_IMAGES = {"Content-Security-Policy": f"{_CSP} https: http:"}
WITH_ANY_FORM_TARGET = {"Content-Security-Policy": _CSP.replace("form-action 'self'; ", "")}
_HEADERS = {
    "Content-Security-Policy": _CSP,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # Browsers otherwise look up the host of every link, which tells publishers of the visit.
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


_ORIGIN = re.compile(r"https?://[a-z0-9.-]{1,253}(?::\d{1,5})?(?=[/?#]|$)", re.ASCII)
_MOST_FRAMES = 10
"""Origins. Proxies refuse long headers."""


def frame_origins(playable: Collection[Media]) -> list[str]:
    found = (_ORIGIN.match(file.url.lower()) for file in playable if file.type == PLAYER)
    return list(dict.fromkeys(origin[0] for origin in found if origin))[:_MOST_FRAMES]


def allow_playing(response: Response, playable: Collection[Media]) -> None:
    """Widen a page's policy by what its players need, and no further."""
    policy = response.headers.get("Content-Security-Policy", _CSP)
    if any(file.type != PLAYER for file in playable):
        policy += "; media-src https: http:"  # an episode is redirected from host to host
    if origins := frame_origins(playable):
        policy += f"; frame-src {' '.join(origins)}"
    response.headers["Content-Security-Policy"] = policy


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {_hostname(host) for host in hosts} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        handler = self._refusal(Headers(scope=scope)) or self._app
        await handler(scope, receive, with_headers)

    def _refusal(self, headers: Headers) -> Response | None:
        host = _hostname(headers.get("host", ""))
        # DNS rebinding: a site that points its own name at this machine would share our origin.
        if not _is_loopback(host) and host not in self._hosts:
            return PlainTextResponse(
                f"MyNews does not answer to the name {host!r}. If that name is yours, add it to "
                "the `hosts` setting (MYNEWS_HOSTS) and start the server again.",
                HTTPStatus.BAD_REQUEST,
            )
        # A prefetched page would count as shown or read. If refused, it is loaded on the click.
        if is_prefetch(headers):
            return PlainTextResponse("Pages are not prefetched.", HTTPStatus.SERVICE_UNAVAILABLE)
        return None


def _hostname(host: str) -> str:
    """The host name, without a scheme or port.

    >>> _hostname("News.Example:8000"), _hostname("https://news.example/"), _hostname("[::1]:80")
    ('news.example', 'news.example', '::1')
    """
    try:
        return urlsplit(host if "//" in host else f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


@dataclass(frozen=True, slots=True)
class Access:
    """The two ways in without a password."""

    setup_token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    """Printed at start-up. Only its holder can create the first account."""
    demo_user: str | None = None
    """In the demo, every visitor is this reader."""


def access_of(request: Request) -> Access:
    access: Access = request.app.state.access
    return access
