"""The part of format 3 that concerns apps: deliveries, edition entries and scrolled reads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    _add_deliveries()
    _add_edition_entries()
    _clear_scrolled_reads()


def _add_deliveries() -> None:
    for table in ("articles", "postings"):
        op.add_column(
            table, sa.Column("delivered", sa.Double(), nullable=False, server_default="0")
        )
    op.execute("UPDATE articles SET delivered = arrived")
    op.execute("""
        UPDATE postings
        SET delivered = coalesce((SELECT arrived FROM articles WHERE id = postings.article), 0)
    """)
    op.create_index("articles_by_delivery", "articles", ["public", "delivered", "time", "number"])
    op.drop_index("postings_by_article")
    op.create_index("postings_by_article", "postings", ["article", "delivered"])
    op.create_index("postings_by_delivery", "postings", ["delivered"])


def _add_edition_entries() -> None:
    """An app that is logged in may hold any edition that has been sent."""
    entries = op.create_table(
        "edition_entries",
        sa.Column("user", sa.Text(), primary_key=True),
        sa.Column("number", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("article", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("made", sa.Double(), nullable=False),
        sa.Column("delivered", sa.Double(), nullable=False),
        sa.Column("starred", sa.Double()),
        sqlite_with_rowid=False,
    )
    sent = sa.text("""
        SELECT "user", number, made, slots FROM editions
        WHERE shown IS NOT NULL AND "user" IN (SELECT "user" FROM tokens WHERE kind = 'client')
    """).columns(slots=sa.JSON())
    rows = []
    for user, edition, made, slots in op.get_bind().execute(sent).all():
        number = 10**14 + edition * 10_000
        for rank, (ids, *_) in enumerate(slots):
            row = {"user": user, "number": number, "article": ids[0], "rank": rank}
            rows.append(row | {"made": made, "delivered": made})
            number += len(ids)
    op.bulk_insert(entries, rows)


def _clear_scrolled_reads() -> None:
    """Formats 1 and 2 logged an app's reads at 0.3, and the engine discounted those that came in a
    run. The engine now takes each weight as it is, so those reads are given the weight 0.
    """
    db = op.get_bind()
    reads = sa.text("""
        SELECT number, "user", target, at, request_id FROM log
        WHERE type = 'read' AND weight = 0.3 ORDER BY "user", number
    """)
    shown = sa.text("""
        SELECT request_id, target, position FROM log
        WHERE "user" = :user AND type = 'shown' AND position IS NOT NULL
    """)
    for user, rows in groupby(db.execute(reads).all(), lambda row: row.user):
        own = list(rows)
        positions = {(r, id): position for r, id, position in db.execute(shown, {"user": user})}
        by_list = defaultdict[str, list[tuple[float, int]]](list)
        for read in own:
            if (position := positions.get((read.request_id, read.target))) is not None:
                by_list[read.request_id].append((position, read.number))
        scrolled = set(_in_runs([(read.at, read.number) for read in own], step=10, least=13))
        for listed in by_list.values():
            scrolled.update(_in_runs(sorted(listed), step=1, least=8))
        if scrolled:
            cleared = sa.text("UPDATE log SET weight = 0 WHERE number = :number")
            db.execute(cleared, [{"number": number} for number in scrolled])


def _in_runs(points: Sequence[tuple[float, int]], step: float, least: int) -> Iterator[int]:
    """The numbers of the points in runs of `least` or more, each within `step` of the last."""
    start = 0
    for end in range(1, len(points) + 1):
        if end == len(points) or abs(points[end][0] - points[end - 1][0]) > step:
            if end - start >= least:
                yield from (number for _, number in points[start:end])
            start = end
