"""Listing items, and marking them."""

from dataclasses import replace

from fastapi import APIRouter, Response

from mynews.domain.events import EventType
from mynews.domain.selections import Selection, StreamPlace
from mynews.domain.times import moment
from mynews.errors import InputError, LimitError
from mynews.greader import names, rendering
from mynews.greader.requests import (
    METHODS,
    CurrentLogin,
    Login,
    Parameters,
    Params,
    json,
    required,
    text,
    whole_number,
)
from mynews.service.reading import syncing
from mynews.service.reading.preferences import LARGEST_EDITION

MOST_IDS = 200_000
MOST_CONTENTS = 1_000
"""In one page. A client that asks for more is given a continuation."""
MOST_ITEMS_PER_CALL = 10_000
"""Ids given as `i` in one call."""

OT_ROUNDING = 0.501
"""Fluent Reader's `ot` is the delivery of the last item that it has, to the nearest second."""

router = APIRouter(prefix="/reader")


@router.api_route("/api/0/stream/items/ids", methods=METHODS)
def item_ids(login: CurrentLogin, params: Params) -> Response:
    chosen = _selection(login, params.get("s", ""), params)
    numbers, more = _page(*_places(login, chosen, params, _size(params, MOST_IDS)))
    return json({"itemRefs": [{"id": str(number)} for number in numbers]} | more)


@router.api_route("/api/0/stream/items/contents", methods=METHODS)
def item_contents(login: CurrentLogin, params: Params) -> Response:
    return json(_envelope(login, names.READING_LIST, _item_numbers(params)))


@router.api_route("/api/0/stream/contents", methods=METHODS)
@router.api_route("/api/0/stream/contents/{stream:path}", methods=METHODS)
def stream_contents(login: CurrentLogin, params: Params, stream: str = "") -> Response:
    stream = stream or params.get("s", names.READING_LIST)
    chosen = _selection(login, stream, params)
    if (since := chosen.arrived_after) and not chosen.oldest_first:
        chosen = replace(chosen, arrived_after=since - OT_ROUNDING)
    page, following = _places(login, chosen, params, _size(params, MOST_CONTENTS))
    # Fluent Reader ends a page at the last item that it has, but takes any further page as new.
    if since and following and abs(following.delivered - since) <= OT_ROUNDING:
        page, following = _places(login, chosen, params, MOST_ITEMS_PER_CALL)
    numbers, more = _page(page, following)
    return json(_envelope(login, stream, numbers) | more)


@router.get("/atom/{stream:path}")
def stream_as_atom(login: CurrentLogin, params: Params, stream: str) -> Response:
    chosen = _selection(login, stream, params)
    # Atom has no continuation, so the whole edition must fit in one response.
    least = 2 * LARGEST_EDITION if chosen.feed == syncing.EDITION_FEED else 1
    numbers, _ = _page(*_places(login, chosen, params, max(_size(params, MOST_CONTENTS), least)))
    origin = None if chosen.feed is None else rendering.origins(login).get(chosen.feed)
    title = origin.title if origin else stream.rpartition("/")[2] or "reading-list"
    return rendering.atom(login, stream, title, numbers, track_clicks=False)


@router.api_route("/api/0/edit-tag", methods=METHODS)
def edit_tag(login: CurrentLogin, params: Params) -> Response:
    required(params, "i")
    added, removed = ({names.tag(tag) for tag in params.getlist(name)} for name in "ar")
    if added.intersection(names.UNREAD):
        removed.add(names.READ)
    for tag, type in ((names.READ, EventType.READ), (names.STARRED, EventType.STAR)):
        if tag in added | removed:
            held = tag in added
            syncing.set_mark(login.install, login.user, _item_numbers(params), type, held, login.at)
    return text()


@router.api_route("/api/0/mark-all-as-read", methods=METHODS)
def mark_all_as_read(login: CurrentLogin, params: Params) -> Response:
    chosen = names.selection(login, params.get("s", ""))
    until = whole_number(params, "ts") or 0
    before = moment(names.span(until)[1]) if until > 0 else login.at
    syncing.mark_all_read(login.install, login.user, chosen, before, login.at)
    return text()


def _selection(login: Login, stream: str, params: Parameters) -> Selection:
    chosen = names.selection(login, stream)
    for state in params.getlist("it"):
        if (folder := names.folder(state)) is not None:
            chosen = replace(chosen, folder=folder, subfolders=False)
        else:
            chosen = names.narrowed(chosen, state)
    excluded = {names.tag(state) for state in params.getlist("xt")}
    oldest, newest = (whole_number(params, name) or 0 for name in ("ot", "nt"))
    return replace(
        chosen,
        unread=chosen.unread or names.READ in excluded,
        read=chosen.read or not excluded.isdisjoint(names.UNREAD),
        unstarred=names.STARRED in excluded,
        arrived_after=names.span(oldest)[0] if oldest > 0 else None,
        arrived_before=names.span(newest)[1] if newest > 0 else None,
        oldest_first=params.get("r") == "o",
    )


def _size(params: Parameters, most: int) -> int:
    if (asked := whole_number(params, "n") or 20) < 0:
        raise InputError("The parameter n cannot be negative.")
    return min(asked, most)


def _places(
    login: Login, chosen: Selection, params: Parameters, size: int
) -> tuple[list[StreamPlace], StreamPlace | None]:
    """A page, and the place that follows it."""
    after = names.place_of(params["c"]) if "c" in params else None
    found = syncing.places(login.install, login.user, chosen, after, size + 1, login.at)
    return found[:size], found[size] if len(found) > size else None


def _page(
    places: list[StreamPlace], following: StreamPlace | None
) -> tuple[list[int], dict[str, str]]:
    """A page's numbers, and its continuation unless it is the last."""
    more = {"continuation": names.continuation(places[-1])} if following else {}
    return [place.number for place in places], more


def _item_numbers(params: Parameters) -> list[int]:
    if len(ids := params.getlist("i")) > MOST_ITEMS_PER_CALL:
        raise LimitError(f"One call names at most {MOST_ITEMS_PER_CALL:,} items.")
    return [names.item_number(id) for id in ids]


def _envelope(login: Login, stream: str, numbers: list[int]) -> dict[str, object]:
    items = rendering.items(login, numbers)
    return {"id": stream, "direction": "ltr", "updated": int(login.at.timestamp()), "items": items}
