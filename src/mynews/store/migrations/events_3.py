"""The part of format 3 that concerns events: placements and dwell times."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.add_column("log", sa.Column("placement", sa.Text()))
    for table in ("log", "marks"):
        op.add_column(table, sa.Column("dwell", sa.Double()))
