"""Moving a reader's marks from one article to another that has turned out to be the same."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import uuid4

from sqlalchemy import Connection, select

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.times import Seconds, moment
from mynews.store import full_texts, log, marks, tables
from mynews.store.database import VALUES, rows_for

_UNDO_ACTIONS = (ActionType.UNREAD, ActionType.UNSTAR, ActionType.UNRATE)


def move_marks(db: Connection, user: str, replacements: Mapping[str, str], now: Seconds) -> None:
    """Move marks and fetched full texts. `replacements` maps each old article id to the new."""
    theirs = select(tables.marks).where(
        tables.marks.c.user == user, tables.marks.c.article.in_(VALUES)
    )
    rows, events = rows_for(db, theirs, replacements), []
    for row in rows:
        id = replacements[row.article]
        if row.read is not None:
            events.append(Event(user, id, moment(row.read), weight=row.weight, dwell=row.dwell))
        if row.starred is not None:
            events.append(Event(user, id, moment(row.starred), EventType.STAR))
        if row.rating:
            vote = EventType.LIKE if row.rating > 0 else EventType.DISLIKE
            events.append(Event(user, id, moment(now), vote))
    # Undo the old articles' events, or the engine would learn from each twice.
    actions = [
        Action(user, type, row.article, moment(now)) for row in rows for type in _UNDO_ACTIONS
    ]
    log.append_actions(db, actions)
    # New ids stop them from being dropped as duplicates after an earlier transfer the other way.
    log.append_events(db, [replace(event, id=uuid4().hex) for event in events])
    marks.apply(db, [*actions, *events])
    for id, text in full_texts.find(db, user, replacements).items():
        full_texts.put(db, user, replacements[id], text)
