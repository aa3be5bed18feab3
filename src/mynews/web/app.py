"""The pages as an application of their own."""

from fastapi import Depends, FastAPI

from mynews.service.install import Install
from mynews.web import cookies, problems
from mynews.web.access import Access
from mynews.web.assets import router as assets
from mynews.web.guard import Guard
from mynews.web.routes import (
    account,
    article,
    browse,
    feedback,
    feeds,
    imports,
    interests,
    logins,
    settings,
    today,
    welcome,
)

__all__ = ["Access", "create_app"]

_TOPICS = (
    today, article, feedback, browse, interests, feeds, imports, settings, account, logins, welcome
)  # fmt: skip


def create_app(install: Install, access: Access) -> FastAPI:
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        dependencies=[Depends(cookies.check_form), Depends(problems.refuse_nul)],
    )
    app.state.install = install
    app.state.access = access
    app.add_middleware(Guard, hosts=install.settings.hosts)
    problems.answer_with_pages(app)
    app.include_router(assets)
    for topic in _TOPICS:
        app.include_router(topic.router)
    return app
