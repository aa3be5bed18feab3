"""Keeping the indexes of articles' words and meanings in step with the articles."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    Connection,
    Row,
    delete,
    insert,
    select,
)

from mynews.engine.documents import Floats
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import WORDS, dialect_of
from mynews.store.tables import articles, signs
from mynews.store.wording import searchable

INDEXED_CHARACTERS = 50_000

_INDEXED = (
    select(*articles.c["number", "title", "source", "summary", "body", "vector"])
    .where(articles.c.vector.is_not(None))
    .order_by(articles.c.number)  # SQLite writes out a segment whenever the numbers step back
)


def index(db: Connection, ids: Collection[str]) -> None:
    """Index articles that have just been analysed, in place of any earlier version."""
    rows = rows_for(db, _INDEXED.where(articles.c.id.in_(VALUES)), ids)
    remove(db, [row.number for row in rows])
    _add(db, rows)


def rebuild(db: Connection) -> None:
    """Index every article afresh, as after copying from a database of either kind."""
    db.execute(delete(WORDS))
    db.execute(delete(signs))
    last = 0
    while rows := db.execute(_INDEXED.where(articles.c.number > last).limit(1_000)).all():
        _add(db, rows)
        last = rows[-1].number


def remove(db: Connection, numbers: Sequence[int]) -> None:
    gone = db.scalars(delete(signs).where(signs.c.number.in_(numbers)).returning(signs.c.number))
    if indexed := gone.all():
        db.execute(delete(WORDS).where(WORDS.c.rowid.in_(indexed)))


def signs_of(vector: Floats) -> NDArray[np.uint64]:
    """One bit for each dimension, padded to whole words."""
    packed = np.packbits(vector > 0).tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), np.uint64)


def _add(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> None:
    words, bits = [], []
    for number, title, source, summary, body, vector in rows:
        text = f"{source}\n{summary}\n{body}"[:INDEXED_CHARACTERS]
        title = title[:INDEXED_CHARACTERS]
        words.append({"number": number, "title": searchable(title), "text": searchable(text)})
        bits.append({"number": number, "bits": signs_of(np.frombuffer(vector, "<f4")).tobytes()})
    if rows:
        dialect_of(db).add_words(db, words)
        db.execute(insert(signs), bits)
