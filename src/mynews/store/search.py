"""Searching a reader's articles, by full text and by the sign bits of their vectors."""

from collections.abc import Collection
from math import ceil

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    Connection,
    func,
    or_,
    select,
)

from mynews.domain.times import Seconds
from mynews.engine.documents import Floats
from mynews.store import listings, origins, versions
from mynews.store.database import VALUES, rows_for
from mynews.store.dialects import dialect_of
from mynews.store.search_text import parse_query
from mynews.store.tables import articles, signs, texts
from mynews.store.visibility import offered_to, read_or_starred_by

RANKED = 1_000
"""A common word matches much of the archive, so matches are ranked this many at a time."""


def matching(
    db: Connection, user: str, query: str, now: Seconds, count: int, *, every: bool
) -> list[str]:
    """The ids of articles with `every` word of the query, or else with any.

    The newest `RANKED` matches come first, best first, and then the next newest `RANKED`.
    """
    if not (wanted := parse_query(query)):
        return []
    rows, matches, quality = dialect_of(db).match(wanted, every)
    found = select(articles.c.id, quality, articles.c.time).where(matches, _findable(user, now))

    in_article = found.join_from(rows, articles, articles.c.number == rows.c.rowid)
    in_article = in_article.where(versions.has_main_text(user))
    if (theirs := listings.numbers_if_few(db, user, listings.FEW)) is not None:
        # Avoids reading other readers' rows. Adding 0 stops the planner from searching once per id.
        in_article = in_article.where((rows.c.rowid + 0).in_(theirs))
    in_other_text = (
        found.join_from(rows, texts, texts.c.number == -rows.c.rowid)
        .join(articles, articles.c.id == texts.c.article)
        .where(rows.c.rowid < 0)
        .where(
            origins.available_to(texts.c.origin, user) | (texts.c.origin == origins.of_user(user))
        )
    )

    depth = ceil(count / RANKED) * RANKED
    newest_first = in_article.order_by(rows.c.rowid.desc()), in_other_text.order_by(rows.c.rowid)
    ranked = sorted(
        (place // RANKED, -score, -time, id)
        for latest in newest_first
        for place, (id, score, time) in enumerate(db.execute(latest.limit(depth)).all())
    )
    return list(dict.fromkeys(id for *_, id in ranked))[:count]


def sign_bits_after(
    db: Connection, turn: int, words: int, count: int
) -> tuple[int, NDArray[np.int64], NDArray[np.uint64]]:
    """The sign bits indexed after sequence number `turn`, newest first.

    Returns the latest sequence number, the article numbers, and bits of shape (articles, words).
    """
    # Rows of another length come from an earlier encoder, and are about to be replaced.
    query = select(signs).where(signs.c.turn > turn, func.length(signs.c.bits) == 8 * words)
    rows = db.execute(query.order_by(signs.c.turn.desc()).limit(count)).all()
    numbers = np.array([number for _, number, _ in rows], np.int64)
    bits = np.frombuffer(b"".join(bits for *_, bits in rows), np.uint64).reshape(-1, words)
    return rows[0].turn if rows else turn, numbers, bits


def vectors(db: Connection, user: str, numbers: Collection[int], now: Seconds) -> dict[str, Floats]:
    """By id, the vectors of the articles with these numbers that the user's search may return."""
    query = select(articles.c.id, articles.c.vector).where(
        articles.c.number.in_(VALUES), _findable(user, now), articles.c.vector.is_not(None)
    )
    return {id: np.frombuffer(vector, "<f4") for id, vector in rows_for(db, query, numbers)}


def _findable(user: str, now: Seconds) -> ColumnElement[bool]:
    """What a search may return: visible articles, except the user's interest descriptions."""
    return or_(offered_to(user) & (articles.c.time <= now), read_or_starred_by(user))
