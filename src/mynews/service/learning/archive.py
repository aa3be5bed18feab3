"""The engine's archive, backed by the database."""

import sys
from collections.abc import Container, Iterable

from mynews.domain.times import Seconds
from mynews.engine.archive import State
from mynews.engine.documents import Document
from mynews.engine.engine import STATE_VERSION
from mynews.service.learning.backlog import Backlogs, newest
from mynews.store import accounts, documents, listings, states, subscriptions
from mynews.store.database import Database


class SupersededError(Exception):
    """Another process has saved states from further along the log than this one has come."""


class StoredArchive:
    """Shows the database as it was at the engine's place in the log."""

    def __init__(self, database: Database, backlogs: Backlogs) -> None:
        self._database = database
        self._backlogs = backlogs
        self.applied = 0
        """The last log entry that the engine has finished with."""
        self._applying = 0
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

    def reader(self, user: str) -> State | None:
        with self._database.read() as db:
            saved = states.load(db, user, STATE_VERSION)
        if saved and saved.position > self.applied:
            raise SupersededError
        return saved.state if saved else None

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
