"""Issuing and revoking browser tokens. A key needs both of the scopes that a token stands for."""

from datetime import datetime, timedelta
from http import HTTPStatus

from fastapi import APIRouter
from pydantic import BaseModel, Field

from mynews import limits
from mynews.api.access import Bearer, require_scope
from mynews.api.requests import Body, JsonRequest, Name, PathName
from mynews.api.schemas import body_of
from mynews.domain.scopes import Scope
from mynews.domain.times import now
from mynews.routing import CurrentInstall
from mynews.service.people import browser_tokens, users

router = APIRouter(
    prefix="/tokens",
    tags=["Browser tokens"],
    dependencies=require_scope(Scope.EVENTS, Scope.RECOMMEND),
)


class TokenRequest(JsonRequest):
    user: Name
    expires_in: int = Field(3_600, ge=1, le=limits.TOKEN_SECONDS, description="In seconds.")


class BrowserToken(BaseModel):
    token: str = Field(description="Sent like a key, as `Authorization: Bearer TOKEN`.")
    user: str
    expires: datetime


@router.post("", openapi_extra=body_of(TokenRequest))
def issue_token(body: Body, bearer: Bearer, install: CurrentInstall) -> BrowserToken:
    """A token that is safe in a browser: it reaches this user's own events and lists alone."""
    assert bearer is not None
    asked, at = TokenRequest.read(body), now()
    user, lifetime = users.reader(install, asked.user), timedelta(seconds=asked.expires_in)
    token = browser_tokens.issue(install, bearer.credentials, user, at, lifetime)
    return BrowserToken(token=token, user=user, expires=at + lifetime)


@router.delete("/{user:name}", status_code=HTTPStatus.NO_CONTENT)
def revoke_tokens(user: PathName, install: CurrentInstall) -> None:
    """End all of a user's browser tokens, as when they log out."""
    browser_tokens.revoke(install, user)
