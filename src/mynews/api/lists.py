"""Ranked lists. Requesting one does not train the model: only events do."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response

from mynews.api.access import is_public, require_scope
from mynews.api.browsers import ListRoute, own_data
from mynews.api.requests import (
    Body,
    Conditions,
    ListRequest,
    PathName,
    RankRequest,
    RelatedRequest,
    VisitorRequest,
    from_address,
)
from mynews.api.responses import ranking_response
from mynews.api.schemas import Ranking, body_of, parameters_of
from mynews.domain.scopes import Scope
from mynews.routing import CurrentInstall
from mynews.service import recommend
from mynews.service.experiments.assignment import assign
from mynews.service.install import Install

router = APIRouter(
    tags=["Lists"],
    dependencies=require_scope(Scope.RECOMMEND, or_token=own_data),
    route_class=ListRoute,
)
_CONDITIONS = parameters_of(Conditions)


@router.get(
    "/users/{user:name}/recommendations",
    response_model=Ranking,
    openapi_extra=parameters_of(ListRequest),
)
def recommendations(user: PathName, install: CurrentInstall, request: Request) -> Response:
    """What a user most wants and has not read. An unknown user gets a cold-start list."""
    return _recommendations(user, from_address(ListRequest, request), install, request)


@router.post(
    "/users/{user:name}/recommendations",
    response_model=Ranking,
    openapi_extra=_CONDITIONS | body_of(ListRequest),
)
def posted_recommendations(
    user: PathName, body: Body, install: CurrentInstall, request: Request
) -> Response:
    """The same with the parameters in a body, for more ids to exclude than an address can hold."""
    params = ListRequest.read(body, from_address(Conditions, request))
    return _recommendations(user, params, install, request)


def _recommendations(
    user: str, params: ListRequest, install: Install, request: Request
) -> Response:
    assignment = assign(install, user, params.ranker)
    query = replace(params.query, ranker=assignment.ranker, public=is_public(request))
    return ranking_response(recommend.edition(install, user, params.time, query), query, assignment)


@router.post("/rank", response_model=Ranking, openapi_extra=_CONDITIONS | body_of(RankRequest))
def rank(body: Body, install: CurrentInstall, request: Request) -> Response:
    """Each given article once, best first, unfolded, with unknown ids last."""
    params = RankRequest.read(body, from_address(Conditions, request))
    assignment = assign(install, params.user, params.ranker)
    query = replace(params.query, ranker=assignment.ranker, public=is_public(request))
    items = recommend.rank(install, params.user, params.articles, params.time, query)
    return ranking_response(items, assignment=assignment)


@router.post(
    "/recommendations", response_model=Ranking, openapi_extra=_CONDITIONS | body_of(VisitorRequest)
)
def visitor_recommendations(body: Body, install: CurrentInstall, request: Request) -> Response:
    """Recommendations for an anonymous visitor, from a list of reads. Nothing is stored."""
    params = VisitorRequest.read(body, from_address(Conditions, request))
    query = params.query
    return ranking_response(
        recommend.after_reading(install, params.reads, params.time, query), query
    )


@router.get(
    "/articles/{id:name}/related",
    response_model=Ranking,
    openapi_extra=parameters_of(RelatedRequest),
)
def related(id: PathName, install: CurrentInstall, request: Request) -> Response:
    """What to read after this article, by what others read next and by its text."""
    params = from_address(RelatedRequest, request)
    query = params.query
    items = recommend.read_next(install, id, params.user, params.time, query)
    return ranking_response(items, query)


@router.get("/trending", response_model=Ranking, openapi_extra=parameters_of(ListRequest))
def trending(install: CurrentInstall, request: Request) -> Response:
    """What is being read and covered most now."""
    params = from_address(ListRequest, request)
    query = params.query
    return ranking_response(recommend.trending(install, None, params.time, query), query)
