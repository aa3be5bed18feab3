"""Looking for what is left of a user."""

from sqlalchemy import inspect

MARKER = "zebulonq"
"""No stemmer changes it, so it is the same in the index of words."""


def traces(install, *folders):
    """The files and tables that hold the marker."""
    files = [file for top in (install.settings.home, *folders) for file in top.rglob("*")]
    found = [f.name for f in files if f.is_file() and MARKER.encode() in f.read_bytes().lower()]
    if install.settings.database_url:
        with install.database.read() as db:
            for table in inspect(db).get_table_names():
                rows = db.exec_driver_sql(f"SELECT * FROM {table}").all()
                found += [table] * (MARKER in repr(rows).lower())
    return found
