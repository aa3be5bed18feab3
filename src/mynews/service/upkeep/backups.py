"""Backing up, restoring and moving an install. A backup is an SQLite database of its own."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from mynews.domain.times import now
from mynews.errors import InputError, StoreError
from mynews.service.install import Install
from mynews.service.people.erasing import BEFORE_RESTORE, erase_from_copy
from mynews.store import copy, erasures, mailboxes, recipients
from mynews.store.database import Database


def backup(install: Install, file: Path) -> None:
    """Write a snapshot of the install to a new file, without blocking its writers."""
    if file.exists():
        raise InputError(f"{file} exists already, and a backup never replaces a file.")
    if not file.parent.is_dir():
        raise InputError(f"{file}: there is no folder {file.parent}.")
    with _draft(install, file) as (draft, target):
        with target.read() as copied:
            last_erasure = erasures.latest(copied)
        target.truncate_wal()  # so that closing it, under the write lock, has nothing left to copy
        while True:
            # A user who was erased during the backup must be erased from it too.
            with install.database.write() as db:
                with target.read() as copied:
                    erased = erasures.users_in_copy(db, copied, last_erasure)
                last_erasure = erasures.latest(db)
                if not erased:
                    _finalise(draft, target, file)
                    break
            for user in erased:
                erase_from_copy(target, user)
    install.tidy()


def restore(install: Install, file: Path) -> Path | None:
    """Replace the install's data with a backup. Return a backup of the old data, if it had any."""
    with TemporaryDirectory(dir=install.settings.home) as folder:
        # Opening may migrate it, so a copy is opened.
        draft = shutil.copyfile(file, Path(folder, "restoring.db"))
        try:
            source = Database.from_file(draft)
        except StoreError as error:
            raise InputError(str(error).replace(str(draft), str(file))) from error
        with closing(source):
            if faults := source.integrity_errors():
                raise InputError(f"{file} is damaged: {faults[0]}")
            if _is_empty(source):
                raise InputError(f"{file} is not a backup of MyNews, or holds nothing.")
            replaced = None
            # Block writers from here, or an acknowledged write could end up in neither copy.
            with source.snapshot() as reading, install.database.write() as writing:
                if not copy.is_empty(writing):
                    replaced = (
                        install.settings.home / f"{BEFORE_RESTORE}{now():%Y%m%dT%H%M%S.%f}.db"
                    )
                    with _draft(install, replaced) as (file_so_far, target):
                        _finalise(file_so_far, target, replaced)
                connected = mailboxes.every(writing)
                copy.replace_all(reading, writing)
                mailboxes.restore_passwords(writing, connected)
                # What was owed when the backup was made has been mailed since.
                recipients.skip_until(writing, now().timestamp())
    return replaced


def move(install: Install, url: str) -> None:
    """Copy the install into an empty database, such as PostgreSQL. The source stays as it is."""
    with closing(Database.from_url(url)) as target:
        if not _is_empty(target):
            raise InputError(f"The database {target.name} is in use already.")
        _copy(install.database, target, mail_passwords=True)


@contextmanager
def _draft(install: Install, file: Path) -> Iterator[tuple[Path, Database]]:
    """A temporary copy of the install beside `file`, so that it can be renamed atomically."""
    with TemporaryDirectory(dir=file.parent, prefix=".mynews-backup-") as folder:
        draft = Path(folder, "draft.db")
        with closing(Database.from_file(draft)) as target:
            _copy(install.database, target, mail_passwords=False)
            yield draft, target


def _finalise(draft: Path, target: Database, file: Path) -> None:
    target.close()
    draft.chmod(0o600)
    draft.rename(file)


def _copy(source: Database, target: Database, mail_passwords: bool) -> None:
    with source.snapshot() as reading, target.write() as writing:
        copy.replace_all(reading, writing, mail_passwords)


def _is_empty(database: Database) -> bool:
    with database.read() as db:
        return copy.is_empty(db)
