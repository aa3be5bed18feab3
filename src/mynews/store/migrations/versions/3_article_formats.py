"""Format 3: each article's format, language and URL section, and what an edition left out.

Articles that were analysed before have "" for all three.
"""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    for name in ("format", "language", "url_section"):
        op.add_column("articles", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    op.add_column("editions", sa.Column("left_out", sa.JSON(none_as_null=True)))
