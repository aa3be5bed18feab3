"""The session cookie, and protection against cross-site request forgery (CSRF).

Every browser holds one secret. After a login it is the session token. Before, it is a random
value from which the login form's CSRF token is made.
"""

import hmac
import secrets
from datetime import timedelta

from fastapi import HTTPException, Request, Response, status

from mynews.routing import base_path_of

_SECRET = "mynews"
_SAME_SITE = "mynews-inside"
"""A SameSite=Strict cookie, which identifies same-site requests that lack Sec-Fetch-Site."""
_LIFETIME = timedelta(days=365)
_OWN_SITES = ("same-origin", "none")  # "none" is a bookmark, or an address that was typed


def get(request: Request, name: str) -> str:
    return request.cookies.get(_full_name(request, name), "")


def put(
    request: Request,
    response: Response,
    name: str,
    value: str,
    lifetime: timedelta = _LIFETIME,
) -> None:
    """Set a cookie or, with an empty value, remove it."""
    response.set_cookie(
        _full_name(request, name),
        value,
        max_age=int(lifetime.total_seconds()) if value else 0,
        path=f"{base_path_of(request)}/",
        httponly=True,
        secure=request.url.scheme == "https",
        samesite="strict" if name == _SAME_SITE else "lax",
    )


def secret_of(request: Request) -> str:
    return get(request, _SECRET)


def new_secret() -> str:
    return secrets.token_hex(32)


def set_secret(request: Request, response: Response, secret: str) -> None:
    put(request, response, _SECRET, secret)
    put(request, response, _SAME_SITE, secret and "yes")


def sign(secret: str, message: str) -> str:
    return hmac.new(secret.encode(), message.encode(), "sha256").hexdigest()[:32]


def equals(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def csrf_token(secret: str) -> str:
    return sign(secret, "form")


async def check_csrf(request: Request) -> None:
    """Refuse a form that did not come from one of our pages in this browser (CSRF)."""
    if request.method in ("GET", "HEAD"):
        return
    secret, token = secret_of(request), str((await request.form()).get("csrf", ""))
    site = request.headers.get("sec-fetch-site", "none")
    if not (secret and equals(token, csrf_token(secret)) and site in _OWN_SITES):
        raise HTTPException(
            status.HTTP_403_FORBIDDEN,
            "This form is out of date, or came from another site. Reload its page and try again.",
        )


def opened_by_reader(request: Request) -> bool:
    """Whether the reader opened this page themselves, and was not sent by another site."""
    if request.method != "GET" or request.headers.get("sec-fetch-dest", "document") != "document":
        return False
    # Browsers send this header only over https and on loopback.
    site = request.headers.get("sec-fetch-site")
    return site in _OWN_SITES if site else bool(get(request, _SAME_SITE))


def _full_name(request: Request, name: str) -> str:
    base_path = base_path_of(request)
    # The cookies of an install at a shorter path are sent here too, so the names must differ.
    name += base_path.replace("/", ".")
    if request.url.scheme != "https":
        return name
    # __Host- stops a sibling subdomain from setting the cookie, but only with the path "/",
    # which would send the session to every other application on the host.
    return f"__Secure-{name}" if base_path else f"__Host-{name}"
