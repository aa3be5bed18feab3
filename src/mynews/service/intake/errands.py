"""A server's polling and analysis, sent to other processes when there is much to do.

Python runs one thread at a time, and a page gives up its turn at every row that it fetches. Beside
a busy thread it therefore takes several times as long. A process costs memory, so it is started
only for a big job, and leaves soon after.
"""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from loky import BrokenProcessPool, ProcessPoolExecutor

from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.intake.refresh import refresh
from mynews.settings import Settings
from mynews.store import documents, feeds

FEW_FEEDS = 5
FEW_ARTICLES = 50
ATTENDED_SECONDS = 60
"""Whoever posts or ingests articles analyses them, and is left this long to do it alone."""
IDLE_SECONDS = 20
NICENESS = 10

Job = Callable[[Install], object]

_own: dict[Settings, Install] = {}
"""In a worker, the install that it keeps open between jobs."""


class Errands:
    def __init__(self, install: Install) -> None:
        self._install = install
        self._workers: dict[Job, ProcessPoolExecutor] = {}

    def poll(self) -> None:
        with self._install.database.read() as db:
            due = len(feeds.due(db, now().timestamp(), self._install.leases.held(db)))
        if due:
            self._do(_poll, elsewhere=due > FEW_FEEDS)

    def analyse(self) -> None:
        with self._install.database.read() as db:
            pending = documents.count_pending(db)
            attended = documents.count_just_ingested(db, now().timestamp() - ATTENDED_SECONDS)
        if attended and attended >= pending:
            return
        self._do(_analyse, elsewhere=pending > FEW_ARTICLES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Every step of a job is a transaction, so it may be cut short.
        for worker in list(self._workers.values()):
            worker.shutdown(kill_workers=True)

    def _do(self, job: Job, elsewhere: bool) -> None:
        if not elsewhere:
            job(self._install)
            return
        if job not in self._workers:
            # Loky tidies up after a worker that we stop, and would warn of it on every Ctrl+C.
            os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
            self._workers[job] = ProcessPoolExecutor(1, timeout=IDLE_SECONDS, initializer=step_back)
        try:
            self._workers[job].submit(_in_worker, job, self._install.settings).result()
        except BrokenProcessPool:
            del self._workers[job]
            raise


def _poll(install: Install) -> None:
    refresh(install, now())


def _analyse(install: Install) -> None:
    install.analyst.analyse_pending()


def _in_worker(job: Job, settings: Settings) -> None:
    if settings not in _own:
        _own[settings] = Install(settings)
        _own[settings].database.yielding = True
    job(_own[settings])


def step_back() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the server stops its workers itself
    with suppress(AttributeError):  # Windows has no such call
        os.nice(NICENESS)
