"""A key-value table for install-wide state."""

from sqlalchemy import Connection, bindparam, delete, insert, select

from mynews.store.tables import meta

_GET = select(meta.c.value).where(meta.c.name == bindparam("name"))


def get(db: Connection, name: str) -> str:
    return db.scalar(_GET, {"name": name}) or ""


def put(db: Connection, name: str, value: str) -> None:
    db.execute(delete(meta).where(meta.c.name == name))
    db.execute(insert(meta).values(name=name, value=value))
