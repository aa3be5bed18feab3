"""Running an import in the background: in a thread, or if it is large in a process of its own.

A busy thread would slow every page. Both are daemons, and end with the server: each step of an
import is a transaction, and running it again adds only what is missing.
"""

import logging
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from mynews.errors import MyNewsError
from mynews.service.install import Install
from mynews.service.intake.background import step_back
from mynews.service.intake.import_jobs import Job, Work, claim
from mynews.settings import Settings

WAIT_SECONDS = 2
"""A small import ends within this time, so its reader gets the result and no progress page."""

logger = logging.getLogger(__name__)


def start(install: Install, user: str, work: Work, is_large: Callable[[], bool]) -> None:
    """Start an account's import, and return when it ends or after `WAIT_SECONDS`."""
    claimed = ExitStack()
    job = Job(install, user, claimed.enter_context(claim(install, user, needs_account=True)))

    def supervise() -> None:
        with claimed, _logging_faults():
            with job.recording_errors():
                if is_large():
                    _run_in_process(install.settings, job, work)
                    return
            job.run(work)

    thread = threading.Thread(target=supervise, daemon=True)
    thread.start()
    thread.join(WAIT_SECONDS)


def _run_in_process(settings: Settings, job: Job, work: Work) -> None:
    # The arguments, which may hold a token, go through a pipe and not the command line.
    arguments = (settings, job.user, job.lease, work)
    process = multiprocessing.get_context("spawn").Process(
        target=_main, args=arguments, daemon=True
    )
    process.start()
    process.join()


def _main(settings: Settings, user: str, lease: str, work: Work) -> None:
    step_back()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with _logging_faults(), Install(settings) as install:
        install.database.yielding = True
        Job(install, user, lease).run(work)


def _exit_with_parent() -> None:
    """A server that is killed cannot stop this process."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


@contextmanager
def _logging_faults() -> Iterator[None]:
    """An error raised on purpose is the reader's to see, and may name their files and feeds."""
    try:
        with suppress(MyNewsError):
            yield
    except Exception:
        logger.exception("An import failed")
