"""JSON responses, and exception handlers that return RFC 9457 problem documents."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from mynews.domain.articles import Item
from mynews.domain.queries import Query
from mynews.errors import InputError, LimitError, MyNewsError
from mynews.routing import status_of
from mynews.service.experiments.assignment import Assignment
from mynews.service.paging import next_cursor
from mynews.service.records import item_record

PROBLEM_MEDIA_TYPE = "application/problem+json"


def json_response(value: object) -> Response:
    """Encoded directly, since validating against the schema would double a request's time."""
    return Response(msgspec.json.encode(value), media_type="application/json")


def ranking_response(
    items: Sequence[Item], query: Query | None = None, assignment: Assignment | None = None
) -> Response:
    """With the `query` of a list that can be paged, it has a cursor for the next page."""
    assignment = assignment or Assignment()
    return json_response(
        {
            "request_id": assignment.request_id,
            "experiment": assignment.experiment,
            "variant": assignment.variant,
            "items": list(map(item_record, items)),
            "next": next_cursor(query, items) if query else None,
        }
    )


def problem_response(
    status: int, detail: str, headers: Mapping[str, str] | None = None
) -> JSONResponse:
    # The detail may quote a request, whose JSON can hold lone surrogates that UTF-8 cannot.
    detail = detail.encode(errors="replace").decode()
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase}
    if status == HTTPStatus.UNAUTHORIZED:
        headers = {"WWW-Authenticate": "Bearer"}
    return JSONResponse(
        body | {"status": status, "detail": detail}, status, headers, PROBLEM_MEDIA_TYPE
    )


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(MyNewsError)
    async def app_error(_request: Request, error: MyNewsError) -> JSONResponse:
        return problem_response(status_of(error), str(error))

    @app.exception_handler(HTTPException)
    async def http_error(_request: Request, error: HTTPException) -> JSONResponse:
        return problem_response(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def validation_error(_request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        kind = LimitError if first["type"] in ("too_long", "string_too_long") else InputError
        cause = first["msg"].removeprefix("Value error, ")
        return problem_response(status_of(kind()), f"{place}: {cause}")

    @app.exception_handler(Exception)
    async def unexpected_error(_request: Request, _error: Exception) -> JSONResponse:
        return problem_response(HTTPStatus.INTERNAL_SERVER_ERROR, "The server's log has the cause.")
