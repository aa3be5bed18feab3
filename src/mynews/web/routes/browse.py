"""Articles without ranking: newest first, starred, already read, and found by a search."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response
from pydantic import AwareDatetime

from mynews.domain.selections import Selection
from mynews.service.intake import folders, subscribe
from mynews.service.reading import browse, marking, search
from mynews.web.formatting import count
from mynews.web.notices import Back
from mynews.web.reader import LARGEST_NUMBER, OptionalNumber, Reader

RESULTS_PER_PAGE = 50

router = APIRouter()


@router.get("/latest")
def latest(
    reader: Reader, feed: OptionalNumber = 0, folder: str = "", all: bool = False, after: str = ""
) -> Response:
    chosen = subscribe.subscription(reader.install, reader.name, feed) if feed else None
    title = chosen.title if chosen else folder or "Latest"
    selection = Selection(feed=feed or None, folder=folder or None, unread=not all)
    page = browse.page(reader.install, reader.name, selection, after)
    return _list(reader, title, selection, after, page)


@router.get("/starred")
def starred(reader: Reader, after: str = "") -> Response:
    page = browse.marked_page(reader.install, reader.name, "starred", after)
    return _list(reader, "Starred", Selection(starred=True), after, page)


@router.get("/history")
def history(reader: Reader, after: str = "") -> Response:
    page = browse.marked_page(reader.install, reader.name, "read", after)
    return _list(reader, "Already read", Selection(read=True), after, page)


@router.post("/latest/read")
def mark_all_read(
    reader: Reader,
    before: Annotated[AwareDatetime, Form()],
    feed: Annotated[int, Form(ge=0, le=LARGEST_NUMBER)] = 0,
    folder: Annotated[str, Form()] = "",
    back: Back = "/latest",
) -> Response:
    """`before` is when the list was rendered, so articles that arrived since stay unread."""
    if feed:
        subscribe.subscription(reader.install, reader.name, feed)
    selection = Selection(feed=feed or None, folder=folder or None, unread=True)
    ids = marking.mark_all_read(reader.install, reader.name, selection, before, reader.now)
    text = f"{count(len(ids), 'article')} marked as read."
    if not ids:
        return reader.notify(back, text)
    return reader.notify(back, text, action="/feedback", id=list(ids), verb="unread")


@router.get("/search")
def find(
    reader: Reader,
    q: str = "",
    by: Literal["words", "meaning"] = "words",
    start: Annotated[int, Query(ge=0, le=10**7)] = 0,
) -> Response:
    method, end = search.by_words if by == "words" else search.by_meaning, start + RESULTS_PER_PAGE
    results = (
        method(reader.install, reader.name, q, RESULTS_PER_PAGE + 1, start) if q.strip() else []
    )
    found = results[:RESULTS_PER_PAGE]
    return reader.page(
        "search",
        q=q.strip(),
        by=by,
        found=found,
        marks=marking.marks(reader.install, reader.name, [article.id for article in found]),
        start=start,
        next_start=end if len(results) > RESULTS_PER_PAGE else 0,
    )


def _list(
    reader: Reader, title: str, selection: Selection, after: str, page: browse.Page
) -> Response:
    install, user = reader.install, reader.name
    return reader.page(
        "browse",
        title=title,
        selection=selection,
        after=after,
        page=page,
        counts=browse.unread_counts(install, user),
        folders=folders.tree(subscribe.listing(install, user)),
    )
