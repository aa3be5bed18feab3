"""Putting the log's events in order of time, after older ones have been loaded."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, bindparam, select, update

from mynews.domain.times import Seconds
from mynews.store import log, marks, tables
from mynews.store.log import Kind

_LOG = tables.log
# An action must stay after the event that it takes back, and a merge after the visitor's events.
_WHO_ACTED = select(_LOG.c.user).where(_LOG.c.kind == Kind.ACTION).correlate(None)
_MOVABLE = _LOG.c.kind == Kind.EVENT, _LOG.c.merged.is_(None), _LOG.c.user.not_in(_WHO_ACTED)
_RENUMBER = (
    update(_LOG)
    .where(_LOG.c.number == bindparam("old"), _LOG.c.merged.is_(None))
    .values(number=bindparam("new"))
)


def misplaced(db: Connection, start: Seconds, end: Seconds) -> NDArray[np.int64]:
    """The events that must go to the end of the log, in order, if any in this period came late."""
    query = select(_LOG.c.number, _LOG.c.at).where(*_MOVABLE, _LOG.c.at >= start)
    rows = db.execute(query.order_by(_LOG.c.at, _LOG.c.number).execution_options(yield_per=10_000))
    events = np.fromiter(map(tuple, rows), [("number", np.int64), ("at", np.float64)])
    numbers = events["number"]
    is_late = numbers > np.minimum.accumulate(numbers[::-1])[::-1]
    is_late &= events["at"] <= end
    return numbers[is_late.argmax() :] if is_late.any() else numbers[:0]


def move_to_end(db: Connection, numbers: Sequence[int]) -> None:
    """What was learned from these events is then wrong, until the saved states are discarded."""
    head = log.head(db)
    db.execute(_RENUMBER, [{"old": old, "new": new} for new, old in enumerate(numbers, head + 1)])
    moved = log.after(db, head, len(numbers))
    marks.apply(db, [entry.content for entry in moved if entry.kind == Kind.EVENT])
