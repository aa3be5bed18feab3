"""The server's periodic tasks. Each has its own thread, so none waits for another."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from mynews.domain.times import now
from mynews.errors import MyNewsError
from mynews.service.install import Install
from mynews.service.intake import full_text
from mynews.service.intake.errands import Errands
from mynews.service.learning.learner import TAIL_WORTH_SAVING
from mynews.service.reading import editions
from mynews.service.upkeep.retention import prune

WAIT_AFTER_FAILURE = 30

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Chore:
    name: str
    every_seconds: float
    work: Callable[[], object]


def chores(install: Install, errands: Errands, polling: bool) -> list[Chore]:
    listed = [
        Chore("Following the log", 0.5, install.learner.catch_up),
        Chore("Analysing articles", 1, errands.analyse),
        Chore("Saving a checkpoint", 60, lambda: install.learner.checkpoint(TAIL_WORTH_SAVING)),
        Chore("Making editions", 60, lambda: editions.make_due(install, now())),
        Chore("Tidying", 30, install.tidy),
        Chore("Pruning", 6 * 3600, lambda: prune(install)),
    ]
    if polling:
        listed.append(Chore("Polling feeds", 2, errands.poll))
        listed.append(Chore("Fetching full texts", 60, lambda: full_text.fetch_wanted(install)))
    return listed


@contextmanager
def doing(listed: list[Chore]) -> Iterator[None]:
    stop = threading.Event()
    # Daemon threads are safe, since every step of a task is a transaction.
    threads = [threading.Thread(target=_repeat, args=(c, stop), daemon=True) for c in listed]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(timeout=2)


def _repeat(chore: Chore, stop: threading.Event) -> None:
    wait = min(chore.every_seconds, 60)
    while not stop.wait(wait):
        try:
            chore.work()
            wait = chore.every_seconds
        except Exception as error:
            if stop.is_set():  # its worker was stopped
                return
            unexpected = not isinstance(error, MyNewsError)
            logger.error("%s failed: %s", chore.name, error, exc_info=unexpected)
            wait = WAIT_AFTER_FAILURE
