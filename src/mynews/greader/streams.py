"""Listing items, and marking them."""

from dataclasses import replace

from fastapi import APIRouter, Response

from mynews.domain.events import EventType
from mynews.domain.selections import Selection
from mynews.domain.times import moment
from mynews.errors import InputError, LimitError
from mynews.greader import names, rendering
from mynews.greader.requests import (
    METHODS,
    Client,
    Given,
    Login,
    Parameters,
    json,
    required,
    text,
    whole_number,
)
from mynews.service.reading import browse, syncing
from mynews.service.reading.preferences import LARGEST_EDITION

MOST_IDS = 200_000
MOST_CONTENTS = 1_000
"""In one page. A client that asks for more is given a continuation."""
MOST_NAMED = 10_000
"""Items named by `i` in one call."""

router = APIRouter(prefix="/reader")


@router.api_route("/api/0/stream/items/ids", methods=METHODS)
def item_ids(login: Client, given: Given) -> Response:
    numbers, more = _page(login, _selection(login, given.get("s", ""), given), given, MOST_IDS)
    return json({"itemRefs": [{"id": str(number)} for number in numbers]} | more)


@router.api_route("/api/0/stream/items/contents", methods=METHODS)
def item_contents(login: Client, given: Given) -> Response:
    return json(_envelope(login, names.READING_LIST, _named(given)))


@router.api_route("/api/0/stream/contents", methods=METHODS)
@router.api_route("/api/0/stream/contents/{stream:path}", methods=METHODS)
def stream_contents(login: Client, given: Given, stream: str = "") -> Response:
    stream = stream or given.get("s", names.READING_LIST)
    numbers, more = _page(login, _selection(login, stream, given), given, MOST_CONTENTS)
    return json(_envelope(login, stream, numbers) | more)


@router.get("/atom/{stream:path}")
def stream_as_atom(login: Client, given: Given, stream: str) -> Response:
    chosen = _selection(login, stream, given)
    # Atom has no continuation, and an edition cut short would have no end.
    least = 2 * LARGEST_EDITION if chosen.feed == syncing.EDITION_FEED else 1
    numbers, _ = _page(login, chosen, given, MOST_CONTENTS, least)
    origin = None if chosen.feed is None else rendering.origins(login).get(chosen.feed)
    title = origin.title if origin else stream.rpartition("/")[2] or "reading-list"
    return rendering.atom(login, stream, title, numbers, recording=False)


@router.api_route("/api/0/edit-tag", methods=METHODS)
def edit_tag(login: Client, given: Given) -> Response:
    required(given, "i")
    added, removed = ({names.tag(tag) for tag in given.getlist(name)} for name in "ar")
    if added.intersection(names.UNREAD):
        removed.add(names.READ)
    for tag, type in ((names.READ, EventType.READ), (names.STARRED, EventType.STAR)):
        if tag in added | removed:
            held = tag in added
            syncing.set_mark(login.install, login.user, _named(given), type, held, login.at)
    return text()


@router.api_route("/api/0/mark-all-as-read", methods=METHODS)
def mark_all_as_read(login: Client, given: Given) -> Response:
    chosen = names.selection(login, given.get("s", ""))
    until = whole_number(given, "ts") or 0
    before = moment(names.span(until)[1]) if until > 0 else login.at
    syncing.mark_all_read(login.install, login.user, chosen, before, login.at)
    return text()


def _selection(login: Login, stream: str, given: Parameters) -> Selection:
    chosen = names.selection(login, stream)
    for state in given.getlist("it"):
        if (folder := names.folder(state)) is not None:
            chosen = replace(chosen, folder=folder, subfolders=False)
        else:
            chosen = names.narrowed(chosen, state)
    excluded = {names.tag(state) for state in given.getlist("xt")}
    oldest, newest = (whole_number(given, name) or 0 for name in ("ot", "nt"))
    return replace(
        chosen,
        unread=chosen.unread or names.READ in excluded,
        read=chosen.read or not excluded.isdisjoint(names.UNREAD),
        unstarred=names.STARRED in excluded,
        arrived_after=names.span(oldest)[0] if oldest > 0 else None,
        arrived_before=names.span(newest)[1] if newest > 0 else None,
        oldest_first=given.get("r") == "o",
    )


def _page(
    login: Login, chosen: Selection, given: Parameters, most: int, least: int = 1
) -> tuple[list[int], dict[str, str]]:
    """A page's numbers, and its continuation unless it is the last."""
    if (asked := whole_number(given, "n") or 20) < 0:
        raise InputError("The parameter n cannot be negative.")
    size, after = min(max(asked, least), most), browse.place_of(given.get("c", ""))
    found = syncing.places(login.install, login.user, chosen, after, size + 1, login.at)
    more = {"continuation": browse.cursor_of(found[size - 1])} if len(found) > size else {}
    return [place.number for place in found[:size]], more


def _named(given: Parameters) -> list[int]:
    if len(ids := given.getlist("i")) > MOST_NAMED:
        raise LimitError(f"One call names at most {MOST_NAMED:,} items.")
    return [names.item_number(id) for id in ids]


def _envelope(login: Login, stream: str, numbers: list[int]) -> dict[str, object]:
    items = rendering.items(login, numbers)
    return {"id": stream, "direction": "ltr", "updated": int(login.at.timestamp()), "items": items}
