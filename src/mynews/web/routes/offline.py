"""What the service worker asks for: its own script, the pages to keep, and sending marks."""

from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Form, HTTPException, Response
from fastapi.responses import JSONResponse

from mynews import limits
from mynews.domain.events import ActionType, EventType
from mynews.domain.times import moment
from mynews.routing import base_path_of, prefixed
from mynews.service.people import logins
from mynews.service.reading import keeping, late_marks
from mynews.web import assets, cookies
from mynews.web.formatting import link
from mynews.web.reader import LARGEST_NUMBER, Reader

Verb = Literal["shown", "open", "read", "unread", "star", "unstar", "like", "dislike", "unrate"]

_TYPES: dict[str, EventType | ActionType] = {
    **{type.value: type for type in (*EventType, *ActionType)},
    "open": EventType.READ,
}

router = APIRouter()


@router.get("/worker.js")
async def worker() -> Response:
    """Its address sets the worker's scope. Its text changes on an upgrade, which replaces it."""
    return Response(f'import ".{assets.ADDRESSES["worker.js"]}";\n', media_type="text/javascript")


@router.get("/offline")
def plan(reader: Reader) -> Response:
    """The login, and the version of each address to keep, the most needed first."""
    reader.refuse_in_demo("be read offline")
    kept = keeping.kept(reader.install, reader.name, reader.now)
    pages = {"/offline/missing": ""}
    if kept.edition:
        pages[f"/editions/{kept.edition}"] = kept.version
    for article in kept.articles:
        pages[link("/article", id=article.id, edition=article.edition, peek=1)] = article.version
    versions = dict.fromkeys(assets.ADDRESSES.values(), "") | {
        address: keeping.version_of(version, assets.VERSION, reader.preferences)
        for address, version in pages.items()
    }
    secret, base_path = cookies.secret_of(reader.request), base_path_of(reader.request)
    return JSONResponse(
        {
            "account": reader.account,
            "csrf": cookies.csrf_token(secret),
            "now": reader.now.timestamp(),
            "expires": logins.expiry(reader.install, secret),
            "versions": {prefixed(address, base_path): v for address, v in versions.items()},
        }
    )


@router.get("/offline/missing")
def missing(reader: Reader) -> Response:
    return reader.page("not_kept")


@router.post("/offline/marks")
def record_mark(
    reader: Reader,
    account: Annotated[str, Form()],
    id: Annotated[list[str], Form(max_length=limits.BATCH)],
    verb: Annotated[Verb, Form()],
    at: Annotated[float, Form(ge=0, allow_inf_nan=False)],
    edition: Annotated[int, Form(ge=0, le=LARGEST_NUMBER)] = 0,
) -> Response:
    if account != reader.account:
        raise HTTPException(HTTPStatus.CONFLICT, "This mark was made in another account.")
    made = moment(min(at, reader.now.timestamp()))
    weight = 0.0 if verb == "read" else 1.0
    late_marks.record(
        reader.install, reader.name, id, made, _TYPES[verb], weight=weight, edition=edition
    )
    return Response(status_code=HTTPStatus.NO_CONTENT)
