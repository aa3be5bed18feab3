"""The login, token and user-info endpoints."""

from fastapi import APIRouter, Request, Response

from mynews.greader.requests import METHODS, CurrentLogin, Params, json, text
from mynews.routing import CurrentInstall, address_of
from mynews.service.people import logins, signatures
from mynews.service.people.logins import TokenKind

router = APIRouter()


@router.api_route("/accounts/ClientLogin", methods=METHODS)
def log_in(request: Request, params: Params, install: CurrentInstall) -> Response:
    secret = logins.log_in(
        install,
        params.get("Email", ""),
        params.get("Passwd", ""),
        address_of(request),
        TokenKind.CLIENT,
        request.headers.get("user-agent") or "A client with no name",
    )
    if params.get("output") == "json":
        return json({"SID": secret, "LSID": secret, "Auth": secret})
    return text(f"SID={secret}\nLSID={secret}\nAuth={secret}\n")


@router.api_route("/reader/api/0/token", methods=METHODS)
def token(login: CurrentLogin) -> Response:
    """Clients send this CSRF token back as `T`. It is not checked, since no cookie is accepted."""
    return text(signatures.sign(login.secret, "token"))


@router.api_route("/reader/api/0/user-info", methods=METHODS)
def user_info(login: CurrentLogin) -> Response:
    # Clients put the id in stream names, where a slash in a user's name would break them.
    return json({"userId": "1", "userProfileId": "1", "userName": login.user, "userEmail": ""})
