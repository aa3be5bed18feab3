"""Creating the first account, logging in, and logging out."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from mynews.errors import AccessError, InputError, ThrottledError
from mynews.routing import Installed, address_of, status_of
from mynews.service.people import accounts, logins
from mynews.service.reading import preferences
from mynews.web import cookies
from mynews.web.notices import go
from mynews.web.pages import render
from mynews.web.reader import Reader, user_of
from mynews.web.security import access_of

Field = Annotated[str, Form()]

router = APIRouter()


@router.get("/setup")
def setup_form(request: Request, install: Installed, token: str = "") -> Response:
    if accounts.names(install):
        return go("/")
    _require_setup_token(request, token)
    return render(request, "setup", token=token, shortest=accounts.SHORTEST_PASSWORD)


@router.post("/setup")
def set_up(
    request: Request,
    install: Installed,
    token: Field = "",
    name: Field = "",
    password: Field = "",
    zone: Field = "",
) -> Response:
    _require_setup_token(request, token)
    user = name.strip()
    try:
        accounts.create(install, user, password, only_first=True)
    except InputError as error:
        typed = {"token": token, "name": name, "shortest": accounts.SHORTEST_PASSWORD}
        return render(request, "setup", status_of(error), problem=error, **typed)
    preferences.adopt_zone(install, user, zone)
    return _enter(request, logins.start(install, user), "/")


@router.get("/login")
def login_form(request: Request, install: Installed, next: str = "/") -> Response:
    if user_of(request, install):
        return go(next)
    return render(request, "login" if accounts.names(install) else "no_account", next=next)


@router.post("/login")
def log_in(
    request: Request,
    install: Installed,
    name: Field = "",
    password: Field = "",
    next: Field = "/",
    zone: Field = "",
) -> Response:
    user = name.strip()
    try:
        secret = logins.log_in(install, user, password, address_of(request))
    except (AccessError, ThrottledError) as error:
        return render(request, "login", status_of(error), problem=error, name=name, next=next)
    preferences.adopt_zone(install, user, zone)
    return _enter(request, secret, next)


@router.post("/logout")
def log_out(reader: Reader) -> Response:
    reader.refuse_in_demo("log out")
    logins.log_out(reader.install, cookies.secret_of(reader.request))
    response = go("/login")
    cookies.keep_secret(reader.request, response, "")
    return response


def _require_setup_token(request: Request, token: str) -> None:
    if not cookies.same(token, access_of(request).setup_token):
        raise HTTPException(
            HTTPStatus.FORBIDDEN,
            "Use the link that “mynews serve” printed when it last started. "
            "Each start makes a new one.",
        )


def _enter(request: Request, secret: str, address: str) -> Response:
    response = go(address)
    cookies.keep_secret(request, response, secret)
    return response
