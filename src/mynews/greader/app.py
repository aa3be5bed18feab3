"""The Google Reader API as an application of its own."""

from fastapi import FastAPI

from mynews.service.install import Install

PREFIXES = ("/accounts/ClientLogin", "/reader/", "/api/greader.php")
"""The paths that belong to this application."""


def create_app(install: Install) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.install = install
    return app
