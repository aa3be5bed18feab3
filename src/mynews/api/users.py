"""What is stored and learned about one user."""

from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from mynews import limits
from mynews.api import shapes
from mynews.api.access import needs
from mynews.api.answers import answer
from mynews.api.requests import Clocked, PathName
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
    limit: Annotated[int, Query(ge=1, le=limits.BATCH)] = 100,
    cursor: Annotated[str, Query(pattern=r"^[0-9]{0,18}$")] = "",
) -> Response:
    """The user's events, in order of arrival."""
    page, following = users.events_page(install, user, int(cursor or 0), limit)
    return answer({"items": list(map(event_record, page)), "next": following and str(following)})


@router.get("/profile", response_model=shapes.Interest)
def profile(user: PathName, asked: Annotated[Clocked, Query()], install: Installed) -> Response:
    """The user's interest tree."""
    return answer(interest_record(recommend.profile(install, user, asked.time)))


@router.get("/export", response_model=dict[str, Any])
def export(user: PathName, install: Installed) -> Response:
    """All that is stored about the user."""
    return answer(users.export(install, user))


@router.delete("", status_code=HTTPStatus.NO_CONTENT)
def erase(user: PathName, install: Installed) -> None:
    """Erase the user's events, and every saved state that names them."""
    erasing.erase(install, user)
