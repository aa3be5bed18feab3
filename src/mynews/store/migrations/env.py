"""Alembic runs this file to apply the migrations in `versions`."""

from alembic import context

from mynews.store.database import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
