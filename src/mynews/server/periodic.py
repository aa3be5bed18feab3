"""The server's periodic tasks. Each has its own thread, so none waits for another."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mynews.domain.times import now
from mynews.errors import MyNewsError
from mynews.service.install import Install
from mynews.service.intake import full_text, newsletters
from mynews.service.intake.workers import BackgroundWorkers
from mynews.service.learning.checkpoints import TAIL_WORTH_SAVING
from mynews.service.learning.learner import Learner
from mynews.service.mail import sending
from mynews.service.reading import editions, steering
from mynews.service.upkeep.retention import prune
from mynews.web.mail import letters

WAIT_AFTER_FAILURE = 30
CHECKPOINT_DELAY = 1.0
"""Several times as long as other processes take to follow the log."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class PeriodicTask:
    name: str
    every_seconds: float
    work: Callable[[], object]


def engine_tasks(learner: Learner) -> list[PeriodicTask]:
    """What each serving process does for its own engine."""

    def save() -> None:
        learner.checkpoint(TAIL_WORTH_SAVING, CHECKPOINT_DELAY)

    def save_if_overdue() -> None:
        if learner.is_overdue:
            save()

    return [
        PeriodicTask("Following the log", 0.2, learner.catch_up),
        PeriodicTask("Saving a checkpoint", 60, save),
        PeriodicTask("Saving an overdue checkpoint", 1, save_if_overdue),
        PeriodicTask("Loading what was relearned", 1, learner.adopt_checkpoint),
    ]


def periodic_tasks(
    install: Install, workers: BackgroundWorkers, polling: bool
) -> list[PeriodicTask]:
    """What one process of a server does for the install."""
    tasks = [
        PeriodicTask("Relearning", 1, workers.relearn),
        PeriodicTask("Analysing articles", 1, workers.analyse),
        PeriodicTask("Making editions", 60, lambda: editions.make_due(install, now())),
        PeriodicTask("Tidying", 30, install.tidy),
        PeriodicTask(
            "Removing forgotten texts",
            3600,
            lambda: steering.remove_forgotten_texts(install, now()),
        ),
        PeriodicTask("Pruning", 6 * 3600, lambda: prune(install)),
    ]
    if install.settings.smtp_host:
        tasks.append(
            PeriodicTask(
                "Mailing editions", 20, lambda: sending.send_due(install, now, letters.edition)
            )
        )
    if polling:
        tasks.append(
            PeriodicTask("Checking mailboxes", 5, lambda: newsletters.check_due(install, now()))
        )
        tasks.append(PeriodicTask("Polling feeds", 2, workers.poll))
        tasks.append(
            PeriodicTask("Fetching full texts", 60, lambda: full_text.fetch_wanted(install))
        )
    return tasks


@contextmanager
def running(tasks: list[PeriodicTask]) -> Iterator[None]:
    stop = threading.Event()
    # Daemon threads are safe, since every step of a task is a transaction.
    threads = [threading.Thread(target=_repeat, args=(t, stop), daemon=True) for t in tasks]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(timeout=2)


def _repeat(task: PeriodicTask, stop: threading.Event) -> None:
    wait = min(task.every_seconds, 60)
    while not stop.wait(wait):
        try:
            task.work()
            wait = task.every_seconds
        except Exception as error:
            if stop.is_set():  # its worker was stopped
                return
            unexpected = not isinstance(error, MyNewsError)
            logger.error("%s failed: %s", task.name, error, exc_info=unexpected)
            wait = WAIT_AFTER_FAILURE
