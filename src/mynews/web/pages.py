"""Rendering a template, with the values that every page needs."""

from functools import cache
from http import HTTPStatus
from zoneinfo import ZoneInfo

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment

from mynews.domain.times import iso, now
from mynews.routing import base_path_of, prefixed, templates_of
from mynews.sources.links import host_of, redact, web_link
from mynews.sources.strings import shorten
from mynews.web import assets, cookies, formatting, notices
from mynews.web.base_path import BasePathExtension
from mynews.web.security import WITH_REMOTE_IMAGES, access_of


@cache
def _templates(base_path: str) -> Environment:
    templates = templates_of("mynews.web")
    templates.globals |= {
        "assets": assets.ADDRESSES,
        "base_path": base_path,
        "link": formatting.link,
    }
    templates.filters |= formatting.FILTERS | {
        "iso": iso,
        "host": host_of,
        "prefixed": prefixed,
        "redact": redact,
        "shorten": shorten,
        "web_link": web_link,
    }
    if base_path:
        templates.add_extension(BasePathExtension)
    return templates


def page_of(request: Request) -> str:
    """The page's address from the site's root."""
    path = request.url.path.removeprefix(base_path_of(request))
    return path + (f"?{request.url.query}" if request.url.query else "")


def is_kept(request: Request) -> bool:
    """Whether the service worker is fetching the page to keep it. Nobody is looking at it."""
    return "mynews-keep" in request.headers


def render(
    request: Request, template: str, status: HTTPStatus = HTTPStatus.OK, **values: object
) -> Response:
    """Render a page. `values` may override `images`, and `here`, which its forms redirect to."""
    reader = getattr(request.state, "reader", None)
    secret = cookies.secret_of(request) or cookies.new_secret()
    common = {
        "reader": reader,
        "demo": access_of(request).demo_user is not None,
        "csrf": cookies.csrf_token(secret),
        "kept": is_kept(request),
        "notice": None if is_kept(request) else notices.pending(request),
        "here": page_of(request),
        "now": now().astimezone(ZoneInfo(reader.preferences.time_zone if reader else "UTC")),
        "images": bool(reader and reader.preferences.images),
    } | values
    html = _templates(base_path_of(request)).get_template(f"{template}.html").render(common)
    response = HTMLResponse(html, status, WITH_REMOTE_IMAGES if common["images"] else None)
    if common["notice"]:
        notices.clear(request, response)
    # Another site's POST comes without our cookie, and must not get the session replaced.
    if request.method == "GET" and not cookies.secret_of(request):
        cookies.set_secret(request, response, secret)
    return response
