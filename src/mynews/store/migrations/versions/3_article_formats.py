"""Format 3: more of each article's analysis, such as its thread, and what an edition left out.

The latest articles, and those that teach a reader's model, are queued to be analysed again.
"""

import sqlalchemy as sa
from alembic import op

from mynews.store.migrations import events_3, experiments_3, overrides_3, syncing_3

revision = "3"
down_revision = "2"


def upgrade() -> None:
    experiments_3.upgrade()
    _add_mail()
    overrides_3.upgrade()
    for name in ("format", "language", "url_section"):
        op.add_column("articles", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    op.add_column("articles", sa.Column("subjects", sa.LargeBinary()))
    op.add_column("articles", sa.Column("thread", sa.Text(), nullable=False, server_default=""))
    op.add_column("articles", sa.Column("former_groups", sa.JSON(none_as_null=True)))
    op.execute("UPDATE articles SET thread = story")
    op.create_index("articles_by_thread", "articles", ["thread"])
    for table in ("articles", "texts"):
        for name in ("author", "comments", "media"):
            op.add_column(table, sa.Column(name, sa.Text(), nullable=False, server_default=""))
    # The next poll then reads each feed whole, and its stored articles gain these fields.
    op.execute("UPDATE feeds SET etag = '', last_modified = '', digest = NULL")
    op.add_column("editions", sa.Column("left_out", sa.JSON(none_as_null=True)))
    syncing_3.upgrade()
    events_3.upgrade()
    _keep_states_by_version()
    op.execute("""
        UPDATE articles SET pending = TRUE
        WHERE number IN (SELECT number FROM articles ORDER BY time DESC LIMIT 10000)
        OR id IN (SELECT target FROM log WHERE type = 'describe')
        OR id IN (
            SELECT article FROM marks WHERE weight > 0 OR starred IS NOT NULL OR rating IS NOT NULL
            ORDER BY coalesce("read", starred, 0) DESC LIMIT 10000
        )
    """)
    # With this set, everything is learned again from the log once the last has been analysed.
    op.execute("DELETE FROM meta WHERE name = 're-encoding'")
    op.execute("""
        INSERT INTO meta (name, value) SELECT 're-encoding', 'yes'
        WHERE EXISTS (SELECT 1 FROM articles)
    """)


def _keep_states_by_version() -> None:
    """The stored ones are an earlier model's, and are learned again from the log."""
    op.drop_table("states")
    op.create_table(
        "states",
        sa.Column("user", sa.Text(), primary_key=True),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.Integer(), primary_key=True),
        sa.Column("checksum", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )


def _add_mail() -> None:
    op.create_table(
        "recipients",
        sa.Column("user", sa.Text(), primary_key=True),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False, unique=True),
        sa.Column("served", sa.Double()),
        sa.Column("edition", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("retry", sa.Double(), nullable=False),
        sa.Column("sent", sa.Double()),
        sa.Column("problem", sa.Text(), nullable=False),
    )
    op.create_table(
        "mailboxes",
        sa.Column("user", sa.Text(), primary_key=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("host", sa.Text(), nullable=False),
        sa.Column("port", sa.Integer(), nullable=False),
        sa.Column("security", sa.Text(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("password", sa.Text(), nullable=False),
        sa.Column("folder", sa.Text(), nullable=False),
        sa.Column("validity", sa.BigInteger()),
        sa.Column("last_uid", sa.BigInteger(), nullable=False),
        sa.Column("failed_uid", sa.BigInteger(), nullable=False),
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("succeeded", sa.Double()),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("skipped", sa.JSON(), nullable=False),
    )
