"""What the three HTTP front ends share."""

from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, Request
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import Headers

from mynews import errors
from mynews.service.install import Install

_STATUSES = {
    errors.LimitError: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.InputError: HTTPStatus.UNPROCESSABLE_ENTITY,
    errors.NotFoundError: HTTPStatus.NOT_FOUND,
    errors.AccessError: HTTPStatus.UNAUTHORIZED,
    errors.ThrottledError: HTTPStatus.TOO_MANY_REQUESTS,
}


def status_of(error: errors.MyNewsError) -> HTTPStatus:
    """The HTTP status for an error. One that is not the caller's fault is a 503, to be retried."""
    matches = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return next(matches, HTTPStatus.SERVICE_UNAVAILABLE)


def address_of(request: Request) -> str:
    """The client's IP address, by which logins are throttled."""
    return request.client.host if request.client else ""


def base_of(request: Request) -> str:
    """The address by which the caller reaches this site, with no final slash."""
    return str(request.base_url).rstrip("/")


def base_path_of(request: Request) -> str:
    """The path under which the site is served, such as "/news", or else ""."""
    return str(request.scope.get("root_path", ""))


def prefixed(address: str, base_path: str) -> str:
    """The address as a browser must ask for it, if it is written from the site's root.

    >>> [prefixed(a, "/news") for a in ("/", "/feeds", "#end", "//example.org/a")]
    ['/news/', '/news/feeds', '#end', '//example.org/a']
    """
    from_root = str(address).startswith("/") and not address.startswith("//")
    return base_path + address if from_root else address


def is_prefetch(headers: Headers) -> bool:
    return any("prefetch" in headers.get(name, "") for name in ("sec-purpose", "purpose", "x-moz"))


def templates_of(package: str) -> Environment:
    """A front end's templates, in which every value is escaped and a missing one is an error."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )


async def _install(request: Request) -> Install:
    install: Install = request.app.state.install
    return install


CurrentInstall = Annotated[Install, Depends(_install)]
