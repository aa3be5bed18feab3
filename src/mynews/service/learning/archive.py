"""The engine's archive, backed by the database."""

import sys
from collections.abc import Container, Iterable

from mynews.domain.times import Seconds
from mynews.engine.archive import SavedUser, UnusableStateError
from mynews.engine.documents import Document
from mynews.engine.engine import STATE_VERSION
from mynews.service.learning.backlog import Backlogs, newest
from mynews.store import accounts, documents, listings, profile_entries, states, subscriptions
from mynews.store.database import Database

PROVISIONAL_IMPRESSIONS = 2_000


class SupersededError(Exception):
    """Another process has saved states from further along the log than this one has come."""


class StoredArchive:
    """Shows the database as it was at the engine's place in the log."""

    def __init__(self, database: Database, backlogs: Backlogs, position: int) -> None:
        self._database = database
        self._backlogs = backlogs
        self.applied = position
        """The last log entry that the engine has finished with."""
        self._applying = position
        self._accounts: set[str] | None = None
        """Their names, read once for each run of entries."""

    @property
    def applying(self) -> int:
        """The last entry of those that the engine is being given."""
        return self._applying

    @applying.setter
    def applying(self, number: int) -> None:
        self._applying, self._accounts = number, None

    def documents(self, ids: Iterable[str]) -> list[Document]:
        with self._database.read() as db:
            found = documents.load(db, list(ids), self.applying)
        # What is hidden for good loses its text here, once, and not in each request of its readers.
        return [document.quotable_at(sys.float_info.max) for document in found]

    def reader(self, user: str) -> SavedUser:
        with self._database.read() as db:
            position, state = states.load(db, user, STATE_VERSION) or (0, None)
            if position > self.applied:
                is_whole = states.position(db, STATE_VERSION) >= position
                raise SupersededError if is_whole else UnusableStateError
            return SavedUser(state, profile_entries.events(db, user, position, self.applied))

    def has_account(self, user: str) -> bool:
        if self._accounts is None:
            with self._database.read() as db:
                self._accounts = accounts.account_names(db)
        return user in self._accounts

    def latest(
        self, user: str | None, before: Seconds, count: int, marked: Container[str]
    ) -> list[Document]:
        with self._database.read() as db:
            if user is not None and subscriptions.has_any(db, user):
                # For a user with few unread articles, SQL would scan a long way.
                numbers = newest(self._backlogs.of(user), before, count)
                found = listings.ids_of(db, user, numbers)
                ids = [found[number] for number in numbers if number in found]
            else:
                ids = documents.latest_unread(db, user, before, count)
            return documents.load(db, ids, self.applying)


class ProvisionalArchive(StoredArchive):
    """For an engine with no checkpoint behind it: each profile is learned from its user's log."""

    def reader(self, user: str) -> SavedUser:
        with self._database.read() as db:
            entries = profile_entries.history(db, user, self.applied, PROVISIONAL_IMPRESSIONS)
        return SavedUser(None, entries)
