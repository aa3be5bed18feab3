"""Moving a reader's marks from one article to another that has turned out to be the same."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import uuid4

from sqlalchemy import Connection, select

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.times import Seconds, moment
from mynews.store import full_texts, log, marks, tables
from mynews.store.database import VALUES, rows_for

_UNDOINGS = (ActionType.UNREAD, ActionType.UNSTAR, ActionType.UNRATE)


def transfer(db: Connection, user: str, heirs: Mapping[str, str], now: Seconds) -> None:
    """`heirs` gives the new id for each old one. Fetched texts go along."""
    theirs = select(tables.marks).where(
        tables.marks.c.user == user, tables.marks.c.article.in_(VALUES)
    )
    rows, events = rows_for(db, theirs, heirs), []
    for row in rows:
        id = heirs[row.article]
        if row.read is not None:
            events.append(Event(user, id, moment(row.read), weight=row.weight))
        if row.starred is not None:
            events.append(Event(user, id, moment(row.starred), EventType.STAR))
        if row.rating:
            vote = EventType.LIKE if row.rating > 0 else EventType.DISLIKE
            events.append(Event(user, id, moment(now), vote))
    # What the old ones taught is taken back, or it would count twice.
    actions = [Action(user, type, row.article, moment(now)) for row in rows for type in _UNDOINGS]
    log.append_actions(db, actions)
    # With ids of their own, they count even if an earlier transfer went the other way.
    log.append_events(db, [replace(event, id=uuid4().hex) for event in events])
    marks.apply(db, [*actions, *events])
    for id, text in full_texts.find(db, user, heirs).items():
        full_texts.put(db, user, heirs[id], text)
