"""Backing up, restoring and moving an install. A backup is an SQLite database of its own."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from mynews.domain.times import now
from mynews.errors import InputError, StoreError
from mynews.service.install import Install
from mynews.store import copy
from mynews.store.database import Database


def backup(install: Install, file: Path) -> None:
    """Write one moment of the install to a new file, without holding up its writers."""
    if file.exists():
        raise InputError(f"{file} exists already, and a backup never replaces a file.")
    if not file.parent.is_dir():
        raise InputError(f"{file}: there is no folder {file.parent}.")
    # The file appears whole or not at all.
    with TemporaryDirectory(dir=file.parent, prefix=".mynews-backup-") as folder:
        draft = Path(folder, "draft.db")
        with closing(Database.at(draft)) as target:
            _copy(install.database, target)
        draft.chmod(0o600)
        draft.rename(file)


def restore(install: Install, file: Path) -> Path | None:
    """Replace everything with a backup. Return the backup first made of what was there, if any."""
    with TemporaryDirectory(dir=install.settings.home) as folder:
        # Opening may migrate it, so a copy is opened.
        draft = shutil.copyfile(file, Path(folder, "restoring.db"))
        try:
            source = Database.at(draft)
        except StoreError as error:
            raise InputError(str(error).replace(str(draft), str(file))) from error
        with closing(source):
            if faults := source.faults():
                raise InputError(f"{file} is damaged: {faults[0]}")
            if _is_empty(source):
                raise InputError(f"{file} is not a backup of MyNews, or holds nothing.")
            replaced = None
            # Writers wait from here, or what they were promised could end up in neither copy.
            with source.snapshot() as reading, install.database.write() as writing:
                if not copy.is_empty(writing):
                    name = f"before-restore-{now():%Y%m%dT%H%M%S.%f}.db"
                    backup(install, replaced := install.settings.home / name)
                copy.replace_all(reading, writing)
    return replaced


def move(install: Install, url: str) -> None:
    """Copy the install into an empty database, such as PostgreSQL. The source stays as it is."""
    with closing(Database.named(url)) as target:
        if not _is_empty(target):
            raise InputError(f"The database {target.name} is in use already.")
        _copy(install.database, target)


def _copy(source: Database, target: Database) -> None:
    with source.snapshot() as reading, target.write() as writing:
        copy.replace_all(reading, writing)


def _is_empty(database: Database) -> bool:
    with database.read() as db:
        return copy.is_empty(db)
