"""An engine with its archive, driven in few words."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from mynews.domain.events import Action, Event, EventType
from mynews.domain.queries import Query
from mynews.domain.times import moment
from mynews.engine.engine import Engine, EngineConfig
from mynews.evaluation.replay import MemoryArchive
from mynews.service.rankers import available_rankers, offered_names
from tests.support.documents import NOON

RANKERS = offered_names({})


def configured(config, **settings):
    """The config with each setting changed, in whichever of its parts has that field."""
    values = {field.name: getattr(config, field.name) for field in fields(config)}
    parts = {name: configured(v, **settings) for name, v in values.items() if is_dataclass(v)}
    return replace(config, **parts, **{name: settings[name] for name in settings if name in values})


class Install:
    def __init__(self, documents=(), rankers=None, **settings):
        self.archive, self.config = MemoryArchive(), configured(EngineConfig(), **settings)
        self.rankers = available_rankers(rankers or {})
        self.engine = Engine(self.archive, self.rankers, self.config)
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
        self.send(EventType.READ, *ids, user=user, **fields)

    def open_edition(self, wants, user="ann", at=NOON, **query):
        """Sees every story of an edition, and reads those whose ids start with `wants`."""
        ids, fields = self.ids(user, at, **query), {"user": user, "request_id": str(at)}
        for position, id in enumerate(ids):
            self.send(EventType.SHOWN, id, at=at, position=position, **fields)
        self.read(*(id for id in ids if id.startswith(wants)), at=at + 60, **fields)
        return ids

    def act(self, type, target, detail="", user="ann", at=NOON):
        self.engine.act(Action(user, type, target, moment(at), detail))

    def edition(self, user="ann", at=NOON, **query):
        return self.engine.recommend(user, at, Query(**query))

    def ids(self, user="ann", at=NOON, **query):
        return [pick.id for pick in self.edition(user, at, **query)]

    def rank(self, user, ids, at=NOON, ranker="default"):
        return self.engine.rank(user, ids, at, Query(ranker=ranker))

    def checkpoint(self):
        """Saves the readers, and returns the shared state."""
        snapshot = self.engine.save()
        for user, state in snapshot.readers.items():
            snapshot.readers[user] = stored(state)
        self.archive.store(snapshot)
        self.engine.saved()
        return stored(snapshot.shared)

    def restart(self):
        self.engine = Engine(self.archive, self.rankers, self.config, state=self.checkpoint())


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
