"""Erasing a user from the install, and from the copies of it that MyNews has made itself."""

import time
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Connection

from mynews.errors import NotFoundError, StoreError
from mynews.service.install import Install
from mynews.service.learning.learner import Learner
from mynews.store import accounts, erasures, states, tokens, users
from mynews.store.database import Database

BEFORE_RESTORE = "before-restore-"
"""The file name prefix of the backup that a restore leaves in the home folder."""
SCRUB_SECONDS = 2.0
"""How long to wait for open database reads to end. After that, `Install.tidy` scrubs later."""


def erase(install: Install, user: str) -> None:
    """Remove a user's account, history and private articles, and every checkpoint with them."""

    def delete_rows(db: Connection) -> None:
        erasures.add(db, user)
        users.erase(db, user)

    with install.database.read() as db:
        if not _user_exists(db, user):
            raise NotFoundError(f"There is no user named {user!r}.")
    # Use a separate learner, so that ranking is not blocked while this waits for the write lock.
    install.learner.checkpoint()
    Learner(install.database, install.backlogs, install.own_rankers).erase(user, delete_rows)
    for copy in copies_in_home(install):
        _erase_from_file(copy, user)
    deadline = time.monotonic() + SCRUB_SECONDS
    with suppress(StoreError):
        while not erasures.scrub(install.database) and time.monotonic() < deadline:
            time.sleep(0.05)


def copies_in_home(install: Install) -> list[Path]:
    return list(install.settings.home.glob(f"{BEFORE_RESTORE}*.db"))


def erase_from_copy(copy: Database, user: str) -> None:
    """Erase a user from a backup, and drop its checkpoint. A restore relearns from the log."""
    with copy.write() as db:
        if not _user_exists(db, user):
            return
        states.discard(db)
        users.erase(db, user)
    copy.vacuum()
    copy.truncate_wal()


def _erase_from_file(file: Path, user: str) -> None:
    try:
        with closing(Database.from_file(file)) as copy:
            erase_from_copy(copy, user)
    except StoreError as error:
        raise StoreError(f"{user!r} is erased, but not from a copy: delete it. {error}") from error


def _user_exists(db: Connection, user: str) -> bool:
    has_token = bool(tokens.every(db, tokens.TokenKind.BROWSER, user))
    return has_token or users.known(db, user) or accounts.find(db, user) is not None
