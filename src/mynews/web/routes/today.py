"""Today's edition, and past ones."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Form, Response

from mynews import limits
from mynews.domain.preferences import Preferences
from mynews.service.intake import subscribe
from mynews.service.reading import (
    browse,
    editions,
    exclusions,
    following,
    impressions,
    marking,
    stories,
    waiting,
)
from mynews.service.reading.editions import Edition
from mynews.web.notices import redirect
from mynews.web.pages import is_kept
from mynews.web.reader import Number, OptionalNumber, Reader

EDITIONS_PER_PAGE = 10

router = APIRouter()


@router.get("/")
def today(reader: Reader) -> Response:
    install, user = reader.install, reader.name
    edition = editions.current(install, user, reader.now)
    if edition.items:
        return _page(reader, edition, latest=True)
    progress, articles = (
        subscribe.loading_progress(install, user),
        browse.has_articles(install, user),
    )
    if not (articles or progress.feeds or reader.preferences.welcomed):
        return redirect("/welcome")
    posts = waiting.posts(install, user, at=reader.now)
    return reader.page(
        "no_edition",
        progress=progress,
        has_articles=articles,
        has_unread=marking.has_unread(install, user, reader.now),
        posts=posts,
        marks=marking.marks(install, user, [post.id for post in posts]),
    )


@router.post("/editions")
def make(reader: Reader) -> Response:
    if editions.make(reader.install, reader.name, reader.now).items:
        return redirect("/")
    if marking.has_unread(reader.install, reader.name, reader.now):
        return reader.notify("/", "Nothing new seems worth your time. What is unread is in Latest.")
    return reader.notify("/", "There is nothing unread to make an edition from.")


@router.get("/editions")
def past(reader: Reader, older_than: OptionalNumber = 0) -> Response:
    """Each edition is loaded as its own page loads it, so that the counts agree."""
    install, user = reader.install, reader.name
    numbers = [
        e.number for e in editions.past(install, user) if not older_than or e.number < older_than
    ]
    listed = [editions.find(install, user, number) for number in numbers[:EDITIONS_PER_PAGE]]
    return reader.page(
        "editions",
        editions=[(edition, stories.read_in(install, user, edition)) for edition in listed],
        older=listed[-1].number if len(numbers) > len(listed) else 0,
    )


@router.get("/editions/{number}")
def one(reader: Reader, number: Number) -> Response:
    edition = editions.find(reader.install, reader.name, number)
    newest = editions.past(reader.install, reader.name)[0]
    return _page(reader, edition, latest=newest.number == number)


@router.post("/editions/{number}/seen")
def seen(
    reader: Reader, number: Number, id: Annotated[list[str], Form(max_length=limits.BATCH)]
) -> Response:
    """The page's script reports the stories that have been on screen."""
    impressions.log_seen(reader.install, reader.name, number, id, reader.now)
    return Response(status_code=HTTPStatus.NO_CONTENT)


def _page(reader: Reader, edition: Edition, latest: bool) -> Response:
    install, user = reader.install, reader.name
    if not is_kept(reader.request):
        impressions.log_impressions(install, user, edition, reader.now)
    leads = [item.article.id for item in edition.items]
    posts = waiting.posts(install, user, leads, reader.now) if latest else []
    return reader.page(
        "today",
        edition=exclusions.applied_to(install, user, edition, reader.now),
        latest=latest,
        thin=latest and _is_thin(edition, reader.preferences),
        read=stories.read_in(install, user, edition),
        stances=following.stances(install, user),
        posts=posts,
        marks=marking.marks(install, user, [post.id for post in posts]),
        due=editions.next_time(install, user, edition, reader.now),
        grace_minutes=editions.READING_GRACE_SECONDS // 60,
        # By number, so that a form returns to this edition even if a newer one is due.
        here=f"/editions/{edition.number}",
    )


def _is_thin(edition: Edition, chosen: Preferences) -> bool:
    """Whether it has fewer stories than were asked for when it was made."""
    return len(edition.stored.items) < chosen.size and edition.stored.made >= chosen.size_raised
