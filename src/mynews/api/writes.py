"""Posting articles and events. A batch is stored whole, or refused whole."""

from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus
from itertools import islice
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response

from mynews import limits
from mynews.api import schemas
from mynews.api.access import require_scope, token_user
from mynews.api.browsers import own_event, small_body
from mynews.api.requests import Body, PathName
from mynews.api.responses import json_response
from mynews.domain.scopes import Scope
from mynews.domain.times import now
from mynews.errors import InputError, LimitError
from mynews.routing import CurrentInstall
from mynews.service import feedback
from mynews.service.intake import ingest
from mynews.service.people import browser_tokens
from mynews.sources.json_values import json_rows
from mynews.sources.records import event_from, patch_from
from mynews.sources.strings import utf8

router = APIRouter(tags=["Articles and events"])
T = TypeVar("T")


@router.post(
    "/articles",
    dependencies=require_scope(Scope.ARTICLES),
    response_model=schemas.ArticleReceipt,
    openapi_extra=schemas.batch_of(schemas.ArticlePatch),
)
def add_articles(body: Body, install: CurrentInstall) -> Response:
    """Add or update articles. Fields not given are kept, and an empty one is cleared."""
    parsed = batch(body, patch_from)
    patches = [replace(patch, place=_row(index)) for index, patch in enumerate(parsed)]
    try:
        totals = ingest.ingest_articles(install, patches, now())
    except InputError as error:
        raise type(error)(f"{error}. Nothing was stored.") from None
    skipped = {"skipped": totals.skipped} if totals.skipped else {}
    return json_response({"added": totals.added, "updated": totals.updated} | skipped)


@router.delete(
    "/articles/{id:name}",
    dependencies=require_scope(Scope.ARTICLES),
    status_code=HTTPStatus.NO_CONTENT,
)
def remove_article(id: PathName, install: CurrentInstall) -> None:
    """Delete an article. Its id is not stored again until its `remove` override is withdrawn."""
    ingest.remove_article(install, id)


@router.post(
    "/events",
    dependencies=require_scope(Scope.EVENTS, or_token=small_body),
    response_model=schemas.EventReceipt,
    openapi_extra=schemas.batch_of(schemas.Event),
)
def add_events(body: Body, install: CurrentInstall, request: Request) -> Response:
    """Report events. Those that come late, twice or before their article count once."""
    at = now()
    if user := token_user(request):
        events = batch(body, lambda record: event_from(own_event(record, user), at))
        receipt = browser_tokens.record(install, user, events, at)._asdict()
    else:
        events = batch(body, lambda record: event_from(record, at))
        accepted = feedback.record(install, events)
        receipt = {"accepted": accepted, "duplicates": len(events) - accepted}
    return json_response(receipt)


def batch(body: bytes, parse: Callable[[dict[str, Any]], T]) -> list[T]:
    text = utf8(body)
    if not text.lstrip().startswith("["):
        raise InputError("The body must be a JSON array.")
    rows = list(islice(json_rows(text), limits.BATCH + 1))
    if len(rows) > limits.BATCH:
        raise LimitError(f"The batch has more than the limit of {limits.BATCH:,} rows.")
    parsed = []
    for index, (_, record) in enumerate(rows):
        try:
            if not isinstance(record, dict):
                raise InputError("it must be a JSON object")
            parsed.append(parse(record))
        except InputError as error:
            raise type(error)(f"{_row(index)}: {error}. Nothing was stored.") from None
    return parsed


def _row(index: int) -> str:
    return f"Row {index + 1} (index {index})"
