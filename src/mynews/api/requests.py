"""The parameters and bodies that routes take."""

from datetime import datetime, timedelta
from typing import Annotated, Self

from fastapi import Depends, Path, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from starlette.convertors import PathConvertor, register_url_convertor

from mynews import limits
from mynews.domain.queries import Query
from mynews.domain.times import now
from mynews.errors import InputError
from mynews.sources.json_values import load_json
from mynews.sources.times import parse_time


def _time(value: object) -> datetime:
    try:
        return parse_time(str(value))
    except InputError as error:
        raise ValueError(error) from None


async def _body(request: Request) -> bytes:
    return await request.body()


class _AnyName(PathConvertor):
    """Matches any id, even with slashes or line breaks, so that every user can be erased."""

    regex = r"[\s\S]+"


register_url_convertor("name", _AnyName())

Body = Annotated[bytes, Depends(_body)]
"""Read as JSON whatever its media type, since `curl -d` and urllib label it as a form."""

_NAME = Field(min_length=1, max_length=limits.NAME_CHARACTERS, pattern=r"^[^\x00]*$")
Name = Annotated[str, _NAME]
PathName = Annotated[str, _NAME, Path()]
Names = Annotated[list[Name], Field(max_length=limits.IDS)]
RankerName = Annotated[
    Name | None, Field(description="Without it, the user's variant in an experiment, or `default`.")
]
Time = Annotated[datetime, BeforeValidator(_time)]


class JsonRequest(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @classmethod
    def read(cls, body: bytes) -> Self:
        """Parse as for articles and events: null means not given, and an id may be a number."""
        given = load_json(body)
        if not isinstance(given, dict):
            raise InputError("The body must be a JSON object.")
        try:
            return cls.model_validate({k: v for k, v in given.items() if v is not None})
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None


class TimedRequest(JsonRequest):
    at: Time | None = Field(None, description="The time to rank at. By default, now.")

    @property
    def time(self) -> datetime:
        return self.at or now()


class ListRequest(TimedRequest):
    n: int = Field(20, ge=1, le=limits.BATCH)
    ranker: RankerName = None
    variety: bool = Field(True, description="With false: by relevance alone, nothing folded.")
    category: Names = Field([], description="Only these categories, and those beneath them.")
    source: Names = Field([], description="Only these sources.")
    max_age_hours: float | None = Field(None, gt=0, le=1_000_000)
    exclude: Names = Field([], description="Ids to leave out.")

    @property
    def query(self) -> Query:
        return Query(
            size=self.n,
            ranker=self.ranker or "default",
            variety=self.variety,
            repeats=True,
            categories=tuple(self.category),
            sources=tuple(self.source),
            max_age=timedelta(hours=self.max_age_hours) if self.max_age_hours else None,
            exclude=tuple(self.exclude),
        )


class VisitorRequest(ListRequest):
    reads: Names = Field(description="What the visitor has read, oldest first.")


class RankRequest(TimedRequest):
    user: Name
    articles: Names
    ranker: RankerName = None
