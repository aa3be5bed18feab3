"""The edition as an Atom feed for any reader, and the signed links in an edition's entries."""

from http import HTTPStatus
from typing import Literal

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from mynews.domain.events import EventType
from mynews.domain.times import now
from mynews.errors import AccessError, NotFoundError
from mynews.greader import names, rendering
from mynews.greader.requests import METHODS, Login, Params, login_of
from mynews.routing import CurrentInstall, base_of, is_prefetch
from mynews.service.articles import article
from mynews.service.people import signatures
from mynews.service.people.logins import TokenKind
from mynews.service.reading import marking, syncing

router = APIRouter(prefix="/reader")


def feed_login(request: Request, secret: str, kind: TokenKind) -> Login:
    try:
        return login_of(request, secret, kind)
    except AccessError:
        # After a 401, a feed reader would ask for a password.
        raise NotFoundError("There is no such feed. It may have been revoked.") from None


@router.api_route("/edition/{secret}", methods=["GET", "HEAD"])
def edition(secret: str, request: Request) -> Response:
    login = feed_login(request, secret, TokenKind.FEED)
    numbers = []
    if request.method == "GET":
        numbers = syncing.current_numbers(login.install, login.user, login.at)
    id = names.feed_id(syncing.EDITION_FEED)
    return rendering.atom(login, id, rendering.EDITION_TITLE, numbers, track_clicks=True)


@router.api_route("/link/read", methods=["GET", "HEAD"])
def read(id: str, edition: int, key: str, request: Request, install: CurrentInstall) -> Response:
    user = signatures.signer(install, key, rendering.subject("read", edition, id))
    if is_prefetch(request.headers):
        # Refuse, so that the click makes a new request. A cached redirect would hide the click.
        return Response(status_code=HTTPStatus.SERVICE_UNAVAILABLE)
    if request.method == "GET":
        marking.opened(install, user, id, now(), edition)
    page = rendering.destination(base_of(request), article(install, user, id))
    return RedirectResponse(page, HTTPStatus.SEE_OTHER)


@router.api_route("/link/{action}", methods=METHODS)
def vote(
    action: Literal["like", "dislike"],
    id: str,
    edition: int,
    key: str,
    request: Request,
    params: Params,
    install: CurrentInstall,
) -> Response:
    """A GET only asks for confirmation, so that a client which prefetches links cannot vote."""
    user = signatures.signer(install, key, rendering.subject(action, edition, id))
    if request.method == "POST" and "undo" in params:
        marking.undo(install, user, [id], now(), EventType(action))
    elif request.method == "POST":
        marking.react(install, user, id, now(), EventType(action), edition)
    label, rating = ("More like this", 1) if action == "like" else ("Less like this", -1)
    voted = marking.marks(install, user, [id])[id].rating == rating
    page = rendering.templates.get_template("vote.html")
    return HTMLResponse(page.render(label=label, voted=voted, article=article(install, user, id)))
