"""Schemas for the OpenAPI document. Responses are validated against them only in tests."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from mynews import limits
from mynews.api.requests import Name
from mynews.domain.events import EventType
from mynews.domain.interests import Stance
from mynews.domain.marks import BOUNCE_SECONDS


class Media(BaseModel):
    url: str
    type: str = Field("", description="Such as audio/mpeg. An embedded player is text/html.")
    description: str = ""


class Article(BaseModel):
    id: Name
    title: str
    summary: str = ""
    body: str = ""
    url: str = ""
    source: str = ""
    category: str = Field("", description="A path such as sport/tennis. Filled if not given.")
    published: datetime | None = None
    image: str = ""
    author: str = ""
    comments: str = Field("", description="The address of the page where it is discussed.")
    media: list[Media] = []
    extra: dict[str, Any] | None = Field(None, description="Returned untouched.")


class ArticlePatch(BaseModel):
    """A field that is absent or null is kept, and an empty one is cleared."""

    id: Name
    title: str | None = Field(None, description="Required unless the id is known.")
    summary: str | None = None
    body: str | None = None
    url: str | None = None
    source: str | None = None
    category: str | None = Field(None, description="Such as sport/tennis. Filled if not given.")
    published: datetime | Literal[""] | None = None
    image: str | None = None
    author: str | None = None
    comments: str | None = None
    media: list[Media] | Literal[""] | None = Field(None, description="Replaced as a whole.")
    extra: dict[str, Any] | Literal[""] | None = Field(None, description="Replaced as a whole.")


class StoredArticle(Article):
    story: str = Field(description="Shared by the reports of one event.")
    thread: str = Field(description="Shared by the stories of one running event.")


class Sentence(BaseModel):
    text: str = Field(description="Quoted exactly.")
    article: str = Field(description="The id of the item, or of one in `also`, that it is from.")
    new: bool = Field(description="It adds to what the user has read of this thread.")


class Item(StoredArticle):
    score: float
    reason: str
    update: bool = Field(description="It adds to what the user has read of its thread.")
    section: str = Field(description="Its heading in an edition, or empty.")
    brief: list[Sentence] = Field(description="Up to three sentences. An update's are all new.")
    also: list[StoredArticle] = Field(description="The other coverage, folded beneath it.")


class Ranking(BaseModel):
    request_id: str = Field(description="Send it back with the impressions and reads of this list.")
    items: list[Item]
    experiment: str | None = Field(description="The experiment that chose the ranker, if any.")
    variant: str | None = Field(description="The user's variant in it.")
    next: str | None = Field(description="The `cursor` of the next page, or null at the end.")


class Event(BaseModel):
    user: Name | None = Field(None, description="Required, unless a browser token names them.")
    article: Name
    type: EventType = EventType.READ
    at: datetime | None = None
    request_id: str | None = None
    position: int | None = Field(None, ge=0)
    id: str | None = Field(None, description="A retry with the same id counts once.")
    placement: str | None = Field(
        None, max_length=limits.PLACEMENT_CHARACTERS, description="Where on the site the list was."
    )
    dwell: float | None = Field(
        None,
        ge=0,
        le=limits.DWELL_SECONDS,
        description=f"Seconds spent on the article. Under {BOUNCE_SECONDS:g} is a bounce.",
    )


class LoggedEvent(Event):
    user: Name
    weight: float = Field(
        description="For `shown`, 1 if the user saw it and 0 if it was only sent to them. "
        "For `read`, 1 if they opened it, and less if they only marked it."
    )


class EventPage(BaseModel):
    items: list[LoggedEvent]
    next: str | None


class Interest(BaseModel):
    id: str
    name: str
    energy: float
    stance: Stance
    articles: list[str]
    children: list["Interest"]


class ArticleReceipt(BaseModel):
    added: int
    updated: int
    skipped: list[str] = Field([], description="Ids that were taken down, and so are not stored.")


class EventReceipt(BaseModel):
    accepted: int
    duplicates: int
    ignored: int = Field(0, description="From a browser: unknown articles, and excess repeats.")


class MergeReceipt(BaseModel):
    events: int = Field(description="How many were moved. 0 if the visitor is not known.")


class Problem(BaseModel):
    type: str
    title: str
    status: int
    detail: str


def batch_of(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI request body of a route that parses an array of records itself."""
    record = model.model_json_schema(ref_template="#/components/schemas/{model}")
    record.pop("$defs", None)
    return json_body({"type": "array", "items": record, "maxItems": limits.BATCH})


def body_of(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI request body of a route that parses one object itself."""
    return json_body(model.model_json_schema())


def parameters_of(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI query parameters of a route that reads them itself. None is required."""
    parameters = []
    for name, schema in model.model_json_schema()["properties"].items():
        given = {key: value for key, value in schema.items() if value is not None}
        described = {"description": given["description"]} if "description" in given else {}
        parameters.append(
            {"name": name, "in": "query", "required": False, "schema": given, **described}
        )
    return {"parameters": parameters}


def json_body(schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}
