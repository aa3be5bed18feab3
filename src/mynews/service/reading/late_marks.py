"""Marks that were made offline, and arrive with the time at which they were made.

The later of two opposite marks stands, whichever arrives first. So one that is sent again, because
its answer was lost, changes nothing, even if the reader has since taken it back elsewhere.
"""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from mynews.domain.events import Action, ActionType, EventType
from mynews.domain.marks import opposites_of
from mynews.service.install import Install
from mynews.service.reading import editions, impressions, marking
from mynews.store import articles, log, marks


def record(
    install: Install,
    user: str,
    ids: Sequence[str],
    at: datetime,
    type: EventType | ActionType,
    *,
    weight: float = 1.0,
    edition: int = 0,
) -> None:
    """Articles and editions that have gone meanwhile are passed over."""
    if shown := editions.lookup(install, user, edition):
        # Keeping an edition does not count as being sent it, but using it does.
        impressions.log_impressions(install, user, shown, at)
        if type == EventType.SHOWN:
            impressions.log_seen(install, user, edition, ids, at)
        elif isinstance(type, EventType) and len(ids) == 1:
            impressions.log_seen_down_to(install, user, edition, ids, at)
    if isinstance(type, ActionType):
        with install.database.write() as db:
            changed = _changed(db, user, ids, at, type, weight)
            actions = [Action(user, type, id, at) for id in changed]
            log.append_actions(db, actions)
            marks.apply(db, actions)
    elif type != EventType.SHOWN:
        events = marking.events_for(install, user, ids, at, type, edition, weight)
        with install.database.write() as db:
            changed = _changed(db, user, ids, at, type, weight)
            marks.apply(db, log.append_events(db, [e for e in events if e.article in changed]))


def _changed(
    db: Connection,
    user: str,
    ids: Sequence[str],
    at: datetime,
    type: EventType | ActionType,
    weight: float,
) -> list[str]:
    """The articles that the mark changes. Under the write lock, a retry cannot overtake this."""
    visible = articles.visible(db, user, ids)
    held = marks.of(db, user, visible)
    overruled = log.targets_since(db, user, opposites_of(type), at.timestamp())
    return [id for id in sorted(visible - overruled) if held[id].after(type, weight) != held[id]]
