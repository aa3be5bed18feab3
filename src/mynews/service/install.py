"""One open install: what every use case is given."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from mynews.engine.ranking.ranker import Ranker
from mynews.engine.ranking.registry import check_ranker
from mynews.errors import SetupError, StoreError
from mynews.service.learning import checkpoints
from mynews.service.learning.analysis_queue import AnalysisQueue
from mynews.service.learning.backlog import Backlogs
from mynews.service.learning.learner import Learner
from mynews.service.learning.neighbours import Neighbours
from mynews.service.leases import Leases
from mynews.service.throttle import Throttle
from mynews.settings import Settings
from mynews.store import clock, erasures
from mynews.store.database import Database


class Install:
    """The settings, the database, and what follows it in memory. Any thread may use it."""

    def __init__(self, settings: Settings, rankers: Mapping[str, Ranker] | None = None) -> None:
        self.own_rankers = dict(rankers or {})
        for name, ranker in self.own_rankers.items():
            check_ranker(name, ranker)
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"{settings.home} cannot be the home folder: {error}") from error
        self.settings = settings
        self.database = open_database(settings)
        self.leases = Leases(self.database, settings.home)
        self.backlogs = Backlogs(self.database)
        self.learner = Learner(self.database, self.backlogs, self.own_rankers)
        self.analysis = AnalysisQueue(self.database, settings, self.leases)
        self.neighbours = Neighbours(self.database)
        self.throttle = Throttle()
        self.tidy()

    def tidy(self) -> None:
        """Take a reading of the clock, finish any erasure and remove old checkpoints, if due."""
        with suppress(StoreError):
            with self.database.read() as db:
                clock_moved = clock.needs_reading(db)
            if clock_moved:
                with self.database.write_if_free() as db:
                    clock.record_reading(db)
            erasures.scrub(self.database)
            checkpoints.remove_unused(self.database, self.leases)

    def close(self) -> None:
        try:
            self.learner.close()
            with suppress(StoreError):  # the last checkpoint may have replaced a visitor's id
                erasures.scrub(self.database)
        finally:
            self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_database(settings: Settings) -> Database:
    if settings.database_url:
        return Database.from_url(settings.database_url)
    return Database.from_file(settings.home / "mynews.db")
