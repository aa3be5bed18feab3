"""The part of format 3 that concerns experiments."""

import sqlalchemy as sa
from alembic import op


def upgrade() -> None:
    op.create_table(
        "experiments",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("name", sa.Text(), nullable=False, unique=True),
        sa.Column("variants", sa.JSON(), nullable=False),
        sa.Column("started", sa.Double(), nullable=False),
        sa.Column("stopped", sa.Double()),
    )
    op.create_index("experiments_by_stop", "experiments", ["stopped"])
    op.create_table(
        "experiment_counts",
        sa.Column("experiment", sa.Text(), primary_key=True),
        sa.Column("variant", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("unit", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("placement", sa.Text(), primary_key=True),
        sa.Column("user", sa.Text(), nullable=False),
        sa.Column("impressions", sa.BigInteger(), nullable=False),
        sa.Column("clicks", sa.BigInteger(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("experiment_counts_by_user", "experiment_counts", ["user"])
    tagged = sa.text("substr(request_id, 1, 2) = 'x-'")
    op.create_index(
        "log_by_experiment_list",
        "log",
        ["request_id"],
        sqlite_where=tagged,
        postgresql_where=tagged,
    )
