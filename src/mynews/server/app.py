"""The ASGI application: limits on each request's rate and size, then dispatch to a front end."""

import time
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mynews.api import app as api
from mynews.api.responses import problem_response
from mynews.greader import app as greader
from mynews.limits import MEGABYTE, REQUEST_BYTES
from mynews.server.base_path import BasePathMiddleware
from mynews.service.install import Install
from mynews.web import app as web
from mynews.web.experiments import app as experiments
from mynews.web.mail import app as mail

RATE_WINDOW_SECONDS = 10


def create_app(install: Install, access: web.Access) -> ASGIApp:
    """Each front end is a separate application, with its own authentication and error format."""
    by_prefix = [
        (api.PREFIXES, api.create_app(install)),
        (greader.PREFIXES, greader.create_app(install)),
        (mail.PREFIXES, mail.create_app(install, access)),
        (experiments.PREFIXES, experiments.create_app(install, access)),
    ]
    pages = web.create_app(install, access)
    base_path = install.settings.base_path

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(base_path)
        owners = (app for prefixes, app in by_prefix if path.startswith(prefixes))
        await next(owners, pages)(scope, receive, send)

    site = BasePathMiddleware(dispatch, base_path) if base_path else dispatch
    return RateLimitMiddleware(BodyLimitMiddleware(site), install.settings.request_rate)


class BodyLimitMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared, received = int(Headers(scope=scope).get("content-length", 0)), 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if max(declared, received) > REQUEST_BYTES:
                cause = f"The request is larger than the limit of {REQUEST_BYTES // MEGABYTE} MB."
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, cause)
            return message

        await self._app(scope, counted, send)


class RateLimitMiddleware:
    """Counts each address's requests in fixed windows."""

    def __init__(self, app: ASGIApp, rate: float) -> None:
        self._app = app
        self._rate = rate
        self._window_ends = 0.0
        self._counts: dict[str, int] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        now = time.monotonic()
        if now >= self._window_ends:
            self._window_ends, self._counts = now + RATE_WINDOW_SECONDS, {}
        address = scope["client"][0] if scope.get("client") else ""
        self._counts[address] = count = self._counts.get(address, 0) + 1
        app = self._app
        if count > self._rate * RATE_WINDOW_SECONDS:
            cause = f"The limit is {self._rate:g} requests a second from one address."
            retry = {"Retry-After": str(int(self._window_ends - now) + 1)}
            app = problem_response(HTTPStatus.TOO_MANY_REQUESTS, cause, retry)
        await app(scope, receive, send)
