"""Deleting the log's entries that concern pruned articles, and its old impressions.

The log's last entry always stays, so no number is given out twice. So does each user's first, by
which erasing and merging find the user, here and in a backup that is under way.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, func, or_, select, update

from mynews.domain.events import EventType
from mynews.domain.experiments import REQUEST_PREFIX
from mynews.domain.times import Seconds
from mynews.store import experiments
from mynews.store.articles import DESCRIPTION_PREFIX
from mynews.store.log import Kind
from mynews.store.tables import articles, log, marks, subscriptions

_other = log.alias()
_earlier = exists().where(_other.c.number < log.c.number).correlate(log)
_IS_NOT_FIRST = or_(
    log.c.merged.is_(None) & _earlier.where(_other.c.user == log.c.user, _other.c.merged.is_(None)),
    log.c.merged.is_not(None) & _earlier.where(_other.c.merged == log.c.merged),
)
_IS_SHOWN = (log.c.kind == Kind.EVENT) & (log.c.type == EventType.SHOWN)
_IS_CLEARED = (log.c.kind == Kind.EVENT) & (log.c.type == EventType.READ) & (log.c.weight == 0)


class Leftovers(NamedTuple):
    """The numbers of entries, in order."""

    entries: Sequence[int]
    removals: Sequence[int]
    """These go last, since the others are found through them."""


def first_arrival_since(db: Connection, time: Seconds) -> int | None:
    """The number of the entry for the first article that has arrived since then."""
    first = select(func.min(articles.c.number + 0)).where(articles.c.arrived >= time)
    entry: Select[int] = select(articles.c.logged).where(articles.c.number == db.scalar(first))
    return db.scalar(entry)


def leftovers(db: Connection, before: int) -> Leftovers:
    """The entries of the articles that were removed before this entry, and that nobody has marked.

    They are the articles' changes, and their subscribers' impressions and "mark as read" events.
    With the article gone, none of them teaches anything.
    """
    is_change = log.c.user.is_(None) & (log.c.number < before)
    removals = select(log.c.number).where(
        is_change,
        log.c.kind == Kind.REMOVAL,
        ~exists().where(articles.c.id == log.c.target),
        # An engine drops a removed article's pending events or description when it meets the entry.
        ~exists().where(marks.c.article == log.c.target),
        ~log.c.target.startswith(DESCRIPTION_PREFIX),
    )
    gone = log.c.target.in_(removals.with_only_columns(log.c.target).correlate(None))
    changes = select(log.c.number).where(is_change, log.c.kind != Kind.REMOVAL, gone)
    events = select(log.c.number).where(
        log.c.user.in_(select(subscriptions.c.user)),
        log.c.number < before,
        gone,
        _IS_CLEARED | (_IS_SHOWN & _is_in_no_open_experiment(db)),
        _IS_NOT_FIRST,
    )
    entries = sorted([*db.scalars(changes), *db.scalars(events)])
    return Leftovers(entries, sorted(db.scalars(removals)))


def impressions(db: Connection, older_than: Seconds, between: range, count: int) -> Sequence[int]:
    """The numbers of the first `count` old impressions in a part of the log."""
    query = select(log.c.number).where(
        log.c.number >= between.start,
        log.c.number < between.stop,
        _IS_SHOWN,
        log.c.at < older_than,
        _is_in_no_open_experiment(db),
        _IS_NOT_FIRST,
    )
    return db.scalars(query.order_by(log.c.number).limit(count)).all()


def remove(db: Connection, numbers: Sequence[int]) -> None:
    db.execute(delete(log).where(log.c.number.in_(numbers)))


def remove_removals(db: Connection, numbers: Sequence[int]) -> None:
    """The last becomes a reset, so a process that has yet to read them loads its state afresh."""
    *others, last = numbers
    remove(db, others)
    db.execute(update(log).where(log.c.number == last).values(kind=Kind.RESET, target=None))


def remove_needless_resets(db: Connection, before: int) -> None:
    """Of those before this entry, the last does the work of all."""
    resets = log.c.user.is_(None), log.c.kind == Kind.RESET
    last = db.scalar(select(func.max(log.c.number)).where(*resets, log.c.number < before))
    db.execute(delete(log).where(*resets, log.c.number < (last or 0)))


def _is_in_no_open_experiment(db: Connection) -> ColumnElement[bool]:
    """An experiment looks up a list's impressions to count a late click on it."""
    prefixes = [REQUEST_PREFIX + each.key for each in experiments.still_counting(db)]
    start = func.substr(log.c.request_id, 1, max(map(len, prefixes), default=0))
    return start.not_in(prefixes)
