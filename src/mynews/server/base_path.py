"""Serving the whole site under a path, such as /news."""

from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mynews.routing import prefixed


class BasePathMiddleware:
    """Sets ASGI's `root_path`, which routing passes over, and adds it to redirects."""

    def __init__(self, app: ASGIApp, base_path: str) -> None:
        self._app = app
        self._base_path = base_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_location(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if "location" in headers:
                    headers["location"] = prefixed(headers["location"], self._base_path)
            await send(message)

        app = self._app
        if scope["path"] == self._base_path:
            app = RedirectResponse("/")
        elif not scope["path"].startswith(f"{self._base_path}/"):
            app = PlainTextResponse(
                f"MyNews is at {self._base_path}/. A proxy must pass the path on unchanged.",
                HTTPStatus.NOT_FOUND,
            )
        await app({**scope, "root_path": self._base_path}, receive, with_location)
