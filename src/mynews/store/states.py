"""Checkpoints: what was learned, saved so that start-up replays only the log's tail."""

import zlib
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np
from sqlalchemy import Connection, bindparam, delete, func, select

from mynews.engine.archive import State, UnusableStateError
from mynews.store import log
from mynews.store.dialects import dialect_of
from mynews.store.tables import states

SHARED = ""
"""The name under which the state that all readers share is saved."""

_ARRAY = 1
_LOAD = select(states).where(
    states.c.user == bindparam("user"), states.c.version == bindparam("version")
)
_IS_SHARED = states.c.user == SHARED

Packed = dict[str, bytes]
"""By user. It is empty for an empty state."""


class SavedState(NamedTuple):
    position: int
    state: State


def load(db: Connection, user: str, version: int) -> SavedState | None:
    row = db.execute(_LOAD, {"user": user, "version": version}).first()
    if row is None:
        return None
    if row.checksum != zlib.crc32(row.data, row.position % 2**32):
        raise UnusableStateError
    return SavedState(row.position, unpack(row.data))


def position(db: Connection, version: int) -> int:
    """How far into the log this version's checkpoint reaches."""
    return db.scalar(select(states.c.position).where(_IS_SHARED, states.c.version == version)) or 0


def earliest_position(db: Connection) -> int:
    """How far every version's checkpoint reaches."""
    return db.scalar(select(func.min(states.c.position)).where(_IS_SHARED)) or 0


def versions(db: Connection) -> set[int]:
    return set(db.scalars(select(states.c.version).where(_IS_SHARED)))


def packed(by_user: Mapping[str, State]) -> Packed:
    return {user: pack(state) if state else b"" for user, state in by_user.items()}


def save(db: Connection, by_user: Packed, position: int, version: int) -> None:
    """An empty state is not stored, and removes the user's earlier one."""
    rows = []
    for user, data in by_user.items():
        if not data:
            db.execute(delete(states).where(states.c.user == user, states.c.version == version))
            continue
        checksum = zlib.crc32(data, position % 2**32)
        rows.append(
            {"user": user, "position": position, "version": version}
            | {"checksum": checksum, "data": data}
        )
    insert = dialect_of(db).insert(states)
    key = states.primary_key
    db.execute(insert.on_conflict_do_update(index_elements=key, set_=insert.excluded), rows)


def remove_versions(db: Connection, unwanted: Collection[int]) -> None:
    if unwanted:
        db.execute(delete(states).where(states.c.version.in_(unwanted)))


def discard(db: Connection, version: int | None = None) -> None:
    """Drop all that was learned, or one version's, so that it is learned again from the log."""
    if version is None:
        db.execute(delete(states))
    else:
        remove_versions(db, [version])
    log.append_reset(db)


def pack(state: State) -> bytes:
    return msgspec.msgpack.encode(state, enc_hook=_pack_array)


def unpack(data: bytes) -> State:
    state: State = msgspec.msgpack.decode(data, ext_hook=_unpack_array)
    return state


def _pack_array(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    packed = msgspec.msgpack.encode((value.dtype.str, value.shape, value.tobytes()))
    return msgspec.msgpack.Ext(_ARRAY, packed)


def _unpack_array(_code: int, packed: memoryview) -> Any:
    dtype, shape, data = msgspec.msgpack.decode(packed, type=tuple[str, list[int], bytearray])
    return np.frombuffer(data, dtype).reshape(shape)
