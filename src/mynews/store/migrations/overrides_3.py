"""The part of format 3 that holds editors' overrides."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "overrides",
        sa.Column("article", sa.Text(), primary_key=True),
        sa.Column("action", sa.Text(), primary_key=True),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("until", sa.Double()),
        sa.Column("position", sa.Integer()),
        sa.Column("factor", sa.Double()),
        sqlite_with_rowid=False,
    )
    op.create_index("overrides_by_number", "overrides", ["number"])
