"""The log entries from which one user's profile catches up."""

from sqlalchemy import BigInteger, Connection, Text, bindparam, literal_column, select, union_all

from mynews.domain.events import Action, Event, EventType
from mynews.store import log, tables
from mynews.store.log import Kind

_LOG, _MERGE = tables.log, tables.log.alias()
_USER, _UNTIL = bindparam("user", type_=Text()), bindparam("until", type_=BigInteger())
_IN_RANGE = _LOG.c.number > bindparam("after"), _LOG.c.number <= _UNTIL, _LOG.c.kind == Kind.EVENT
# Until the engine reaches a merge, the entries that it moved are still the visitor's.
_LATER_MERGES = select(_MERGE.c.number).where(
    _MERGE.c.kind == literal_column("'merge'"),  # a literal, so that its index is used
    _MERGE.c.target == _USER,
    _MERGE.c.number + 0 > _UNTIL,
)
_EVENTS = union_all(
    select(_LOG).where(_LOG.c.user == _USER, _LOG.c.merged.is_(None), *_IN_RANGE),
    select(_LOG).where(_LOG.c.merged.in_(_LATER_MERGES), *_IN_RANGE),
)


def events(db: Connection, user: str, after: int, until: int) -> list[Event]:
    """The events between two places in the log, as an engine at the second would have seen them."""
    rows = db.execute(_EVENTS, {"user": user, "after": after, "until": until}).all()
    return [entry.content for entry in log.readable(sorted(rows, key=lambda row: row[0]))]


def history(db: Connection, user: str, until: int, impressions: int) -> list[Event | Action]:
    """All the user's events and actions, but only so many of the latest impressions."""
    own = select(_LOG).where(_LOG.c.user == user, _LOG.c.number <= until)
    own = own.where(_LOG.c.kind.in_([Kind.EVENT, Kind.ACTION]))
    shown = _LOG.c.type == EventType.SHOWN
    latest = own.where(shown).order_by(_LOG.c.number.desc()).limit(impressions)
    rows = [*db.execute(own.where(~shown)), *db.execute(latest)]
    return [entry.content for entry in log.readable(sorted(rows, key=lambda row: row[0]))]
