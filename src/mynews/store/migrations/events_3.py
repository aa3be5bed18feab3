"""The part of format 3 that concerns events: placements, dwell times, merges and browser tokens."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("log", sa.Column("placement", sa.Text()))
    for table in ("log", "marks"):
        op.add_column(table, sa.Column("dwell", sa.Double()))
    op.add_column("log", sa.Column("merged", sa.BigInteger()))
    merged = sa.text("merged IS NOT NULL")
    op.create_index("log_by_merge", "log", ["merged"], sqlite_where=merged, postgresql_where=merged)
    merge = sa.text("kind = 'merge'")
    op.create_index("log_merges", "log", ["target"], sqlite_where=merge, postgresql_where=merge)
    op.drop_index("marks_by_star", "marks")
    starred, columns = sa.text("starred IS NOT NULL"), ["user", "starred"]
    op.create_index(
        "marks_by_star", "marks", columns, sqlite_where=starred, postgresql_where=starred
    )
    op.create_index("tokens_by_user", "tokens", ["user"])
    op.create_index("tokens_by_expiry", "tokens", ["expires"])
