"""What briefs need from the database: a reader's reads in a thread, and pointers to quotations."""

import zlib
from collections.abc import Collection
from typing import NamedTuple, Self

from sqlalchemy import Connection, bindparam, select

from mynews.domain.articles import Article, Sentence
from mynews.store.articles import visible
from mynews.store.database import VALUES, rows_for
from mynews.store.tables import articles, marks
from mynews.store.visibility import SHOWN_TO_ALL

_QUOTED_FIELDS = ("summary", "body", "title")
# A subquery, since with a join SQLite starts from all the user's marks and not from the threads.
_WEIGHT = select(marks.c.weight).where(
    marks.c.user == bindparam("user"), marks.c.article == articles.c.id, marks.c.separated.is_(None)
)
_OPENED = (
    select(articles.c.thread, articles.c.id, SHOWN_TO_ALL)
    .where(articles.c.thread.in_(VALUES), _WEIGHT.scalar_subquery() > 0)
    .order_by(articles.c.time.desc(), articles.c.number.desc())
)


class Pointer(NamedTuple):
    """Where a sentence stands in its report. It holds no text, so none outlives the report."""

    article: str
    field: str
    start: int
    end: int
    checksum: int
    new: bool

    @classmethod
    def to(cls, sentence: Sentence, report: Article) -> Self:
        text = sentence.text
        field = next(name for name in _QUOTED_FIELDS if text in getattr(report, name))
        start = getattr(report, field).index(text)
        return cls(report.id, field, start, start + len(text), _checksum(text), sentence.new)

    def sentence(self, report: Article) -> Sentence | None:
        """None if the report has been edited there, or is now another feed's version."""
        text = getattr(report, self.field)[self.start : self.end]
        return Sentence(text, report.id, self.new) if _checksum(text) == self.checksum else None


def opened(
    db: Connection, user: str, viewer: str | None, threads: Collection[str]
) -> dict[str, list[str]]:
    """By thread, the ids that the user has opened and `viewer` may see, the latest first."""
    rows = rows_for(db, _OPENED, threads, user=user)
    # Asked apart, since building one reader's condition takes longer than either query does.
    restricted = [id for _, id, is_shown_to_all in rows if not is_shown_to_all]
    permitted = visible(db, viewer, restricted) if restricted and viewer is not None else ()
    found: dict[str, list[str]] = {}
    for thread, id, is_shown_to_all in rows:
        if is_shown_to_all or id in permitted:
            found.setdefault(thread, []).append(id)
    return found


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
