"""A reader's stars as a private Atom feed, for read-later services. Fetching it teaches nothing."""

from uuid import NAMESPACE_URL, uuid5

from fastapi import APIRouter, Request, Response

from mynews import limits
from mynews.greader import rendering
from mynews.greader.private_feed import feed_login
from mynews.service.people.logins import TokenKind
from mynews.service.reading import stars

router = APIRouter(prefix="/reader")


@router.api_route("/stars/{secret}", methods=["GET", "HEAD"])
def starred(secret: str, request: Request) -> Response:
    login = feed_login(request, secret, TokenKind.STARS)
    latest = stars.latest(login.install, login.user, limits.STARS_IN_FEED)
    document = rendering.templates.get_template("stars.xml").render(
        id=_urn(f"{login.base}/starred#{login.user}"),
        home=f"{login.base}/starred",
        updated=latest[0][0] if latest else login.at.timestamp(),
        entries=[
            (_urn(article.id), at, article, rendering.destination(login.base, article))
            for at, article in latest
        ],
    )
    return rendering.atom_response(document)


def _urn(name: str) -> str:
    return uuid5(NAMESPACE_URL, name).urn
