"""A request's login, its parameters from both the query and the form, and response helpers."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated
from urllib.parse import parse_qsl

import msgspec
from fastapi import Depends, Request, Response
from starlette.datastructures import ImmutableMultiDict

from mynews.domain.times import now
from mynews.errors import AccessError, InputError, LimitError
from mynews.limits import MEGABYTE
from mynews.routing import base_of
from mynews.service.install import Install
from mynews.service.people import logins
from mynews.service.people.logins import TokenKind

METHODS = ["GET", "POST"]
"""Clients differ in which they use. No cookie is accepted, so a GET cannot be forged either."""

FORM_BYTES = 4 * MEGABYTE

Parameters = ImmutableMultiDict[str, str]


@dataclass(frozen=True, slots=True)
class Login:
    install: Install
    user: str
    secret: str
    base: str
    at: datetime


def login_of(request: Request, secret: str, kind: TokenKind) -> Login:
    install: Install = request.app.state.install
    user = logins.user_of(install, secret, kind)
    return Login(install, user, secret, base_of(request), now())


def _current_login(request: Request) -> Login:
    header = re.fullmatch(r"(?i)GoogleLogin\s+auth=(\S+)", request.headers.get("authorization", ""))
    if header is None:
        raise AccessError("Log in at /accounts/ClientLogin, and send its token.")
    return login_of(request, header[1], TokenKind.CLIENT)


async def _parameters(request: Request) -> Parameters:
    if request.headers.get("content-type", "").startswith("multipart/"):
        form = await request.form(max_files=0, max_fields=10_000)
        pairs = [(name, str(value)) for name, value in form.multi_items()]
    elif len(body := await request.body()) <= FORM_BYTES:
        pairs = parse_qsl(body.decode(errors="replace"))
    else:
        raise LimitError(f"A form has at most {FORM_BYTES // MEGABYTE} MB.")
    pairs = request.query_params.multi_items() + pairs
    if any("\0" in value for _, value in pairs):
        raise InputError("A parameter holds a null character.")
    return Parameters([(name, value) for name, value in pairs if value])


CurrentLogin = Annotated[Login, Depends(_current_login)]
Params = Annotated[Parameters, Depends(_parameters)]


def required(params: Parameters, name: str) -> str:
    if name not in params:
        raise InputError(f"The parameter {name} is missing.")
    return params[name]


def whole_number(params: Parameters, name: str) -> int | None:
    if name not in params:
        return None
    if not (number := re.fullmatch(r"(-?[0-9]{1,19})(\.[0-9]*)?", params[name])):
        raise InputError(f"The parameter {name} must be a number.")
    return int(number[1])


def json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def text(value: str = "OK") -> Response:
    return Response(value, media_type="text/plain")
