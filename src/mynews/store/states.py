"""Checkpoints: what was learned, saved so that start-up replays only the log's tail."""

import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np
from sqlalchemy import Connection, bindparam, delete, select

from mynews.engine.archive import State, UnusableStateError
from mynews.store import log
from mynews.store.dialects import dialect_of
from mynews.store.tables import states

SHARED = ""
"""The name under which the state that all readers share is saved."""

_ARRAY = 1
_LOAD = select(states).where(states.c.user == bindparam("user"))


class SavedState(NamedTuple):
    position: int
    state: State


def load(db: Connection, user: str, version: int) -> SavedState | None:
    row = db.execute(_LOAD, {"user": user}).first()
    if row is None:
        return None
    if row.version != version or row.checksum != zlib.crc32(row.data, row.position % 2**32):
        raise UnusableStateError
    return SavedState(row.position, unpack(row.data))


def position(db: Connection) -> int:
    """How far into the log the checkpoint reaches."""
    return db.scalar(select(states.c.position).where(states.c.user == SHARED)) or 0


def save(db: Connection, by_user: Mapping[str, State], position: int, version: int) -> None:
    """An empty state is not stored, and removes the user's earlier one."""
    rows = []
    for user, state in by_user.items():
        if not state:
            db.execute(delete(states).where(states.c.user == user))
            continue
        data = pack(state)
        checksum = zlib.crc32(data, position % 2**32)
        rows.append(
            {"user": user, "position": position, "version": version}
            | {"checksum": checksum, "data": data}
        )
    insert = dialect_of(db).insert(states)
    db.execute(insert.on_conflict_do_update(index_elements=["user"], set_=insert.excluded), rows)


def discard(db: Connection) -> None:
    """Drop all that was learned, so that every process learns it again from the log."""
    db.execute(delete(states))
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
