"""Several serving processes on one listening socket. One that dies is started again."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from tempfile import TemporaryDirectory
from typing import Any

from mynews.api.metrics import SHARED_FOLDER
from mynews.errors import MyNewsError, SetupError
from mynews.server.balancing import ABSENT, Share
from mynews.server.run import run, start_logging
from mynews.service.install import Install
from mynews.settings import Settings
from mynews.web.app import Access

CHECK_SECONDS = 0.5
STOP_SECONDS = 30

logger = logging.getLogger(__name__)


def supervise(
    count: int,
    settings: Settings,
    listener: socket.socket,
    access: Access,
    *,
    polling: bool,
    on_ready: Callable[[], None],
) -> None:
    """Serve until told to stop. The first worker also runs the install's periodic tasks."""
    start_logging()
    context, stop = multiprocessing.get_context("spawn"), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    workers: dict[int, BaseProcess] = {}
    connections: Any = context.RawArray("i", count)

    def start(place: int) -> Connection:
        ours, theirs = context.Pipe(duplex=False)
        connections[place] = ABSENT
        arguments = settings, listener, access, polling, Share(place, connections), theirs
        workers[place] = context.Process(target=_work, args=arguments)
        with theirs:
            workers[place].start()
        return ours

    with TemporaryDirectory(prefix="mynews-metrics-") as metrics:
        os.environ[SHARED_FOLDER] = metrics
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers use the cores
        try:
            for pipe in [start(place) for place in range(count)]:
                if problem := _problem(pipe, stop):
                    raise SetupError(problem)
            if not stop.is_set():
                on_ready()
            while not stop.wait(CHECK_SECONDS):
                for place in [place for place, worker in workers.items() if not worker.is_alive()]:
                    logger.error("A worker ended with status %s.", workers[place].exitcode)
                    if problem := _problem(start(place), stop):
                        logger.error("%s", problem)
        finally:
            _end(list(workers.values()))


def _problem(pipe: Connection, stop: threading.Event) -> str:
    """Wait for a worker to start, and say why if it cannot."""
    with pipe:
        while not pipe.poll(CHECK_SECONDS) and not stop.is_set():
            pass
        with suppress(EOFError):
            return "" if stop.is_set() else str(pipe.recv())
    return "A worker ended while it was starting."


def _end(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(STOP_SECONDS)
        worker.kill()


def _work(
    settings: Settings,
    listener: socket.socket,
    access: Access,
    polling: bool,
    share: Share,
    pipe: Connection,
) -> None:
    def report(problem: str = "") -> None:
        with suppress(BrokenPipeError):  # the supervisor is already stopping
            pipe.send(problem)

    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
    try:
        with Install(settings) as install:
            run(install, listener, access, polling=polling, share=share, on_ready=report)
    except MyNewsError as error:
        report(str(error))


def _stop_with_supervisor() -> None:
    """Otherwise the workers of a supervisor that was killed would keep the port."""
    supervisor = multiprocessing.parent_process()
    assert supervisor is not None
    wait([supervisor.sentinel])
    os.kill(os.getpid(), signal.SIGTERM)
