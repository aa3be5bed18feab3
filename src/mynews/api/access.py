"""Checking a request's API key."""

from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, HTTPException, Request, params
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from mynews.domain.scopes import Scope
from mynews.errors import AccessError
from mynews.service.people import keys

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def require_scope(scope: Scope) -> list[params.Depends]:
    """The dependencies of a route that only a key with this scope may call."""

    async def check(request: Request, bearer: Bearer) -> None:
        if bearer is None:
            raise AccessError("Send 'Authorization: Bearer KEY'. `mynews keys create` makes one.")
        request.state.scopes = keys.scopes_of(request.app.state.install, bearer.credentials)
        if scope not in request.state.scopes:
            raise missing_scope(scope)

    return [Depends(check)]


def missing_scope(scope: Scope) -> HTTPException:
    return HTTPException(HTTPStatus.FORBIDDEN, f"The key lacks the scope '{scope}'.")


def is_public(request: Request) -> bool:
    """Whether the key that `require_scope` has checked may see only public data."""
    return Scope.PRIVATE not in request.state.scopes
