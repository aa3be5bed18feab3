"""What is stored and learned about one user."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from mynews import limits
from mynews.api import schemas
from mynews.api.access import is_public, missing_scope, require_scope
from mynews.api.browsers import own_data
from mynews.api.requests import Body, JsonRequest, Name, PathName, TimedRequest
from mynews.api.responses import json_response
from mynews.domain.scopes import Scope
from mynews.routing import CurrentInstall
from mynews.service import recommend
from mynews.service.people import erasing, exports, users, visitors
from mynews.service.records import event_record, interest_record

router = APIRouter(prefix="/users/{user:name}", tags=["Users"])
_BY_KEY = require_scope(Scope.USERS)


class Merge(JsonRequest):
    visitor: Name


@router.get(
    "/events",
    dependencies=require_scope(Scope.USERS, or_token=own_data),
    response_model=schemas.EventPage,
)
def events(
    user: PathName,
    install: CurrentInstall,
    request: Request,
    limit: Annotated[int, Query(ge=1, le=limits.BATCH)] = 100,
    cursor: Annotated[str, Query(pattern=r"^[0-9]{0,18}$")] = "",
) -> Response:
    """The user's events, in order of arrival."""
    after, public = int(cursor or 0), is_public(request)
    page, next_after = users.events_page_for_key(install, user, after, limit, public=public)
    return json_response(
        {"items": list(map(event_record, page)), "next": next_after and str(next_after)}
    )


@router.get("/profile", dependencies=_BY_KEY, response_model=schemas.Interest)
def profile(
    user: PathName,
    params: Annotated[TimedRequest, Query()],
    install: CurrentInstall,
    request: Request,
) -> Response:
    """The user's interest tree."""
    root = recommend.profile(install, user, params.time, public=is_public(request))
    return json_response(interest_record(root))


@router.get("/export", dependencies=_BY_KEY, response_model=dict[str, Any])
def export(user: PathName, install: CurrentInstall, request: Request) -> Response:
    """All that is stored about the user. For one with an account or feeds, it takes `private`."""
    if (chunks := exports.export_for_key(install, user, public=is_public(request))) is None:
        raise missing_scope(Scope.PRIVATE)
    return StreamingResponse(chunks, media_type="application/json")


@router.post(
    "/merge",
    dependencies=_BY_KEY,
    response_model=schemas.MergeReceipt,
    openapi_extra=schemas.body_of(Merge),
)
def merge(user: PathName, body: Body, install: CurrentInstall) -> Response:
    """Move a visitor's events to this user, and forget the visitor's id. It may be repeated."""
    visitor, user = (users.reader(install, name) for name in (Merge.read(body).visitor, user))
    return json_response({"events": visitors.merge(install, visitor, user)})


@router.delete("", dependencies=_BY_KEY, status_code=HTTPStatus.NO_CONTENT)
def erase(user: PathName, install: CurrentInstall) -> None:
    """Erase the user's events, and every saved state that names them."""
    erasing.erase(install, user)
