"""A key-value table for install-wide state."""

from sqlalchemy import Connection, bindparam, insert, select, update

from mynews.store.tables import meta

_GET = select(meta.c.value).where(meta.c.name == bindparam("name"))
_CHANGE = update(meta).where(meta.c.name == bindparam("changed"))


def get(db: Connection, name: str) -> str:
    return db.scalar(_GET, {"name": name}) or ""


def put(db: Connection, name: str, value: str) -> None:
    if not db.execute(_CHANGE, {"changed": name, "value": value}).rowcount:
        db.execute(insert(meta).values(name=name, value=value))
