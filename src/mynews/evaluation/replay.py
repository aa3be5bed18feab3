"""Playing a timeline through the engine that serves."""

import heapq
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from mynews.domain.events import Event
from mynews.domain.times import Seconds, moment
from mynews.engine.archive import Snapshot, State
from mynews.engine.documents import Document
from mynews.engine.engine import Engine
from mynews.engine.ranking.ranker import Ranker
from mynews.evaluation.timeline import Step, Timeline
from mynews.evaluation.trials import Trial
from mynews.service.progress import Progress, silent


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

    def reader(self, user: str) -> State | None:
        return self._readers.get(user)

    def has_account(self, user: str) -> bool:
        return user in self.accounts

    def latest(
        self, user: str | None, before: Seconds, count: int, marked: Container[str]
    ) -> list[Document]:
        unread = (d for d in self._documents.values() if d.time <= before and d.id not in marked)
        return heapq.nlargest(count, unread, key=lambda document: (document.time, document.id))


class Replay:
    """Iterating stops at each trial, with `engine` knowing all that came before it and no more.

    Asking for a ranking teaches the engine nothing, so any number of rankers can share a replay.
    """

    def __init__(
        self, timeline: Timeline, rankers: Mapping[str, Ranker], progress: Progress = silent
    ) -> None:
        self._timeline, self._progress = timeline, progress
        self._archive = MemoryArchive()
        self.engine = Engine(self._archive, rankers)

    def __iter__(self) -> Iterator[Trial]:
        steps = self._timeline.steps
        for done, step in enumerate(steps):
            self._progress("Replaying", done, len(steps))
            self._prepare(step)
            if step.trial:
                yield step.trial
            self.engine.observe(step.events)

    def _prepare(self, step: Step) -> None:
        if step.regrouped:
            self._archive.add(step.regrouped)
            self.engine.regroup(step.regrouped)
        if step.documents:
            self._archive.add(step.documents)
            self.engine.add(step.documents)
        for user, history in step.histories.items():
            # Dated long ago, they teach the reader's profile but are do not count as popular now.
            long_ago = moment(self._timeline.history_time)
            self.engine.observe([Event(user, article, long_ago) for article in history])
