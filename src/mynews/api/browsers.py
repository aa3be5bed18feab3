"""What a browser token may ask for, and what it is told."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import msgspec
from fastapi import Request, Response
from fastapi.routing import APIRoute

from mynews import limits
from mynews.api.access import forbidden, token_user
from mynews.api.responses import json_response
from mynews.errors import LimitError
from mynews.service import articles
from mynews.sources.json_values import load_json
from mynews.sources.records import Record
from mynews.sources.strings import quoted

# `at` would reveal embargoed articles, and some values of `ranker` what other users have read.
_PARAMETERS = frozenset(
    (
        *("user", "id", "articles", "n", "limit", "cursor", "variety", "promotions"),
        *("category", "source", "max_age_hours", "exclude", "where", "where_not"),
    )
)


async def small_body(request: Request, _user: str) -> None:
    limit, declared = limits.TOKEN_REQUEST_BYTES, int(request.headers.get("content-length", 0))
    if declared > limit or len(await request.body()) > limit:
        raise LimitError(f"With a browser token, the limit on a body is {limit // 1024} KB.")


async def own_data(request: Request, user: str) -> None:
    """The check for a route that reads: every parameter is a known one, and names no other user."""
    await small_body(request, user)
    given: list[tuple[str, object]] = [*request.path_params.items()]
    given += request.query_params.multi_items()
    if (body := await request.body()) and isinstance(fields := load_json(body), dict):
        given += [(name, value) for name, value in fields.items() if value is not None]
    for name, value in given:
        if name not in _PARAMETERS:
            raise forbidden(f"A browser token cannot give {quoted(name)}.")
        if name == "user":
            _require_same(user, value)
        if name == "n":
            _limit_size(value)
    if "id" in request.path_params:
        articles.require_published(request.app.state.install, request.path_params["id"])


def own_event(record: Record, user: str) -> Record:
    """An event's record with the token's user filled in."""
    for name in ("at", "weight"):
        if record.get(name) is not None:
            raise forbidden(f"A browser token cannot give {name!r}. Nothing was stored.")
    if record.get("user") is not None:
        _require_same(user, record["user"])
    return {**record, "user": user}


def _require_same(user: str, named: object) -> None:
    if str(named) != user:
        raise forbidden("This browser token is for another user.")


def _limit_size(size: Any) -> None:
    with suppress(TypeError, ValueError, OverflowError):  # the route refuses these itself
        if float(size) > limits.TOKEN_LIST:
            raise LimitError(f"With a browser token, the limit on n is {limits.TOKEN_LIST}.")


class ListRoute(APIRoute):
    """Gives a browser token no article's `body`, nor sentences from it: it may be paywalled."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def without_bodies(request: Request) -> Response:
            response = await handle(request)
            if token_user(request) is None:
                return response
            ranking = msgspec.json.decode(response.body)
            for item in ranking["items"]:
                item["brief"] = []
                for article in (item, *item["also"]):
                    article["body"] = ""
            return json_response(ranking)

        return without_bodies
