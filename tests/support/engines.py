"""An engine with its archive, driven in few words."""

import numpy as np

from mynews.domain.events import Action, Event, EventType
from mynews.domain.queries import Query
from mynews.domain.times import moment
from mynews.engine.archive import MemoryArchive
from mynews.engine.engine import Engine
from mynews.engine.tuning import Tuning
from tests.support.documents import NOON


class Install:
    def __init__(self, documents=(), **tuning):
        self.archive, self.tuning = MemoryArchive(), Tuning(**tuning)
        self.engine = Engine(self.archive, self.tuning)
        self.add(*documents)

    def add(self, *documents):
        for document in documents:
            self.archive.add([document])
            self.engine.add([document])

    def remove(self, *ids):
        self.archive.remove(ids)
        self.engine.remove(ids)

    def send(self, type, *ids, user="ann", at=NOON, **fields):
        self.engine.observe([Event(user, id, moment(at), type, **fields) for id in ids])

    def read(self, *ids, user="ann", **fields):
        self.archive.mark_read(user, ids)
        self.send(EventType.READ, *ids, user=user, **fields)

    def act(self, type, target, detail="", user="ann", at=NOON):
        self.engine.act(Action(user, type, target, moment(at), detail))

    def edition(self, user="ann", at=NOON, **query):
        return self.engine.recommend(user, at, Query(**query))

    def ids(self, user="ann", at=NOON, **query):
        return [pick.id for pick in self.edition(user, at, **query)]

    def checkpoint(self):
        """Saves the readers, and returns the shared state."""
        snapshot = self.engine.save()
        for user, state in snapshot.readers.items():
            snapshot.readers[user] = stored(state)
        self.archive.store(snapshot)
        self.engine.saved()
        return stored(snapshot.shared)

    def restart(self):
        self.engine = Engine(self.archive, self.tuning, self.checkpoint())


def count(topic, ids):
    return sum(id.startswith(topic) for id in ids)


def stored(value):
    """A copy such as a database gives back. It fails on anything that could not be stored."""
    if isinstance(value, dict):
        assert all(type(key) is str for key in value)
        return {key: stored(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [stored(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.copy()
    assert value is None or type(value) in (bool, int, float, str, bytes)
    return value
