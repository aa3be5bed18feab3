"""Playing a timeline through the engine that serves."""

import heapq
import math
import sqlite3
import weakref
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from mynews.domain.events import Event
from mynews.domain.times import Seconds, moment
from mynews.engine.archive import SavedUser, Snapshot, State
from mynews.engine.documents import Document
from mynews.engine.engine import Engine
from mynews.engine.ranking.ranker import Ranker
from mynews.errors import StoreError
from mynews.evaluation.timeline import Timeline
from mynews.evaluation.trials import Trial
from mynews.service.progress import Progress, silent
from mynews.store.states import pack, unpack

MOST_UNSAVED_READERS = 10_000


class MemoryArchive:
    """An archive without a database.

    Add each article when the engine is given it and no sooner, or the future leaks in.
    """

    def __init__(self) -> None:
        self.accounts: set[str] = set()
        self._documents: dict[str, Document] = {}
        self._readers: dict[str, State] = {}

    def add(self, documents: Iterable[Document]) -> None:
        self._documents.update((document.id, document) for document in documents)

    def remove(self, ids: Iterable[str]) -> None:
        for article in ids:
            self._documents.pop(article, None)

    def store(self, snapshot: Snapshot) -> None:
        self._readers.update(snapshot.readers)

    def documents(self, ids: Sequence[str]) -> list[Document]:
        return [self._documents[id_] for id_ in ids if id_ in self._documents]

    def reader(self, user: str) -> SavedUser:
        return SavedUser(self._readers.get(user))

    def has_account(self, user: str) -> bool:
        return user in self.accounts

    def latest(
        self, user: str | None, before: Seconds, count: int, marked: Container[str]
    ) -> list[Document]:
        unread = (d for d in self._documents.values() if d.time <= before and d.id not in marked)
        return heapq.nlargest(count, unread, key=lambda document: (document.time, document.id))


class SpillingArchive(MemoryArchive):
    """Keeps saved readers in a temporary file, since a large log's would not fit in memory."""

    def __init__(self) -> None:
        super().__init__()
        # Without a name, SQLite makes a file only when it needs one, and deletes it on closing.
        self._file = sqlite3.connect("", check_same_thread=False)
        self._file.execute("CREATE TABLE readers (user TEXT PRIMARY KEY, state BLOB)")
        self._stored: set[str] = set()
        weakref.finalize(self, self._file.close)

    def store(self, snapshot: Snapshot) -> None:
        rows = ((user, pack(state)) for user, state in snapshot.readers.items())
        try:
            with self._file:
                self._file.executemany("INSERT OR REPLACE INTO readers VALUES (?, ?)", rows)
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"Cannot keep the replay's readers in a temporary file: {error}."
                " Set TMPDIR to a folder with more room."
            ) from error
        self._stored.update(snapshot.readers)

    def reader(self, user: str) -> SavedUser:
        if user not in self._stored:
            return SavedUser()
        found = self._file.execute("SELECT state FROM readers WHERE user = ?", [user])
        return SavedUser(unpack(found.fetchone()[0]))


class Replay:
    """Iterating stops at each trial, with `engine` knowing all that came before it and no more.

    Asking for a ranking teaches the engine nothing, so any number of rankers can share a replay.
    From `frozen_from` on it is given articles and histories, but no events.
    """

    def __init__(
        self,
        timeline: Timeline,
        rankers: Mapping[str, Ranker],
        progress: Progress = silent,
        frozen_from: Seconds = math.inf,
    ) -> None:
        self._timeline, self._progress, self._frozen_from = timeline, progress, frozen_from
        self._archive = SpillingArchive()
        self.engine = Engine(self._archive, rankers)

    def __iter__(self) -> Iterator[Trial]:
        steps = self._timeline.steps
        for done, step in enumerate(steps):
            self._progress("Replaying", done, len(steps))
            self.add(step.documents, step.regrouped)
            for user, history in step.histories.items():
                # Dated long ago, they teach the reader's profile but do not count as popular now.
                long_ago = moment(self._timeline.history_time)
                self.observe([Event(user, article, long_ago) for article in history])
            if step.trial:
                yield step.trial
            if step.at < self._frozen_from:
                self.observe(step.events)

    def add(self, documents: Sequence[Document], regrouped: Sequence[Document]) -> None:
        if regrouped:
            self._archive.add(regrouped)
            self.engine.regroup(regrouped)
        if documents:
            self._archive.add(documents)
            self.engine.add(documents)

    def observe(self, events: Sequence[Event]) -> None:
        self.engine.observe(events)
        if self.engine.unsaved > MOST_UNSAVED_READERS:
            self._archive.store(self.engine.save())
            self.engine.saved()
