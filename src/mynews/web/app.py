"""The web interface's FastAPI application."""

from fastapi import Depends, FastAPI

from mynews.service.install import Install
from mynews.web import cookies, error_pages
from mynews.web.assets import router as assets
from mynews.web.routes import (
    article,
    browse,
    feedback,
    feeds,
    imports,
    interests,
    logins,
    offline,
    settings,
    threads,
    today,
    welcome,
)
from mynews.web.security import Access, SecurityMiddleware

__all__ = ["Access", "create_app"]

_ROUTE_MODULES = (
    today, article, threads, feedback, browse, interests, feeds, imports, settings, logins,
    welcome, offline,
)  # fmt: skip


def create_app(install: Install, access: Access) -> FastAPI:
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        dependencies=[Depends(cookies.check_csrf), Depends(error_pages.refuse_nul)],
    )
    app.state.install = install
    app.state.access = access
    app.add_middleware(SecurityMiddleware, hosts=install.settings.hosts)
    error_pages.add_error_handlers(app)
    app.include_router(assets)
    for module in _ROUTE_MODULES:
        app.include_router(module.router)
    return app
