"""Keeping the full-text index and the vector index up to date with the articles."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Row, delete, exists, insert, select

from mynews.engine.documents import Floats
from mynews.store.database import VALUES, chunks, rows_for
from mynews.store.dialects import WORDS, dialect_of
from mynews.store.search_text import searchable
from mynews.store.tables import articles, signs, texts, unindexed

INDEXED_CHARACTERS = 50_000
PAGE = 1_000

_WORDS = ("number", "title", "source", "summary", "body")
_QUEUE = insert(unindexed).from_select(
    ["number"],
    select(articles.c.number).where(
        articles.c.id.in_(VALUES), ~exists().where(unindexed.c.number == articles.c.number)
    ),
)
_VECTORS = select(articles.c.number, articles.c.vector).where(articles.c.vector.is_not(None))


def enqueue(db: Connection, ids: Collection[str]) -> None:
    """Queue articles for `index_words`. Indexing them at once would slow down storing a poll."""
    for part in chunks(ids):
        db.execute(_QUEUE, part)


def any_unindexed(db: Connection) -> bool:
    return db.execute(select(unindexed).limit(1)).first() is not None


def index_words(db: Connection, count: int) -> int:
    """Index up to `count` queued articles, and return how many were indexed."""
    numbers = db.scalars(select(unindexed).order_by(unindexed.c.number).limit(count)).all()
    _remove_words(db, numbers)
    # In ascending order, because FTS5 writes a new segment whenever the row id decreases.
    rows = select(*articles.c[_WORDS]).where(articles.c.number.in_(numbers))
    _add_words(db, db.execute(rows.order_by(articles.c.number)).all())
    db.execute(delete(unindexed).where(unindexed.c.number.in_(numbers)))
    return len(numbers)


def index_all_words(db: Connection) -> None:
    while index_words(db, PAGE):
        pass


def index_text(db: Connection, number: int) -> None:
    """Index a row of `texts`, replacing its earlier index entry."""
    remove_texts(db, [number])
    row = select(-texts.c.number, *texts.c[_WORDS[1:]]).where(texts.c.number == number)
    _add_words(db, db.execute(row).all())


def index_vectors(db: Connection, ids: Collection[str]) -> None:
    """Index the vectors of newly analysed articles, replacing their earlier index entries."""
    rows = rows_for(db, _VECTORS.where(articles.c.id.in_(VALUES)).order_by(articles.c.number), ids)
    db.execute(delete(signs).where(signs.c.number.in_([row.number for row in rows])))
    _add_sign_bits(db, rows)


def rebuild(db: Connection) -> None:
    """Rebuild both indexes, as is needed after copying a database."""
    for table in (WORDS, signs, unindexed):
        db.execute(delete(table))
    db.execute(insert(unindexed).from_select(["number"], select(articles.c.number)))
    index_all_words(db)
    for number in db.scalars(select(texts.c.number)).all():
        index_text(db, number)
    page, last = _VECTORS.order_by(articles.c.number).limit(PAGE), 0
    while rows := db.execute(page.where(articles.c.number > last)).all():
        _add_sign_bits(db, rows)
        last = rows[-1].number


def remove(db: Connection, numbers: Sequence[int]) -> None:
    _remove_words(db, numbers)
    for table in (signs, unindexed):
        db.execute(delete(table).where(table.c.number.in_(numbers)))


def remove_texts(db: Connection, numbers: Sequence[int]) -> None:
    _remove_words(db, [-number for number in numbers])


def sign_bits(vector: Floats) -> NDArray[np.uint64]:
    """The sign of each dimension as one bit, padded to whole 64-bit words."""
    packed = np.packbits(vector > 0).tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), np.uint64)


def _remove_words(db: Connection, numbers: Sequence[int]) -> None:
    for part in chunks(numbers):
        db.execute(delete(WORDS).where(WORDS.c.rowid.in_(VALUES)), part)


def _add_words(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> None:
    words: list[dict[str, object]] = []
    for number, title, source, summary, body in rows:
        text = f"{source}\n{summary}\n{body}"[:INDEXED_CHARACTERS]
        title = title[:INDEXED_CHARACTERS]
        words.append({"number": number, "title": searchable(title), "text": searchable(text)})
    if words:
        dialect_of(db).add_words(db, words)


def _add_sign_bits(db: Connection, rows: Sequence[Row[*tuple[Any, ...]]]) -> None:
    bits = [
        {"number": number, "bits": sign_bits(np.frombuffer(vector, "<f4")).tobytes()}
        for number, vector in rows
    ]
    if bits:
        db.execute(insert(signs), bits)
