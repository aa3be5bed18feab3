"""The parameters and bodies that routes take."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Self, TypeVar, get_origin

from fastapi import Depends, Path, Request
from fastapi.exceptions import RequestValidationError
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)
from starlette.convertors import PathConvertor, register_url_convertor

from mynews import limits
from mynews.domain.conditions import parse_conditions
from mynews.domain.queries import Query
from mynews.domain.times import now
from mynews.errors import InputError
from mynews.service.paging import earlier_pages
from mynews.sources.json_values import load_json
from mynews.sources.names import refuse_unknown
from mynews.sources.times import parse_time

Model = TypeVar("Model", bound=BaseModel)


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


def from_address(model: type[Model], request: Request) -> Model:
    """The query parameters, read here since FastAPI inspects every field on every request."""
    query = request.query_params
    given = {
        name: query.getlist(name) if _is_list(model, name) else query[name]
        for name in query
        if name in model.model_fields
    }
    return _validated(model, given, "query")


def _is_list(model: type[BaseModel], name: str) -> bool:
    return get_origin(model.model_fields[name].annotation) is list


def _validated(model: type[Model], given: Mapping[str, object], *place: str) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        errors = [each | {"loc": (*place, *each["loc"])} for each in error.errors()]
        raise RequestValidationError(errors) from None


class JsonRequest(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @classmethod
    def read(cls, body: bytes, address: BaseModel | None = None) -> Self:
        """Parse as for articles and events: null means not given, and an id may be a number.

        `address` has the fields that were given as query parameters instead.
        """
        given = load_json(body)
        if not isinstance(given, dict):
            raise InputError("The body must be a JSON object.")
        refuse_unknown(given, cls.model_fields, "field of this request")
        given = {name: value for name, value in given.items() if value is not None}
        for name, value in address.model_dump(exclude_defaults=True).items() if address else ():
            if given.setdefault(name, value) is not value:
                raise InputError(f"{name!r} is given both in the address and in the body.")
        return _validated(cls, given)


class TimedRequest(JsonRequest):
    at: Time | None = Field(None, description="The time to rank at. By default, now.")

    @property
    def time(self) -> datetime:
        return self.at or now()


def _conditions(value: object, as_list: ValidatorFunctionWrapHandler) -> object:
    """A body may also give one condition alone, or an object of keys and their values."""
    return parse_conditions(value) if isinstance(value, str | dict) else as_list(value)


ConditionList = Annotated[list[str], WrapValidator(_conditions)]


class Conditions(BaseModel):
    where: ConditionList = Field([], description="KEY:VALUE. Only articles whose `extra` has it.")
    where_not: ConditionList = Field([], description="KEY:VALUE. No article whose `extra` has it.")


class RankingRequest(TimedRequest, Conditions):
    """What every list takes."""

    ranker: RankerName = None
    promotions: bool = Field(True, description="With false, editors' pins and boosts do not apply.")

    @property
    def query(self) -> Query:
        return Query(
            ranker=self.ranker or "default",
            where=parse_conditions(self.where),
            where_not=parse_conditions(self.where_not),
            promotions=self.promotions,
        )


class ListRequest(RankingRequest):
    n: int = Field(20, ge=1, le=limits.BATCH)
    cursor: str = Field("", description="The `next` of the previous page.")
    variety: bool = Field(True, description="With false: by relevance alone, nothing folded.")
    category: Names = Field([], description="Only these categories, and those beneath them.")
    source: Names = Field([], description="Only these sources.")
    max_age_hours: float | None = Field(None, gt=0, le=1_000_000)
    exclude: Names = Field([], description="Ids to leave out, with their stories.")

    @property
    def query(self) -> Query:
        return replace(
            super().query,
            size=self.n,
            earlier=earlier_pages(self.cursor),
            variety=self.variety,
            repeats=True,
            categories=tuple(self.category),
            sources=tuple(self.source),
            max_age=timedelta(hours=self.max_age_hours) if self.max_age_hours else None,
            exclude=tuple(self.exclude),
        )


class RelatedRequest(ListRequest):
    user: Name | None = Field(None, description="Leaves out what this user has read.")


class VisitorRequest(ListRequest):
    reads: Names = Field(description="What the visitor has read, oldest first.")


class RankRequest(RankingRequest):
    user: Name
    articles: Names
