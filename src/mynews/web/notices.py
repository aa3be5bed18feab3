"""Flash messages: a form redirects to a page of this site, which shows a notice once."""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import Form, Request, Response, status
from fastapi.responses import RedirectResponse

from mynews.web import cookies

_COOKIE = "mynews-notice"
_LIFETIME = timedelta(minutes=1)
_LONGEST_COOKIE = 3800
"""Browsers drop a cookie of more than 4 KB."""

Back = Annotated[str, Form()]
"""The page that a form is on, to redirect to afterwards."""


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    undo: dict[str, str | list[str]] | None = None
    """The fields of the Undo form, with its address under "action"."""


def local_url(address: str) -> str:
    r"""The address if it is on this site, and otherwise the front page.

    >>> [local_url(a) for a in ("/latest?feed=2", "//example.org", r"/\example.org", "/\t/a")]
    ['/latest?feed=2', '/', '/', '/']
    """
    inside = address.startswith("/") and not address.startswith(("//", "/\\"))
    return address if inside and address.isprintable() else "/"


def redirect(address: str) -> Response:
    return RedirectResponse(local_url(address), status.HTTP_303_SEE_OTHER)


def notify(request: Request, back: str, text: str, /, **undo: str | list[str]) -> Response:
    """Redirect to `back` and show `text`, with an Undo button if `action` and fields are given."""
    payload = _encoded(Notice(text, undo | {"back": local_url(back)} if undo else None))
    if len(payload) > _LONGEST_COOKIE:
        payload = _encoded(Notice(text[:300]))
    signed = f"{payload}.{cookies.sign(cookies.secret_of(request), payload)}"
    response = redirect(back)
    cookies.put(request, response, _COOKIE, signed, _LIFETIME)
    return response


def pending(request: Request) -> Notice | None:
    payload, _, signature = cookies.get(request, _COOKIE).partition(".")
    if not cookies.equals(signature, cookies.sign(cookies.secret_of(request), payload)):
        return None
    return Notice(**json.loads(urlsafe_b64decode(f"{payload}==")))


def clear(request: Request, response: Response) -> None:
    cookies.put(request, response, _COOKIE, "")


def _encoded(notice: Notice) -> str:
    text = json.dumps(asdict(notice), ensure_ascii=False, separators=(",", ":"))
    return urlsafe_b64encode(text.encode()).decode().rstrip("=")
