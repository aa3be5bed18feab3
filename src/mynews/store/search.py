"""The indexes of articles' words and meanings, and finding a reader's articles in them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Row,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
)

from mynews.engine.documents import Floats, Seconds
from mynews.store.database import rows_for
from mynews.store.dialects import WORDS, dialect_of
from mynews.store.tables import articles, signs
from mynews.store.visibility import kept_by, offered_to
from mynews.store.wording import phrases, searchable

INDEXED_CHARACTERS = 50_000
RANKED = 1_000
"""A common word matches much of the archive, so only the latest matches are ranked."""

_VALUES: BindParameter[Any] = bindparam("values", expanding=True)
_INDEXED = (
    select(*articles.c["number", "title", "source", "summary", "body", "vector"])
    .where(articles.c.vector.is_not(None))
    .order_by(articles.c.number)  # SQLite writes out a segment whenever the numbers step back
)


def index(db: Connection, ids: Collection[str]) -> None:
    """Index articles that have just been analysed, in place of any earlier version."""
    rows = rows_for(db, _INDEXED.where(articles.c.id.in_(_VALUES)), ids)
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


def matching(
    db: Connection, user: str, query: str, now: Seconds, count: int, *, every: bool
) -> list[str]:
    """The ids of articles that have every word of the query, or any, best first."""
    if not (wanted := phrases(query)):
        return []
    matches, quality = dialect_of(db).match(wanted, every)
    latest = (
        select(articles.c.id, articles.c.time, quality.label("quality"))
        .join_from(WORDS, articles, articles.c.number == WORDS.c.rowid)
        .where(matches, _findable(user, now))
        .order_by(WORDS.c.rowid.desc())
        .limit(RANKED)
        .subquery()
    )
    best = select(latest.c.id).order_by(latest.c.quality.desc(), latest.c.time.desc())
    return list(db.scalars(best.limit(count)))


def signs_of(vector: Floats) -> NDArray[np.uint64]:
    """One bit for each dimension, padded to whole words."""
    packed = np.packbits(vector > 0).tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), np.uint64)


def signs_after(
    db: Connection, turn: int, words: int, count: int
) -> tuple[int, NDArray[np.int64], NDArray[np.uint64]]:
    """The last turn, and the numbers and signs (articles, words) since `turn`, newest first."""
    # Signs of another length are an earlier encoder's, and are about to be replaced.
    query = select(signs).where(signs.c.turn > turn, func.length(signs.c.bits) == 8 * words)
    rows = db.execute(query.order_by(signs.c.turn.desc()).limit(count)).all()
    numbers = np.array([number for _, number, _ in rows], np.int64)
    bits = np.frombuffer(b"".join(bits for *_, bits in rows), np.uint64).reshape(-1, words)
    return rows[0].turn if rows else turn, numbers, bits


def vectors(db: Connection, user: str, numbers: Collection[int], now: Seconds) -> dict[str, Floats]:
    """By id, the vectors of those of the articles that the user may find."""
    query = select(articles.c.id, articles.c.vector).where(
        articles.c.number.in_(_VALUES), _findable(user, now), articles.c.vector.is_not(None)
    )
    return {id: np.frombuffer(vector, "<f4") for id, vector in rows_for(db, query, numbers)}


def _findable(user: str, now: Seconds) -> ColumnElement[bool]:
    """What is visible, less the texts in which the reader described their interests."""
    return or_(offered_to(user) & (articles.c.time <= now), kept_by(user))


def _add(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> None:
    words, bits = [], []
    for number, title, source, summary, body, vector in rows:
        text = f"{source}\n{summary}\n{body}"[:INDEXED_CHARACTERS]
        words.append({"number": number, "title": searchable(title), "text": searchable(text)})
        bits.append({"number": number, "bits": signs_of(np.frombuffer(vector, "<f4")).tobytes()})
    if rows:
        dialect_of(db).add_words(db, words)
        db.execute(insert(signs), bits)
