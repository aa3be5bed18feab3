"""Cursors for ranked lists.

A ranking changes between two pages, so a cursor names what the earlier pages held, and not an
offset. Nothing is stored, and any replica can answer.
"""

import struct
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence

from mynews import limits
from mynews.domain.articles import Item
from mynews.domain.queries import Query
from mynews.engine.ranking.query_filters import page_key
from mynews.errors import InputError


def next_cursor(query: Query, items: Sequence[Item]) -> str | None:
    """None after a short page, or as deep as a list can be paged."""
    if len(items) < query.size or len(query.earlier) + len(items) >= limits.IDS:
        return None
    keys = (*query.earlier, *(page_key(item.article.id) for item in items))
    packed = struct.pack(f"<{len(keys)}I", *keys)
    return urlsafe_b64encode(_checksum(packed) + packed).decode().rstrip("=")


def earlier_pages(cursor: str) -> tuple[int, ...]:
    """The value of `Query.earlier`. An empty cursor is the first page."""
    if not cursor:
        return ()
    try:
        data = urlsafe_b64decode(cursor + "==")
        checksum, packed = data[:4], data[4:]
        if checksum == _checksum(packed) and len(packed) < 4 * limits.IDS:
            return struct.unpack(f"<{len(packed) // 4}I", packed)
    except (ValueError, struct.error):
        pass
    raise InputError("cursor: it must be the whole `next` of an earlier page.")


def _checksum(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(4)
