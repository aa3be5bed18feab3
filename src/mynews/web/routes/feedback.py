"""Feedback on articles, such as reads, stars and votes, and undoing it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from mynews import limits
from mynews.domain.events import EventType
from mynews.service import articles
from mynews.service.reading import marking
from mynews.web.notices import Back, redirect
from mynews.web.reader import LARGEST_NUMBER, Reader

Verb = Literal[
    "open", "read", "unread", "star", "unstar", "like", "dislike", "unrate", "separate", "rejoin"
]

_NOTICES: dict[Verb, str] = {
    "read": "Marked as read.",
    "unread": "Marked as unread.",
    "star": "Starred.",
    "unstar": "Star removed.",
    "like": "You will see more like this.",
    "dislike": "You will see less like this.",
    "unrate": "Taken back.",
    "separate": "It now stands as a story of its own.",
    "rejoin": "It is back with its story.",
}
_OPPOSITES: dict[Verb, Verb] = {
    "star": "unstar",
    "unstar": "star",
    "separate": "rejoin",
    "rejoin": "separate",
}
_VOTES: dict[int, Verb] = {1: "like", 0: "unrate", -1: "dislike"}
_UNDONE_EVENTS = {
    "unread": [EventType.READ],
    "unstar": [EventType.STAR],
    "unrate": [EventType.LIKE, EventType.DISLIKE],
}

router = APIRouter()


@router.post("/feedback")
def send_feedback(
    reader: Reader,
    id: Annotated[list[str], Form(max_length=limits.BATCH)],
    verb: Annotated[Verb, Form()],
    read: Annotated[list[str], Form(default_factory=list, max_length=limits.BATCH)],
    edition: Annotated[int, Form(ge=0, le=LARGEST_NUMBER)] = 0,
    back: Back = "/",
) -> Response:
    """`read` has the reports through which a story was read, which "unread" must take back."""
    if verb == "unread" and read:
        id = read
    articles.require_visible(reader.install, reader.name, id)
    if verb == "open":
        _record(reader, id, verb, edition)
        return redirect(back)
    changed, undo_verb = _undo_for(reader, id, verb)
    _record(reader, id, verb, edition)
    if not changed:
        return reader.notify(back, _NOTICES[verb])
    return reader.notify(
        back, _NOTICES[verb], action="/feedback", id=changed, verb=undo_verb, edition=str(edition)
    )


def _undo_for(reader: Reader, ids: list[str], verb: Verb) -> tuple[list[str], Verb]:
    """The articles that the verb is about to change, and the verb that changes them back."""
    install, user = reader.install, reader.name
    marks = marking.marks(install, user, ids)
    if verb == "read":
        return [id for id in ids if not marks[id].read], "unread"
    if verb == "unread":
        return ids, "open" if all(marking.was_opened(install, user, id) for id in ids) else "read"
    return ids, _OPPOSITES.get(verb) or _VOTES[marks[ids[0]].rating]


def _record(reader: Reader, ids: list[str], verb: Verb, edition: int) -> None:
    install, user, at = reader.install, reader.name, reader.now
    if verb == "read":
        marking.mark_read(install, user, ids, at, edition)
    elif verb in _UNDONE_EVENTS:
        for type in _UNDONE_EVENTS[verb]:
            marking.undo(install, user, ids, at, type)
    else:
        for id in ids:
            match verb:
                case "open":
                    marking.opened(install, user, id, at, edition)
                case "separate":
                    marking.separate(install, user, id, at)
                case "rejoin":
                    marking.rejoin(install, user, id, at)
                case _:
                    marking.react(install, user, id, at, EventType(verb), edition)
