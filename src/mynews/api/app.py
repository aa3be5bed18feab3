"""The API's FastAPI application."""

from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Response
from fastapi.middleware.cors import CORSMiddleware
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from mynews.api import (
    articles,
    experiments,
    lists,
    metrics,
    overrides,
    responses,
    schemas,
    tokens,
    users,
    writes,
)
from mynews.api.access import require_scope
from mynews.api.parameters import check_parameters
from mynews.domain.scopes import Scope
from mynews.service.install import Install

PREFIXES = ("/api/v1/", "/healthz", "/metrics", "/openapi.json")
"""The paths that belong to this application."""

_PROBLEM: dict[str, Any] = {
    "description": "A problem document (RFC 9457)",
    "content": {responses.PROBLEM_MEDIA_TYPE: {"schema": schemas.Problem.model_json_schema()}},
}
_MALFORMED: dict[str, Any] = {
    "description": "The HTTP server's own refusal, as of an address longer than 64 KB",
    "content": {"text/plain": {}},
}


def create_app(install: Install) -> FastAPI:
    app = FastAPI(
        title="MyNews",
        version=version("mynews"),
        responses={400: _MALFORMED, "4XX": _PROBLEM, "5XX": _PROBLEM},
        docs_url=None,  # its page would load scripts from another host
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.install = install
    registry = metrics.registry_for(install)
    app.add_middleware(metrics.TimingMiddleware, registry=registry)
    if origins := install.settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization"],
            max_age=7_200,
        )
    responses.add_error_handlers(app)
    # `articles` is last, since its path matches every longer one under /articles.
    for routes in (lists, writes, users, tokens, experiments, overrides, articles):
        app.include_router(
            routes.router, prefix="/api/v1", dependencies=[Depends(check_parameters)]
        )

    @app.get("/healthz", tags=["Operations"])
    def health() -> dict[str, str]:
        """200 when the database answers and all in it has been learned from."""
        install.learner.catch_up()
        return {"status": "ready"}

    @app.get(
        "/metrics",
        tags=["Operations"],
        dependencies=require_scope(Scope.METRICS),
        response_class=Response,
    )
    def scrape() -> Response:
        """Metrics in Prometheus's text format."""
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return app
