"""What a reader says of articles. Each kind has its opposite, which is its undo."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from mynews import limits
from mynews.domain.events import EventType
from mynews.service import articles, reading
from mynews.web.notices import Back, go
from mynews.web.reader import LARGEST_NUMBER, Reader

Verb = Literal[
    "open", "read", "unread", "star", "unstar", "like", "dislike", "unrate", "separate", "rejoin"
]

_ANSWERS: dict[Verb, tuple[str, Verb | None]] = {
    "read": ("Marked as read.", "unread"),
    "unread": ("Marked as unread.", "read"),
    "star": ("Starred.", "unstar"),
    "unstar": ("Star removed.", "star"),
    "like": ("You will see more like this.", "unrate"),
    "dislike": ("You will see less like this.", "unrate"),
    "unrate": ("Taken back.", None),
    "separate": ("It now stands as a story of its own.", "rejoin"),
    "rejoin": ("It is back with its story.", "separate"),
}
_TAKEN_BACK = {
    "unread": [EventType.READ],
    "unstar": [EventType.STAR],
    "unrate": [EventType.LIKE, EventType.DISLIKE],
}

router = APIRouter()


@router.post("/feedback")
def give(
    reader: Reader,
    id: Annotated[list[str], Form(max_length=limits.BATCH)],
    verb: Annotated[Verb, Form()],
    edition: Annotated[int, Form(ge=0, le=LARGEST_NUMBER)] = 0,
    back: Back = "/",
) -> Response:
    articles.require_visible(reader.install, reader.name, id)
    _record(reader, id, verb, edition)
    if verb == "open":
        return go(back)
    text, opposite = _ANSWERS[verb]
    if opposite is None:
        return reader.done(back, text)
    return reader.done(back, text, action="/feedback", id=id, verb=opposite, edition=str(edition))


def _record(reader: Reader, ids: list[str], verb: Verb, edition: int) -> None:
    install, user, at = reader.install, reader.name, reader.now
    if verb == "read":
        reading.mark_read(install, user, ids, at)
    elif verb in _TAKEN_BACK:
        for type in _TAKEN_BACK[verb]:
            reading.undo(install, user, ids, at, type)
    else:
        for id in ids:
            match verb:
                case "open":
                    reading.opened(install, user, id, at, edition)
                case "separate":
                    reading.separate(install, user, id, at)
                case "rejoin":
                    reading.rejoin(install, user, id, at)
                case _:
                    reading.react(install, user, id, at, EventType(verb), edition)
