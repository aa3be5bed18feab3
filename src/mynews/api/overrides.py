"""Editors' overrides: pinning, boosting, hiding and expiring articles."""

from datetime import datetime
from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from mynews import limits
from mynews.api.access import require_scope
from mynews.api.requests import Body, Name, PathName
from mynews.api.responses import json_response
from mynews.api.schemas import batch_of
from mynews.api.writes import batch
from mynews.domain.overrides import OverrideAction
from mynews.domain.scopes import Scope
from mynews.domain.times import now
from mynews.routing import CurrentInstall
from mynews.service import overrides
from mynews.service.records import override_record
from mynews.sources.override_records import override_from

router = APIRouter(
    prefix="/overrides", tags=["Editors"], dependencies=require_scope(Scope.ARTICLES)
)


class NewOverride(BaseModel):
    model_config = ConfigDict(extra="forbid")

    article: Name
    action: Literal["pin", "boost", "hide", "expire"]
    until: datetime | None = Field(None, description="When it ends, or when the article expires.")
    position: int | None = Field(None, ge=0, lt=limits.BATCH, description="A pin's. By default 0.")
    factor: float | None = Field(
        None, gt=1, le=limits.BOOST_FACTOR, description="A boost's. By default 2."
    )


class Override(BaseModel):
    article: str
    action: OverrideAction
    until: datetime | None
    position: int | None
    factor: float | None
    created: datetime
    active: bool = Field(description="Whether it changes lists now.")


class Overrides(BaseModel):
    items: list[Override]


class OverridePage(Overrides):
    next: str | None


@router.post("", response_model=Overrides, openapi_extra=batch_of(NewOverride))
def add_overrides(body: Body, install: CurrentInstall) -> Response:
    """Each replaces its article's earlier override of the same action."""
    at = now()
    given = batch(body, lambda record: override_from(record, at))
    overrides.add(install, given)
    return json_response({"items": list(map(override_record, given))})


@router.get("", response_model=OverridePage)
def list_overrides(
    install: CurrentInstall,
    article: Annotated[Name | None, Query()] = None,
    action: OverrideAction | None = None,
    limit: Annotated[int, Query(ge=1, le=limits.BATCH)] = 100,
    cursor: Annotated[str, Query(pattern=r"^[0-9]{0,18}$")] = "",
) -> Response:
    """The latest first, with those that have ended."""
    page, before = overrides.page(install, article, action, int(cursor) if cursor else None, limit)
    return json_response(
        {"items": list(map(override_record, page)), "next": before and str(before)}
    )


@router.delete("/{action}/{id:name}", status_code=HTTPStatus.NO_CONTENT)
def withdraw_override(action: OverrideAction, id: PathName, install: CurrentInstall) -> None:
    """Take an override back."""
    overrides.withdraw(install, id, action)
