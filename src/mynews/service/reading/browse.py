"""Unranked lists of articles in order of time, and unread counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mynews.domain.articles import Article
from mynews.domain.marks import Mark
from mynews.domain.selections import NO_FEED, Place, Selection, folder_path
from mynews.domain.times import Seconds, now
from mynews.errors import InputError, NotFoundError
from mynews.service.install import Install
from mynews.service.learning.backlog import Backlog, until
from mynews.store import listings, marks, subscriptions

_BAD_CURSOR = "That is not a place in this list."


@dataclass(frozen=True, slots=True)
class Page:
    articles: list[Article]
    marks: Mapping[str, Mark]
    next: str
    """The cursor of the page that follows, or "" at the end."""


@dataclass(frozen=True, slots=True)
class Counts:
    """An article that is in several feeds counts once in the total, and once in a folder."""

    total: int
    feeds: Counter[int]
    folders: Counter[str]


def page(
    install: Install, user: str, selection: Selection, cursor: str = "", size: int = 50
) -> Page:
    found = places(install, user, selection, place_of(cursor), size + 1)
    with install.database.read() as db:
        shown = [
            row.article for row in listings.by_number(db, user, [p.number for p in found[:size]])
        ]
        marked = marks.of(db, user, [article.id for article in shown])
    return Page(shown, marked, cursor_of(found[size - 1]) if len(found) > size else "")


def marked_page(
    install: Install, user: str, flag: Literal["read", "starred"], cursor: str = "", size: int = 50
) -> Page:
    """What the reader has read or starred, in the order that they did so, the latest first."""
    time, _, id = cursor.partition("_")
    try:
        after = (float(time), id) if cursor else None
    except ValueError as error:
        raise InputError(_BAD_CURSOR) from error
    listed: list[tuple[Seconds, Article]] = []
    count = size + 1
    with install.database.read() as db:
        # An API key can put a mark on any id, so some may be of no article that they can see.
        while len(listed) <= size and (rows := marks.latest(db, user, flag, after, count)):
            found = listings.by_id(db, user, [id for _, id in rows])
            listed += [(at, found[id]) for at, id in rows if id in found]
            after, count = rows[-1], 2 * count  # each query sorts all their marks
        shown = [article for _, article in listed[:size]]
        marked = marks.of(db, user, [article.id for article in shown])
    more = len(listed) > size
    return Page(shown, marked, f"{listed[size - 1][0]!r}_{shown[-1].id}" if more else "")


def places(
    install: Install, user: str, selection: Selection, after: Place | None, count: int
) -> list[Place]:
    feeds = feeds_in(install, user, selection)
    if selection.unread and not (selection.starred or selection.unstarred or selection.read):
        return _unread(_published(install, user), selection, feeds, after, count)
    with install.database.read() as db:
        return listings.places(db, user, selection, feeds, after, count, now().timestamp())


def feeds_in(install: Install, user: str, selection: Selection) -> list[int] | None:
    """The subscriptions in a selection's feed or folder, or None if it names neither."""
    if selection.feed is None and selection.folder is None:
        return None
    if selection.feed == NO_FEED:
        return [NO_FEED]
    with install.database.read() as db:
        folders = subscriptions.folders(db, user)
    feeds = [feed for feed, names in folders.items() if selection.holds(feed, names)]
    if not feeds:
        raise NotFoundError(f"There is no such {'folder' if selection.feed is None else 'feed'}.")
    return feeds


def unread_counts(install: Install, user: str) -> Counts:
    backlog = _published(install, user)
    with install.database.read() as db:
        folders = subscriptions.folders(db, user)
    feeds, numbers = backlog["feed"], backlog["number"]
    by_feed = np.bincount(feeds, minlength=max(folders, default=0) + 1)
    paths, in_folder = _membership(folders, len(by_feed))
    # An article's rows are next to each other, and few articles have more than one.
    duplicate = np.flatnonzero(numbers[1:] == numbers[:-1])
    shared = np.union1d(duplicate, duplicate + 1)
    firsts = np.flatnonzero(np.diff(numbers[shared], prepend=-1))
    repeats = np.add.reduceat(in_folder[feeds[shared]], firsts, dtype=int) - 1
    by_folder = by_feed @ in_folder - repeats.clip(0).sum(axis=0)
    return Counts(
        len(backlog) - len(duplicate),
        Counter({feed: int(by_feed[feed]) for feed in (NO_FEED, *folders)}),
        Counter(dict(zip(paths, by_folder.tolist(), strict=True))),
    )


def latest_arrivals(install: Install, user: str) -> dict[int, Seconds]:
    """When each feed's latest unread article was delivered."""
    rows = _published(install, user)
    feeds, of_row = np.unique(rows["feed"], return_inverse=True)
    latest = np.zeros(len(feeds))
    np.maximum.at(latest, of_row, rows["delivered"])
    return dict(zip(feeds.tolist(), latest.tolist(), strict=True))


def has_articles(install: Install, user: str) -> bool:
    return bool(places(install, user, Selection(), None, 1))


def cursor_of(place: Place) -> str:
    return f"{place.time!r}_{place.number}"


def place_of(cursor: str) -> Place | None:
    """
    >>> place_of(cursor_of(Place(1.5, 7))), place_of("")
    (Place(time=1.5, number=7), None)
    """
    time, _, number = cursor.partition("_")
    try:
        return Place(float(time), int(np.int64(number))) if cursor else None
    except (ValueError, OverflowError) as error:
        raise InputError(_BAD_CURSOR) from error


def _membership(
    folders: Mapping[int, Sequence[str]], feeds: int
) -> tuple[list[str], NDArray[np.bool_]]:
    """Every folder, and whether each feed lies in or beneath it, with shape (feeds, folders)."""
    members = defaultdict[str, list[int]](list)
    for feed, names in folders.items():
        for path in (path for folder in names for path in folder_path(folder)):
            members[path].append(feed)
    in_folder = np.zeros((feeds, len(members)), bool)
    for column, inside in enumerate(members.values()):
        in_folder[inside, column] = True
    return list(members), in_folder


def _published(install: Install, user: str) -> Backlog:
    return until(install.backlogs.of(user), now().timestamp())


def _unread(
    backlog: Backlog, selection: Selection, feeds: list[int] | None, after: Place | None, count: int
) -> list[Place]:
    times, numbers = backlog["time"], backlog["number"]
    wanted = np.ones(len(backlog), bool) if feeds is None else np.isin(backlog["feed"], feeds)
    if selection.arrived_before is not None:
        wanted &= backlog["arrived"] <= selection.arrived_before
    if after:
        beyond = np.greater if selection.oldest_first else np.less
        wanted &= np.where(
            times == after.time, beyond(numbers, after.number), beyond(times, after.time)
        )
    rows = np.flatnonzero(wanted)[:: 1 if selection.oldest_first else -1]
    rows = rows[np.diff(numbers[rows], prepend=-1) != 0][:count]
    return list(map(Place, times[rows].tolist(), numbers[rows].tolist()))
