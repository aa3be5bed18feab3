"""Results belong to the publisher, so a key opens these pages, and a reader's login does not."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Form, Request, Response

from mynews.domain.times import now
from mynews.errors import AccessError
from mynews.routing import CurrentInstall, status_of
from mynews.service.experiments import lifecycle, results, summary, viewers
from mynews.service.experiments.analysis import DEFAULT_CONFIG
from mynews.service.install import Install
from mynews.web import cookies, error_pages
from mynews.web.experiments import bars
from mynews.web.notices import Back, redirect
from mynews.web.pages import render
from mynews.web.security import Access, SecurityMiddleware

PREFIXES = ("/experiments",)

_COOKIE = "mynews-results"

router = APIRouter(prefix="/experiments")


def create_app(install: Install, access: Access) -> FastAPI:
    app = FastAPI(
        openapi_url=None, redirect_slashes=False, dependencies=[Depends(cookies.check_csrf)]
    )
    app.state.install, app.state.access = install, access
    app.add_middleware(SecurityMiddleware, hosts=install.settings.hosts)
    error_pages.add_error_handlers(app)
    app.include_router(router)
    return app


@router.get("")
def listing(request: Request, install: CurrentInstall) -> Response:
    if not _may_see(request, install):
        return render(request, "experiments/key", HTTPStatus.UNAUTHORIZED)
    return render(request, "experiments/list", experiments=lifecycle.listing(install))


@router.get("/{name}")
def experiment(request: Request, install: CurrentInstall, name: str) -> Response:
    if not _may_see(request, install):
        return render(request, "experiments/key", HTTPStatus.UNAUTHORIZED)
    found, outcome = results.of(install, name)
    return render(
        request,
        "experiments/results",
        experiment=found,
        results=outcome,
        config=DEFAULT_CONFIG,
        summary=summary,
        bars=bars.of_lifts,
    )


@router.post("")
def enter(
    request: Request,
    install: CurrentInstall,
    key: Annotated[str, Form()] = "",
    back: Back = "/experiments",
) -> Response:
    try:
        given = viewers.issue_pass(install, key.strip(), now())
    except AccessError as error:
        return render(request, "experiments/key", status_of(error), problem=error, here=back)
    response = redirect(back)
    cookies.put(request, response, _COOKIE, given, viewers.PASS_LIFETIME)
    return response


@router.post("/-/leave")  # no experiment's name begins with a dash
def leave(request: Request) -> Response:
    response = redirect("/experiments")
    cookies.put(request, response, _COOKIE, "")
    return response


def _may_see(request: Request, install: Install) -> bool:
    return viewers.is_valid(install, cookies.get(request, _COOKIE), now())
