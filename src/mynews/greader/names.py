"""How the protocol names items, streams and times, in each of the forms that clients send."""

import re
from dataclasses import replace

from mynews.domain.selections import Selection, StreamPlace
from mynews.errors import InputError, NotFoundError
from mynews.greader.requests import Login
from mynews.service.intake import subscribe

ITEM = "tag:google.com,2005:reader/item/"
STATE = "user/-/state/com.google/"
LABEL = "user/-/label/"
READING_LIST = f"{STATE}reading-list"
READ = f"{STATE}read"
STARRED = f"{STATE}starred"
UNREAD = (f"{STATE}unread", f"{STATE}kept-unread")

_LAST_SECOND = 10**11


def item_id(number: int) -> str:
    return f"{ITEM}{number:016x}"


def item_number(id: str) -> int:
    """Numbers stay under 10^15, so sixteen digits are always hexadecimal.

    >>> [item_number(id) for id in ("26", "000000000000001a", ITEM + "1a", item_id(26))]
    [26, 26, 26, 26]
    """
    if found := re.fullmatch(rf"(?:{ITEM}|(?=.{{16}}$))([0-9a-fA-F]{{1,16}})", id):
        return min(int(found[1], 16), 10**15)
    if re.fullmatch("[0-9]{1,19}", id):
        return min(int(id), 10**15)
    raise InputError("An item's id must be decimal, or sixteen hexadecimal digits.")


def continuation(place: StreamPlace) -> str:
    return "_".join(map(repr, place))


def place_of(continuation: str) -> StreamPlace:
    """
    >>> place_of(continuation(StreamPlace(2.5, -1.0, 7)))
    StreamPlace(delivered=2.5, time=-1.0, number=7)
    """
    time = r"(-?[0-9]{1,12}\.[0-9]{1,20})"
    if not (found := re.fullmatch(f"{time}_{time}_([0-9]{{1,15}})", continuation)):
        raise InputError("That is not a place in this stream.")
    return StreamPlace(float(found[1]), float(found[2]), int(found[3]))


def tag(name: str) -> str:
    """Normalise a tag: any user id in it means the logged-in user.

    >>> tag("user/1005/state/com.google/read") == READ
    True
    """
    return re.sub("^user/[^/]*/", "user/-/", name)


def folder(name: str) -> str | None:
    """The folder that a tag names, if it is a label."""
    return tag(name).removeprefix(LABEL) if tag(name).startswith(LABEL) else None


def feed_id(number: int) -> str:
    return f"feed/{number}"


def feed_number(login: Login, stream: str) -> int:
    name = stream.removeprefix("feed/")
    if re.fullmatch("[0-9]{1,18}", name):
        return int(name)
    return subscribe.subscription_at(login.install, login.user, name).number


def selection(login: Login, stream: str) -> Selection:
    if stream.startswith("feed/"):
        return Selection(feed=feed_number(login, stream))
    if (name := folder(stream)) is not None:
        return Selection(folder=name, subfolders=False)  # clients show folders side by side
    if stream and not tag(stream).startswith("user/-/state/"):
        raise NotFoundError("There is no such stream.")
    return narrowed(Selection(), stream or READING_LIST)


def narrowed(chosen: Selection, state: str) -> Selection:
    """Narrow a selection to a state. An unsupported one, such as `broadcast`, matches nothing."""
    if tag(state) == READING_LIST:
        return chosen
    if tag(state) == STARRED:
        return replace(chosen, starred=True)
    return replace(
        chosen,
        read=chosen.read or tag(state) not in UNREAD,
        unread=chosen.unread or tag(state) != READ,
    )


def span(time: int) -> tuple[float, float]:
    """The first and last instant of a time in seconds, milliseconds or microseconds.

    >>> span(1_700_000_000), span(1_700_000_000_000_000)
    ((1700000000.0, 1700000001.0), (1700000000.0, 1700000000.000001))
    """
    unit = 1 if time < _LAST_SECOND else 10**3 if time < _LAST_SECOND * 10**3 else 10**6
    return min(time / unit, _LAST_SECOND), min((time + 1) / unit, _LAST_SECOND)
