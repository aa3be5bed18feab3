"""What a reader does with an article, and taking it back. Doing a thing twice changes nothing."""

import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.marks import MARK_CHANGES, Mark
from mynews.domain.selections import Selection
from mynews.errors import InputError
from mynews.service import feedback
from mynews.service.articles import require_visible
from mynews.service.install import Install
from mynews.service.learning.backlog import until
from mynews.service.reading import browse, impressions
from mynews.store import articles, editions, listings
from mynews.store import marks as stored_marks

MARKED_AT_ONCE = 2_000
"""Few enough that other writers hardly wait."""

_UNDOING = {
    EventType.READ: ActionType.UNREAD,
    EventType.STAR: ActionType.UNSTAR,
    EventType.LIKE: ActionType.UNRATE,
    EventType.DISLIKE: ActionType.UNRATE,
}


def opened(install: Install, user: str, id: str, at: datetime, edition: int = 0) -> None:
    react(install, user, id, at, EventType.READ, edition)


def react(
    install: Install, user: str, id: str, at: datetime, type: EventType, edition: int = 0
) -> None:
    """Read, star or vote. It is joined to the edition given, or else the last shown.

    Only in an edition that is given does it show that the stories down to this one were seen.
    """
    require_visible(install, user, [id])
    impressions.log_seen_down_to(install, user, edition, [id], at)
    if type != EventType.READ:
        mark(install, user, [id], at, type, edition=edition)
    elif not was_opened(install, user, id):  # if it was only marked as read, this still teaches
        feedback.record(install, events_for(install, user, [id], at, type, edition))


def was_opened(install: Install, user: str, id: str) -> bool:
    return marks(install, user, [id])[id].weight >= 1


def has_unread(install: Install, user: str, at: datetime) -> bool:
    return len(until(install.backlogs.of(user), at.timestamp())) > 0


def mark_read(
    install: Install, user: str, ids: Sequence[str], at: datetime, edition: int = 0
) -> None:
    """Mark articles as read without having opened them. Any that are gone are passed over."""
    if len(ids) == 1:
        impressions.log_seen_down_to(install, user, edition, ids, at)
    mark(install, user, ids, at, EventType.READ, weight=0, edition=edition)


def mark_all_read(
    install: Install, user: str, selection: Selection, before: datetime, at: datetime
) -> list[str]:
    """Mark what had arrived by the time the reader looked, and return its ids for an undo."""
    unread = replace(selection, unread=True, arrived_before=before.timestamp(), oldest_first=True)
    numbers = [place.number for place in browse.places(install, user, unread, None, sys.maxsize)]
    return mark_numbers_read(install, user, numbers, at)


def mark_numbers_read(
    install: Install, user: str, numbers: Collection[int], at: datetime
) -> list[str]:
    with install.database.read() as db:
        ids = list(listings.ids_of(db, user, numbers).values())
    for start in range(0, len(ids), MARKED_AT_ONCE):
        mark_read(install, user, ids[start : start + MARKED_AT_ONCE], at)
    return ids


def mark(
    install: Install,
    user: str,
    ids: Sequence[str],
    at: datetime,
    type: EventType,
    *,
    weight: float = 1.0,
    edition: int = 0,
) -> None:
    """Give a mark to those of the articles that the reader may see and that do not have it."""
    lacking = _having(install, user, ids, type, False)
    feedback.record(install, events_for(install, user, lacking, at, type, edition, weight))


def undo(install: Install, user: str, ids: Sequence[str], at: datetime, type: EventType) -> None:
    if type not in _UNDOING:
        raise InputError(f"An event of type {type} cannot be undone.")
    holding = _having(install, user, ids, type, True)
    feedback.act(install, [Action(user, _UNDOING[type], id, at) for id in holding])


def separate(install: Install, user: str, id: str, at: datetime) -> None:
    """Say that an article is not part of the story that it was put in."""
    require_visible(install, user, [id])
    feedback.act(install, [Action(user, ActionType.SEPARATE, id, at)])


def rejoin(install: Install, user: str, id: str, at: datetime) -> None:
    require_visible(install, user, [id])
    feedback.act(install, [Action(user, ActionType.REJOIN, id, at)])


def marks(install: Install, user: str, ids: Collection[str]) -> defaultdict[str, Mark]:
    with install.database.read() as db:
        return stored_marks.of(db, user, ids)


def events_for(
    install: Install,
    user: str,
    ids: Sequence[str],
    at: datetime,
    type: EventType,
    edition: int = 0,
    weight: float = 1.0,
) -> list[Event]:
    """Events that are joined to the edition given, or else the last shown."""
    with install.database.read() as db:
        source = editions.find(db, user, edition) or editions.last_shown(db, user)
    offered = dict.fromkeys(source.ids, source.request_id) if source and source.shown else {}
    return [Event(user, id, at, type, offered.get(id, ""), weight=weight) for id in ids]


def _having(
    install: Install, user: str, ids: Sequence[str], type: EventType, held: bool
) -> list[str]:
    with install.database.read() as db:
        visible = articles.visible(db, user, ids)
        marked = stored_marks.of(db, user, visible)
    return [id for id in dict.fromkeys(ids) if id in visible and _holds(marked[id], type) == held]


def _holds(mark: Mark, type: EventType) -> bool:
    return type in MARK_CHANGES and mark.after(type, weight=0) == mark
