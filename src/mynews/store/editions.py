"""Stored editions: their articles, in order, with scores and reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, Row, bindparam, delete, func, insert, select, update

from mynews.domain.times import Seconds
from mynews.store.briefs import Pointer
from mynews.store.tables import editions, marks

KEPT = 120
"""How many editions are kept for each reader."""


class StoredItem(NamedTuple):
    ids: Sequence[str]
    """The story's lead article, and then its other coverage."""
    score: float
    reason: str
    update: bool
    section: str = ""
    brief: Sequence[Pointer] = ()


@dataclass(frozen=True, slots=True)
class StoredEdition:
    number: int
    made: Seconds
    shown: Seconds | None
    request_id: str
    items: list[StoredItem]

    @property
    def ids(self) -> list[str]:
        return [id for item in self.items for id in item.ids]


_THEIRS = select(*editions.c["number", "made", "shown", "request_id", "slots"]).where(
    editions.c.user == bindparam("user")
)
_LATEST = _THEIRS.order_by(editions.c.number.desc()).limit(bindparam("count"))
_NUMBERED = _THEIRS.where(editions.c.number == bindparam("number"))


def add(
    db: Connection,
    user: str,
    items: list[StoredItem],
    left_out: Mapping[str, list[str]],
    now: Seconds,
) -> StoredEdition:
    """Only the latest edition keeps what it left out, which is many times its own size."""
    keeping = (editions.c.user == user) & editions.c.left_out.is_not(None)
    db.execute(update(editions).where(keeping).values(left_out=None))
    row = {"user": user, "made": now, "request_id": uuid4().hex, "slots": items}
    db.execute(insert(editions), row | {"left_out": left_out})
    theirs = select(editions.c.number).where(editions.c.user == user)
    stale = theirs.order_by(editions.c.number.desc()).offset(KEPT)
    db.execute(delete(editions).where(editions.c.number.in_(stale)))
    return latest(db, user)[0]


def latest(db: Connection, user: str, count: int = 1) -> list[StoredEdition]:
    return [_edition(row) for row in db.execute(_LATEST, {"user": user, "count": count}).all()]


def left_out(db: Connection, number: int) -> dict[str, list[str]] | None:
    """The ids of the articles that an edition left out, by the reason."""
    query = select(editions.c.left_out).where(editions.c.number == number)
    found: dict[str, list[str]] | None = db.scalar(query)
    return found


def last_shown(db: Connection, user: str) -> StoredEdition | None:
    shown = _LATEST.where(editions.c.shown.is_not(None))
    row = db.execute(shown, {"user": user, "count": 1}).first()
    return _edition(row) if row else None


def find(db: Connection, user: str, number: int) -> StoredEdition | None:
    if not 0 < number < 2**63:
        return None
    row = db.execute(_NUMBERED, {"user": user, "number": number}).first()
    return _edition(row) if row else None


def last_read(db: Connection, user: str, edition: StoredEdition, until: Seconds) -> Seconds | None:
    theirs = (marks.c.user == user) & marks.c.article.in_(edition.ids) & (marks.c.read <= until)
    read: Seconds | None = db.scalar(select(func.max(marks.c.read)).where(theirs))
    return read


def set_shown(db: Connection, number: int, now: Seconds) -> bool:
    """Record when the edition was first shown. Return False if that is already recorded."""
    unshown = (editions.c.number == number) & editions.c.shown.is_(None)
    return db.execute(update(editions).where(unshown).values(shown=now)).rowcount > 0


def _edition(row: Row[*tuple[Any, ...]]) -> StoredEdition:
    number, made, shown, request_id, items = row
    return StoredEdition(number, made, shown, request_id, [_item(*item) for item in items])


def _item(*fields: Any) -> StoredItem:
    """Editions stored by earlier versions lack the last fields."""
    item = StoredItem(*fields)
    return item._replace(brief=[Pointer(*pointer) for pointer in item.brief])
