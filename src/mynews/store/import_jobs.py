"""Each reader's latest import job: its lease, progress and outcome."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, select, update

from mynews.store.dialects import dialect_of
from mynews.store.tables import import_jobs


class JobRow(NamedTuple):
    user: str
    lease: str
    done: int = 0
    total: int = 0
    outcome: dict[str, Any] | None = None


def find(db: Connection, user: str) -> JobRow | None:
    query = select(*import_jobs.c[JobRow._fields]).where(import_jobs.c.user == user)
    row = db.execute(query).first()
    return JobRow(*row) if row else None


def put(db: Connection, row: JobRow) -> None:
    insert = dialect_of(db).insert(import_jobs).values(row._asdict())
    db.execute(insert.on_conflict_do_update(index_elements=["user"], set_=insert.excluded))


def change(db: Connection, lease: str, **columns: object) -> None:
    """Change the row of the job that has this lease, if it is still there."""
    db.execute(update(import_jobs).where(import_jobs.c.lease == lease).values(columns))
