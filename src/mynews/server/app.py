"""Sends each request to its front end."""

from starlette.types import ASGIApp, Receive, Scope, Send

from mynews.api import app as api
from mynews.greader import app as greader
from mynews.server.limits import LimitBodies, LimitRate
from mynews.service.install import Install
from mynews.web import app as web


def create_app(install: Install, access: web.Access) -> ASGIApp:
    """The front ends stay apart because each has its own credentials and form of error."""
    by_prefix = [
        (api.PREFIXES, api.create_app(install)),
        (greader.PREFIXES, greader.create_app(install)),
    ]
    pages = web.create_app(install, access)

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        owners = (app for prefixes, app in by_prefix if scope["path"].startswith(prefixes))
        await next(owners, pages)(scope, receive, send)

    return LimitRate(LimitBodies(dispatch), install.settings.request_rate)
