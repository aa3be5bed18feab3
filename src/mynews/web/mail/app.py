"""The pages that a mail's links open. The link is the authority, so they take no CSRF token.

Mail scanners follow every link. So nothing changes on a GET, unless it has the reader's login.
"""

from http import HTTPStatus
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, FastAPI, Form, Request, Response
from fastapi.responses import RedirectResponse

from mynews.domain.events import EventType
from mynews.domain.times import now
from mynews.errors import NotFoundError
from mynews.routing import CurrentInstall
from mynews.service import articles
from mynews.service.install import Install
from mynews.service.intake import full_text
from mynews.service.mail import addresses, links
from mynews.service.reading import marking
from mynews.sources.links import web_link
from mynews.web import error_pages
from mynews.web.formatting import link
from mynews.web.media import Content, playable_in
from mynews.web.notices import redirect
from mynews.web.pages import render
from mynews.web.reader import OptionalNumber, user_of
from mynews.web.security import (
    WITH_ANY_FORM_TARGET,
    Access,
    SecurityMiddleware,
    allow_playing,
    frame_origins,
)

PREFIXES = ("/mail/",)

Reaction = Literal["like", "dislike", "star"]

_READING = ["GET", "HEAD"]

router = APIRouter(prefix="/mail")


def create_app(install: Install, access: Access) -> FastAPI:
    app = FastAPI(
        openapi_url=None, redirect_slashes=False, dependencies=[Depends(error_pages.refuse_nul)]
    )
    app.state.install, app.state.access = install, access
    app.add_middleware(SecurityMiddleware, hosts=install.settings.hosts)
    error_pages.add_error_handlers(app)
    app.add_exception_handler(NotFoundError, _expired)
    app.include_router(router)
    return app


@router.api_route("/story", methods=_READING)
def story(
    request: Request,
    install: CurrentInstall,
    id: str,
    edition: OptionalNumber,
    key: str,
    ask: Reaction | None = None,
) -> Response:
    """The article. With `ask`, only its headline and the button for that reaction."""
    user = links.reader_of(install, key, edition, id)
    article = articles.article(install, user, id)
    is_visit = request.headers.get("sec-fetch-dest", "document") == "document"
    if not ask and request.method == "GET" and is_visit and user_of(request, install) == user:
        marking.opened(install, user, id, now(), edition)
        return redirect(link("/article", id=id, edition=edition))
    fetched = full_text.stored(install, user, id)
    playable = playable_in(article, fetched.html)
    page = render(
        request,
        "mail/story",
        article=article,
        # With no pictures, since a scanner's visit would be reported to their hosts.
        content=Content.of(article, images=False, fetched=fetched.html if fetched.shown else ""),
        versions=[Content.of(version, images=False) for version in article.versions],
        frames=frame_origins(playable),
        mark=marking.marks(install, user, [id])[id],
        edition=edition,
        ask=ask,
        story=link("/mail/story", id=id, edition=edition, key=key),
    )
    # Browsers apply form-action to the redirect to the publisher too.
    page.headers.update(WITH_ANY_FORM_TARGET)
    allow_playing(page, playable)
    return page


@router.post("/story")
def act(
    install: CurrentInstall,
    id: str,
    edition: OptionalNumber,
    key: str,
    verb: Annotated[Literal["read", "visit"] | Reaction, Form()],
    undo: Annotated[bool, Form()] = False,
    ask: Reaction | None = None,
) -> Response:
    user = links.reader_of(install, key, edition, id)
    if verb in ("read", "visit"):
        marking.opened(install, user, id, now(), edition)
    elif undo:
        marking.undo(install, user, [id], now(), EventType(verb))
    else:
        marking.react(install, user, id, now(), EventType(verb), edition)
    if verb == "read":
        return Response(status_code=HTTPStatus.NO_CONTENT)
    if verb == "visit" and (source := web_link(articles.article(install, user, id).url)):
        return RedirectResponse(source, HTTPStatus.SEE_OTHER)
    return redirect(link("/mail/story", id=id, edition=edition, key=key, ask=ask))


@router.api_route("/confirm/{secret}", methods=[*_READING, "POST"])
def confirm(request: Request, install: CurrentInstall, secret: str) -> Response:
    if request.method == "POST":
        addresses.confirm(install, secret, now())
    return render(request, "mail/confirm", recipient=addresses.to_confirm(install, secret, now()))


@router.api_route("/unsubscribe/{key}", methods=_READING)
def ask_to_unsubscribe(request: Request, install: CurrentInstall, key: str) -> Response:
    return render(request, "mail/unsubscribe", subscribed=addresses.is_subscribed(install, key))


@router.post("/unsubscribe/{key}")
def unsubscribe(request: Request, install: CurrentInstall, key: str) -> Response:
    """The page's button and a mail client's (RFC 8058) both come here. The RFC bars a redirect."""
    addresses.unsubscribe(install, key)
    return render(request, "mail/unsubscribe", subscribed=False)


def _expired(request: Request, _: Exception) -> Response:
    id = request.query_params.get("id", "")
    return render(request, "mail/expired", HTTPStatus.NOT_FOUND, id=id)
