"""The parameters and bodies that routes take."""

from datetime import datetime, timedelta
from typing import Annotated

from fastapi import Path
from pydantic import BaseModel, BeforeValidator, Field

from mynews import limits
from mynews.domain.queries import Query
from mynews.domain.times import now
from mynews.errors import InputError
from mynews.sources.times import parse_time


def _time(value: object) -> datetime:
    try:
        return parse_time(str(value))
    except InputError as error:
        raise ValueError(error) from None


_NAME = Field(min_length=1, max_length=limits.NAME_CHARACTERS, pattern=r"^[^\x00]*$")
Name = Annotated[str, _NAME]
PathName = Annotated[str, _NAME, Path()]
Names = Annotated[list[Name], Field(max_length=limits.BATCH)]
Time = Annotated[datetime, BeforeValidator(_time)]


class Clocked(BaseModel):
    at: Time | None = Field(None, description="The time to rank at. By default, now.")

    @property
    def time(self) -> datetime:
        return self.at or now()


class ListRequest(Clocked):
    n: int = Field(20, ge=1, le=limits.BATCH)
    ranker: Name = "default"
    variety: bool = Field(True, description="With false: by relevance alone, nothing folded.")
    category: Names = Field([], description="Only these categories, and those beneath them.")
    source: Names = Field([], description="Only these sources.")
    max_age_hours: float | None = Field(None, gt=0, le=1_000_000)
    exclude: Names = Field([], description="Ids to leave out.")

    @property
    def query(self) -> Query:
        return Query(
            size=self.n,
            ranker=self.ranker,
            variety=self.variety,
            categories=tuple(self.category),
            sources=tuple(self.source),
            max_age=timedelta(hours=self.max_age_hours) if self.max_age_hours else None,
            exclude=tuple(self.exclude),
        )


class VisitorRequest(ListRequest):
    reads: Names = Field(description="What the visitor has read, oldest first.")


class RankRequest(Clocked):
    user: Name
    articles: Names
    ranker: Name = "default"
