"""The log: article changes, events and actions, numbered in commit order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, case, func, select

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.times import Seconds, moment
from mynews.store.dialects import BulkInsert, Dialect, dialect_of
from mynews.store.hashes import fingerprint
from mynews.store.tables import log


class Kind(StrEnum):
    ARTICLE = "article"  # added, edited, or delivered to a subscription
    ANALYSIS = "analysis"
    REGROUPING = "regrouping"  # its story or thread was changed afterwards
    REMOVAL = "removal"
    EVENT = "event"
    ACTION = "action"
    MERGE = "merge"  # of the visitor in `target` into the user; see `visitors`
    RESET = "reset"  # the saved states were replaced, so every process loads them again
    UNREADABLE = "unreadable"  # never stored: returned in place of a corrupt row


ANONYMISED = "anonymised"
"""The type of a merge entry once a random id has replaced the visitor's."""


class Merge(NamedTuple):
    visitor: str
    user: str
    is_anonymised: bool


class LogEntry(NamedTuple):
    number: int
    kind: Kind
    content: Any
    """An `Event`, an `Action`, a `Merge`, an article's id, or None for a reset."""


_HEAD = select(func.coalesce(func.max(log.c.number), 0))
_merge = log.alias()
# A subquery, since for a join PostgreSQL may read the whole log.
_VISITOR = select(_merge.c.target).where(_merge.c.number == log.c.merged).scalar_subquery()
_USER_THEN = func.coalesce(case((log.c.merged.is_not(None), _VISITOR)), log.c.user).label("user")
# An engine decodes every event, and these are several times as quick as asking the enum.
_EVENT, _EVENT_TYPES = Kind.EVENT, {each.value: each for each in EventType}
_AFTER = (
    select(*(_USER_THEN if column is log.c.user else column for column in log.c))
    .where(log.c.number > bindparam("after"))
    .order_by(log.c.number)
    .limit(bindparam("limit"))
)


def head(db: Connection) -> int:
    """The number of the last entry."""
    return int(db.execute(_HEAD).scalar_one())


def after(db: Connection, number: int, limit: int) -> list[LogEntry]:
    """The entries for an engine, to which a merged visitor is a user apart until their merge."""
    return [_entry(row) for row in db.execute(_AFTER, {"after": number, "limit": limit}).all()]


def of_user(
    db: Connection, user: str, kinds: Iterable[Kind], after: int = 0, limit: int | None = None
) -> list[LogEntry]:
    query = select(log).where(log.c.user == user, log.c.number > after, log.c.kind.in_(kinds))
    return readable(db.execute(query.order_by(log.c.number).limit(limit)))


def latest_events(db: Connection, user: str, entries: int) -> list[Event]:
    """The events among the user's latest entries, oldest first."""
    query = select(log).where(log.c.user == user).order_by(log.c.number.desc()).limit(entries)
    found = readable(db.execute(query))
    return [entry.content for entry in reversed(found) if entry.kind == Kind.EVENT]


def events(db: Connection) -> list[Event]:
    query = select(log).where(log.c.kind == Kind.EVENT).order_by(log.c.number)
    return [entry.content for entry in readable(db.execute(query))]


def targets_after(db: Connection, number: int, kind: Kind) -> list[str]:
    return list(db.scalars(select(log.c.target).where(log.c.number > number, log.c.kind == kind)))


def targets_since(db: Connection, user: str, types: Iterable[str], since: Seconds) -> set[str]:
    """The targets of the user's events and actions of these types that have a later time."""
    query = select(log.c.target).where(log.c.user == user, log.c.type.in_(types), log.c.at > since)
    return set(db.scalars(query))


def counts_since(db: Connection, user: str, since: Seconds, most: int) -> Counter[tuple[str, str]]:
    """By type and target, how many of the user's `most` latest entries have a later time."""
    own = select(*log.c["type", "target", "at"]).where(log.c.user == user)
    latest = own.order_by(log.c.number.desc()).limit(most).subquery()
    query = select(latest.c.type, latest.c.target).where(latest.c.at > since)
    return Counter((type, target) for type, target in db.execute(query).all())


def changes_for(db: Connection, user: str, after: int) -> list[tuple[str, str | None, str]]:
    """The kind, type and target of later entries that may change the user's unread articles."""
    query = select(log.c.kind, log.c.type, log.c.target).where(
        log.c.number > after,
        log.c.kind.not_in([Kind.ANALYSIS, Kind.REGROUPING]),
        func.coalesce(log.c.user, user) == user,
    )
    return list(db.execute(query).all())


def append_changes(db: Connection, kind: Kind, articles: Sequence[str]) -> range:
    """Log a change to each article, and return the entries' numbers."""
    return _append(db, [{"kind": kind, "target": article} for article in articles])


def append_reset(db: Connection, after: int = 0) -> int:
    """Log a reset, with a number that is also above `after`."""
    number = max(head(db), after) + 1
    db.execute(log.insert(), {"number": number, "kind": Kind.RESET})
    return number


def append_merge(db: Connection, visitor: str, user: str) -> int:
    return _append(db, [{"kind": Kind.MERGE, "user": user, "target": visitor}]).start


def append_actions(db: Connection, actions: Iterable[Action]) -> None:
    rows = [
        {
            "kind": Kind.ACTION,
            "type": action.type,
            "user": action.user,
            "target": action.target,
            "at": action.at.timestamp(),
            "detail": action.detail,
        }
        for action in actions
    ]
    _append(db, rows)


def append_events(db: Connection, events: Sequence[Event]) -> list[Event]:
    """Log the events that are not there already, and return those."""
    if not events:
        return []
    first = head(db) + 1
    rows = [_event_row(number, event) for number, event in enumerate(events, first)]
    if _insert_events(dialect_of(db))(db, rows) == len(events):
        return list(events)
    kept = set(db.scalars(select(log.c.number).where(log.c.number >= first)))
    return [event for number, event in enumerate(events, first) if number in kept]


def _append(db: Connection, rows: list[dict[str, Any]]) -> range:
    if not rows:
        return range(0)
    # The caller holds the write lock, so no other entry can take these numbers or commit sooner.
    first = head(db) + 1
    for number, row in enumerate(rows, first):
        row["number"] = number
    db.execute(log.insert(), rows)
    return range(first, first + len(rows))


@cache
def _insert_events(dialect: Dialect) -> BulkInsert:
    insert = dialect.insert(log).on_conflict_do_nothing(index_elements=["user", "fingerprint"])
    return dialect.bulk(insert, [column.name for column in log.c if column is not log.c.merged])


def _event_row(number: int, event: Event) -> tuple[Any, ...]:
    at, dwell = event.at.timestamp(), None if event.dwell is None else float(event.dwell)
    identity: tuple[object, ...] = event.type, event.article, at, event.request_id
    if event.placement or dwell is not None:
        identity += event.placement, dwell
    return (
        number,
        str(Kind.EVENT),
        str(event.type),
        event.user,
        event.article,
        at,
        float(event.weight),
        event.request_id,
        event.position,
        event.id,
        fingerprint(event.id or identity),
        event.placement or None,
        dwell,
    )


def readable(rows: Iterable[Row[*tuple[Any, ...]]]) -> list[LogEntry]:
    return [entry for entry in map(_entry, rows) if entry.kind != Kind.UNREADABLE]


def _entry(row: Row[*tuple[Any, ...]]) -> LogEntry:
    try:
        return _decoded(row)
    except (KeyError, ValueError, TypeError, OverflowError, OSError):
        return LogEntry(row.number, Kind.UNREADABLE, None)


def _decoded(row: Row[*tuple[Any, ...]]) -> LogEntry:
    number, kind, type_, user, target, at, weight, request, place, detail, _, where, dwell, _ = row
    if kind == _EVENT:
        type_ = _EVENT_TYPES[type_]
        event = Event(
            user, target, moment(at), type_, request, place, detail, weight, where or "", dwell
        )
        return LogEntry(number, _EVENT, event)
    if kind == Kind.ACTION:
        action = Action(user, ActionType(type_), target, moment(at), detail)
        return LogEntry(number, Kind.ACTION, action)
    if kind == Kind.MERGE:
        return LogEntry(number, Kind.MERGE, Merge(target, user, type_ == ANONYMISED))
    return LogEntry(number, Kind(kind), target)
