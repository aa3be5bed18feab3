"""The database's format version, and the migrations that lead to the present one."""

import threading

from sqlalchemy import Connection, inspect

FORMAT = 2
VERSION_TABLE = "format_version"

# Alembic keeps the running migration in module globals.
_ALEMBIC = threading.Lock()


def stored_format(db: Connection) -> int:
    """The database's format version, or 0 if it is new."""
    if not inspect(db).has_table(VERSION_TABLE):
        return 0
    return int(db.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar() or 0)


def migrate(db: Connection) -> None:
    """Apply the missing migrations inside the caller's transaction: all of them, or none."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "mynews.store:migrations")
    with _ALEMBIC:
        command.upgrade(config, "head")
