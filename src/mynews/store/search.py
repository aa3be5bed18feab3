"""Finding a reader's articles by their words, and by the signs of their vectors."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    Connection,
    func,
    or_,
    select,
)

from mynews.engine.documents import Floats, Seconds
from mynews.store import listings
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.tables import articles, signs
from mynews.store.visibility import kept_by, offered_to
from mynews.store.wording import phrases

RANKED = 1_000
"""A common word matches much of the archive, so only the latest matches are ranked."""


def matching(
    db: Connection, user: str, query: str, now: Seconds, count: int, *, every: bool
) -> list[str]:
    """The ids of articles that have every word of the query, or any, best first."""
    if not (wanted := phrases(query)):
        return []
    rows, matches, quality = dialect_of(db).match(wanted, every)
    if (theirs := listings.numbers_if_few(db, user, listings.FEW)) is not None:
        # This spares reading other readers' rows. Adding 0 keeps it from becoming many searches.
        matches &= (rows.c.rowid + 0).in_(theirs)
    latest = (
        select(articles.c.id, articles.c.time, quality.label("quality"))
        .join_from(rows, articles, articles.c.number == rows.c.rowid)
        .where(matches, _findable(user, now))
        .order_by(rows.c.rowid.desc())
        .limit(RANKED)
        .subquery()
    )
    best = select(latest.c.id).order_by(latest.c.quality.desc(), latest.c.time.desc())
    return list(db.scalars(best.limit(count)))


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
        articles.c.number.in_(VALUES), _findable(user, now), articles.c.vector.is_not(None)
    )
    return {id: np.frombuffer(vector, "<f4") for id, vector in rows_for(db, query, numbers)}


def _findable(user: str, now: Seconds) -> ColumnElement[bool]:
    """What is visible, less the texts in which the reader described their interests."""
    return or_(offered_to(user) & (articles.c.time <= now), kept_by(user))
