"""Checking a request's API key or browser token."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Annotated

from fastapi import Depends, HTTPException, Request, params
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from mynews.domain.scopes import Scope
from mynews.domain.times import now
from mynews.errors import AccessError
from mynews.service.people import browser_tokens, keys

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
TokenCheck = Callable[[Request, str], Awaitable[None]]
"""Raises unless a browser token for this user may make the request."""


def require_scope(*scopes: Scope, or_token: TokenCheck | None = None) -> list[params.Depends]:
    """The dependencies of a route that only a key with these scopes may call.

    A browser token has no scopes. It is refused unless the route gives a check for it.
    """

    async def check(request: Request, bearer: Bearer) -> None:
        if bearer is None:
            raise AccessError("Send 'Authorization: Bearer KEY'. `mynews keys create` makes one.")
        install, secret, state = request.app.state.install, bearer.credentials, request.state
        state.scopes, state.token_user = [], None
        try:
            state.scopes = keys.scopes_of(install, secret)
        except AccessError:
            if (user := browser_tokens.user_of(install, secret, now())) is None:
                raise
            if or_token is None:
                raise forbidden("This route takes a key, and not a browser token.") from None
            state.token_user = user
            await or_token(request, user)
        else:
            if lacking := [scope for scope in scopes if scope not in state.scopes]:
                raise missing_scope(lacking[0])

    return [Depends(check)]


def missing_scope(scope: Scope) -> HTTPException:
    return forbidden(f"The key lacks the scope '{scope}'.")


def forbidden(cause: str) -> HTTPException:
    return HTTPException(HTTPStatus.FORBIDDEN, cause)


def is_public(request: Request) -> bool:
    """Whether the caller that `require_scope` has checked may see only public data."""
    return Scope.PRIVATE not in request.state.scopes


def token_user(request: Request) -> str | None:
    """The user whose browser token `require_scope` has accepted. None for a key."""
    user: str | None = request.state.token_user
    return user
