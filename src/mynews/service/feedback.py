"""Recording what readers do. Each call returns once its entries are durable."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection

from mynews.domain.events import Action, Event, EventType
from mynews.service.articles import require_visible
from mynews.service.install import Install
from mynews.store import experiment_counts, log, marks


def record(install: Install, events: Sequence[Event]) -> int:
    """Log events, whether or not their articles have come yet, and count the new ones."""
    with install.database.write() as db:
        return record_in(db, events)


def record_in(db: Connection, events: Sequence[Event]) -> int:
    """`record`, inside the caller's transaction."""
    new = log.append_events(db, events)
    marks.apply(db, new)
    experiment_counts.apply(db, new)
    return len(new)


def react(
    install: Install,
    user: str,
    ids: Sequence[str],
    at: datetime,
    type: EventType = EventType.READ,
) -> None:
    """Record a reader's own reads, stars or votes, on articles that they can see."""
    require_visible(install, user, ids)
    record(install, [Event(user, id, at, type) for id in ids])


def act(install: Install, actions: Sequence[Action]) -> None:
    with install.database.write() as db:
        log.append_actions(db, actions)
        marks.apply(db, actions)
