"""The Google Reader API's FastAPI application."""

from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mynews.errors import MyNewsError
from mynews.greader import account, private_feed, stars_feed, streams, subscriptions
from mynews.routing import status_of
from mynews.service.install import Install

FRESHRSS = "/api/greader.php"
"""The path prefix that clients use when they are set up for FreshRSS."""

PREFIXES = ("/accounts/ClientLogin", "/reader/", FRESHRSS)
"""The paths that belong to this application."""

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def create_app(install: Install) -> FastAPI:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.install = install
    for prefix in ("", FRESHRSS):
        for part in (account, subscriptions, streams):
            app.include_router(part.router, prefix=prefix)
    app.include_router(private_feed.router)
    app.include_router(stars_feed.router)
    app.add_middleware(_with_headers)

    @app.exception_handler(MyNewsError)
    async def app_error(_request: Request, error: MyNewsError) -> Response:
        status = status_of(error)
        if status == HTTPStatus.UNAUTHORIZED:
            bad_token = {"Google-Bad-Token": "true", "X-Reader-Google-Bad-Token": "true"}
            return PlainTextResponse(f"Error=BadAuthentication\n{error}\n", status, bad_token)
        # The protocol is older than 422.
        is_input = status == HTTPStatus.UNPROCESSABLE_ENTITY
        return PlainTextResponse(f"{error}\n", HTTPStatus.BAD_REQUEST if is_input else status)

    @app.exception_handler(RequestValidationError)
    async def validation_error(_request: Request, _error: RequestValidationError) -> Response:
        return PlainTextResponse("This link is not complete.\n", HTTPStatus.BAD_REQUEST)

    return app


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await app(scope, receive, with_headers)

    return wrapped
