"""Creating the first account, logging in, and logging out."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from mynews.errors import AccessError, InputError, ThrottledError
from mynews.routing import CurrentInstall, address_of, status_of
from mynews.service.people import accounts, logins
from mynews.service.reading import preferences
from mynews.web import cookies
from mynews.web.notices import redirect
from mynews.web.pages import render
from mynews.web.reader import Reader, user_of
from mynews.web.security import access_of

Field = Annotated[str, Form()]

router = APIRouter()


@router.get("/setup")
def setup_form(request: Request, install: CurrentInstall, token: str = "") -> Response:
    if accounts.names(install):
        return redirect("/")
    _require_setup_token(request, token)
    return render(request, "setup", token=token, shortest=accounts.SHORTEST_PASSWORD)


@router.post("/setup")
def set_up(
    request: Request,
    install: CurrentInstall,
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
    return _redirect_logged_in(request, logins.start(install, user), "/")


@router.get("/login")
def login_form(request: Request, install: CurrentInstall, next: str = "/") -> Response:
    if user_of(request, install):
        return redirect(next)
    return render(request, "login" if accounts.names(install) else "no_account", next=next)


@router.post("/login")
def log_in(
    request: Request,
    install: CurrentInstall,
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
    return _redirect_logged_in(request, secret, next)


@router.post("/logout")
def log_out(reader: Reader) -> Response:
    reader.refuse_in_demo("log out")
    logins.log_out(reader.install, cookies.secret_of(reader.request))
    response = redirect("/login")
    cookies.set_secret(reader.request, response, "")
    return response


def _require_setup_token(request: Request, token: str) -> None:
    if not cookies.equals(token, access_of(request).setup_token):
        raise HTTPException(
            HTTPStatus.FORBIDDEN,
            "Use the link that “mynews serve” printed when it last started. "
            "Each start makes a new one.",
        )


def _redirect_logged_in(request: Request, secret: str, address: str) -> Response:
    response = redirect(address)
    cookies.set_secret(request, response, secret)
    return response
