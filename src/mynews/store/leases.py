"""Leases: rows that a process renews to show that it is still running a job."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from mynews.domain.times import Seconds
from mynews.store.dialects import dialect_of
from mynews.store.tables import leases


class Lease(NamedTuple):
    id: str
    purpose: str
    renewed: Seconds


def every(db: Connection) -> list[Lease]:
    return [Lease(*row) for row in db.execute(select(leases))]


def put(db: Connection, lease: Lease) -> None:
    insert = dialect_of(db).insert(leases).values(lease._asdict())
    db.execute(insert.on_conflict_do_update(index_elements=["id"], set_=insert.excluded))


def remove(db: Connection, id: str) -> None:
    db.execute(delete(leases).where(leases.c.id == id))
