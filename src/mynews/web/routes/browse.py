"""Articles without ranking: newest first, starred, already read, and found by a search."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import AwareDatetime

from mynews.domain.selections import Selection, folder_path
from mynews.service.intake import subscribe
from mynews.service.reading import browse, marking, search
from mynews.store.subscriptions import Subscription
from mynews.web.notices import Back
from mynews.web.reader import LARGEST_NUMBER, OptionalNumber, Reader
from mynews.web.wording import count

router = APIRouter()


@router.get("/latest")
def latest(
    reader: Reader, feed: OptionalNumber = 0, folder: str = "", all: bool = False, after: str = ""
) -> Response:
    chosen = subscribe.subscription(reader.install, reader.name, feed) if feed else None
    title = chosen.title if chosen else folder or "Latest"
    selection = Selection(feed=feed or None, folder=folder or None, unread=not all)
    return _list(reader, title, selection, after)


@router.get("/starred")
def starred(reader: Reader, after: str = "") -> Response:
    return _list(reader, "Starred", Selection(starred=True), after)


@router.get("/history")
def history(reader: Reader, after: str = "") -> Response:
    return _list(reader, "Already read", Selection(read=True), after)


@router.post("/latest/read")
def mark_all_read(
    reader: Reader,
    before: Annotated[AwareDatetime, Form()],
    feed: Annotated[int, Form(ge=0, le=LARGEST_NUMBER)] = 0,
    folder: Annotated[str, Form()] = "",
    back: Back = "/latest",
) -> Response:
    """`before` is when the list was drawn, which spares whatever has arrived since."""
    if feed:
        subscribe.subscription(reader.install, reader.name, feed)
    selection = Selection(feed=feed or None, folder=folder or None, unread=True)
    ids = marking.mark_all_read(reader.install, reader.name, selection, before, reader.now)
    text = f"{count(len(ids), 'article')} marked as read."
    if not ids:
        return reader.done(back, text)
    return reader.done(back, text, action="/feedback", id=list(ids), verb="unread")


@router.get("/search")
def find(reader: Reader, q: str = "", by: Literal["words", "meaning"] = "words") -> Response:
    method = search.by_words if by == "words" else search.by_meaning
    found = method(reader.install, reader.name, q) if q.strip() else []
    marks = marking.marks(reader.install, reader.name, [article.id for article in found])
    return reader.page("search", q=q.strip(), by=by, found=found, marks=marks)


def _list(reader: Reader, title: str, selection: Selection, after: str) -> Response:
    install, user = reader.install, reader.name
    return reader.page(
        "browse",
        title=title,
        selection=selection,
        after=after,
        page=browse.page(install, user, selection, after),
        counts=browse.unread_counts(install, user),
        folders=_by_folder(subscribe.listing(install, user)),
    )


def _by_folder(subscriptions: list[Subscription]) -> dict[str, list[Subscription]]:
    """Each folder follows its parent, which is listed even if it holds only folders."""
    folders: dict[str, list[Subscription]] = {}
    for subscription in sorted(subscriptions, key=lambda s: s.folder.casefold().split("/")):
        for folder in (*folder_path(subscription.folder), subscription.folder):
            folders.setdefault(folder, [])
        folders[subscription.folder].append(subscription)
    return folders
