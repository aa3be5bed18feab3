"""Ranked lists. Asking for one teaches nothing: only events do."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from mynews.api.access import is_public, needs
from mynews.api.requests import Body, ListRequest, PathName, RankRequest, VisitorRequest
from mynews.api.responses import ranking
from mynews.api.shapes import Ranking, body_of
from mynews.domain.scopes import Scope
from mynews.routing import Installed
from mynews.service import recommend

router = APIRouter(tags=["Lists"], dependencies=needs(Scope.RECOMMEND))
Asked = Annotated[ListRequest, Query()]


@router.get("/users/{user:name}/recommendations", response_model=Ranking)
def recommendations(user: PathName, asked: Asked, install: Installed, request: Request) -> Response:
    """What a user most wants and has not read. An unknown user gets a cold-start list."""
    query = replace(asked.query, public=is_public(request))
    return ranking(recommend.edition(install, user, asked.time, query))


@router.post("/rank", response_model=Ranking, openapi_extra=body_of(RankRequest))
def rank(body: Body, install: Installed, request: Request) -> Response:
    """Each given article once, best first, unfolded, with unknown ids last."""
    asked = RankRequest.read(body)
    user, ids, public = asked.user, asked.articles, is_public(request)
    return ranking(recommend.rank(install, user, ids, asked.time, asked.ranker, public=public))


@router.post("/recommendations", response_model=Ranking, openapi_extra=body_of(VisitorRequest))
def visitor_recommendations(body: Body, install: Installed) -> Response:
    """Recommendations for an anonymous visitor, from a list of reads. Nothing is stored."""
    asked = VisitorRequest.read(body)
    return ranking(recommend.after_reading(install, asked.reads, asked.time, asked.query))


@router.get("/articles/{id:name}/related", response_model=Ranking)
def related(id: PathName, asked: Asked, install: Installed) -> Response:
    """What to read after this article."""
    return ranking(recommend.related(install, id, None, asked.time, asked.query))


@router.get("/trending", response_model=Ranking)
def trending(asked: Asked, install: Installed) -> Response:
    """What is being read and covered most now."""
    return ranking(recommend.trending(install, None, asked.time, asked.query))
