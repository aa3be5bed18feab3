"""What is stored and learned about one user."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from mynews import limits
from mynews.api import shapes
from mynews.api.access import is_public, lacking, needs
from mynews.api.requests import Clocked, PathName
from mynews.api.responses import answer
from mynews.domain.scopes import Scope
from mynews.routing import Installed
from mynews.service import recommend
from mynews.service.people import erasing, users
from mynews.service.records import event_record, interest_record

router = APIRouter(prefix="/users/{user:name}", tags=["Users"], dependencies=needs(Scope.USERS))


@router.get("/events", response_model=shapes.EventPage)
def events(
    user: PathName,
    install: Installed,
    request: Request,
    limit: Annotated[int, Query(ge=1, le=limits.BATCH)] = 100,
    cursor: Annotated[str, Query(pattern=r"^[0-9]{0,18}$")] = "",
) -> Response:
    """The user's events, in order of arrival."""
    after, public = int(cursor or 0), is_public(request)
    page, following = users.events_page_for_key(install, user, after, limit, public=public)
    return answer({"items": list(map(event_record, page)), "next": following and str(following)})


@router.get("/profile", response_model=shapes.Interest)
def profile(
    user: PathName, asked: Annotated[Clocked, Query()], install: Installed, request: Request
) -> Response:
    """The user's interest tree."""
    root = recommend.profile(install, user, asked.time, public=is_public(request))
    return answer(interest_record(root))


@router.get("/export", response_model=dict[str, Any])
def export(user: PathName, install: Installed, request: Request) -> Response:
    """All that is stored about the user. For one with an account or feeds, it takes `private`."""
    if (record := users.export_for_key(install, user, public=is_public(request))) is None:
        raise lacking(Scope.PRIVATE)
    return answer(record)


@router.delete("", status_code=HTTPStatus.NO_CONTENT)
def erase(user: PathName, install: Installed) -> None:
    """Erase the user's events, and every saved state that names them."""
    erasing.erase(install, user)
