"""Background workers: child processes that take a server's large jobs, such as polling.

A request thread releases the GIL at every row that it fetches, so beside a busy thread it takes
several times as long. A process costs memory, so it is started only for a large job, and exits
when idle.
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

MOST_FEEDS_IN_PROCESS = 5
MOST_ARTICLES_IN_PROCESS = 50
INGEST_GRACE_SECONDS = 60
"""The process that ingests articles also analyses them, so the server waits this long first."""
IDLE_SECONDS = 20
NICENESS = 10

Task = Callable[[Install], object]

_worker_installs: dict[Settings, Install] = {}
"""In a worker process, the install that stays open between tasks."""


class BackgroundWorkers:
    def __init__(self, install: Install) -> None:
        self._install = install
        self._workers: dict[Task, ProcessPoolExecutor] = {}

    def poll(self) -> None:
        with self._install.database.read() as db:
            due = len(feeds.due(db, now().timestamp(), self._install.leases.held(db)))
        if due:
            self._run(_poll, offload=due > MOST_FEEDS_IN_PROCESS)

    def analyse(self) -> None:
        with self._install.database.read() as db:
            pending = documents.count_pending(db)
            just_ingested = documents.count_just_ingested(
                db, now().timestamp() - INGEST_GRACE_SECONDS
            )
        if just_ingested and just_ingested >= pending:
            return
        self._run(_analyse, offload=pending > MOST_ARTICLES_IN_PROCESS)

    def relearn(self) -> None:
        if self._install.learner.is_provisional:
            self._run(_relearn, offload=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Every step of a task is a transaction, so killing a worker is safe.
        for worker in list(self._workers.values()):
            worker.shutdown(kill_workers=True)

    def _run(self, task: Task, offload: bool) -> None:
        if not offload:
            task(self._install)
            return
        if task not in self._workers:
            # Loky cleans up after a killed worker, and would warn of it on every Ctrl+C.
            os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
            self._workers[task] = ProcessPoolExecutor(
                1, timeout=IDLE_SECONDS, initializer=init_worker
            )
        try:
            self._workers[task].submit(_run_in_worker, task, self._install.settings).result()
        except BrokenProcessPool:
            del self._workers[task]
            raise


def _poll(install: Install) -> None:
    refresh(install, now())


def _analyse(install: Install) -> None:
    install.analysis.analyse_pending()


def _relearn(install: Install) -> None:
    install.learner.checkpoint()
    install.learner.close()


def _run_in_worker(task: Task, settings: Settings) -> None:
    if settings not in _worker_installs:
        _worker_installs[settings] = Install(settings)
        _worker_installs[settings].database.low_priority = True
    task(_worker_installs[settings])


def init_worker() -> None:
    """Lower this child process's priority, and ignore Ctrl+C."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the server stops its workers itself
    with suppress(AttributeError):  # Windows has no such call
        os.nice(NICENESS)
