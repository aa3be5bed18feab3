"""Merging what a visitor did before logging in into the user that they turned out to be."""

from contextlib import closing

from mynews.errors import InputError
from mynews.service.install import Install
from mynews.service.people.erasing import copies_in_home
from mynews.store import accounts, log, states, users, visitors
from mynews.store.database import Database


def merge(install: Install, visitor: str, user: str) -> int:
    """Move the visitor's events to the user, and count them. An unknown visitor has none."""
    if visitor == user:
        raise InputError("A user cannot be merged into themselves.")
    with install.database.write() as db:
        if accounts.has_private_data(db, visitor):
            raise InputError(
                f"{visitor!r} has a password, feeds, imports or interests of their own. "
                "Only a user with nothing but events can be merged into another."
            )
        moved = visitors.merge(db, visitor, user)
    for file in copies_in_home(install):
        with closing(Database.from_file(file)) as copy:
            _merge_in_copy(copy, visitor, user)
    install.learner.catch_up()
    return moved


def _merge_in_copy(copy: Database, visitor: str, user: str) -> None:
    """So that erasing the user later finds the visitor's events there too."""
    with copy.write() as db:
        if users.known(db, visitor) and not accounts.has_private_data(db, visitor):
            visitors.merge(db, visitor, user)
            states.discard(db)
            visitors.anonymise(db, 0, log.head(db))
