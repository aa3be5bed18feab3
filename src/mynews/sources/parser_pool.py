"""Runs parsers in worker processes, each on one document at a time and within a time limit.

In a thread, parsing would hold the GIL and slow every page being served, and it could not be
stopped.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

from mynews.errors import InputError, LimitError, MyNewsError
from mynews.limits import PARSE_SECONDS

WORKERS = min(cpu_count(), 4)
IDLE_SECONDS = 30

Parsed = TypeVar("Parsed")


class _Worker:
    """A pool of one process, because a process that dies fails every task of its pool."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    def run(self, parse: Callable[..., Parsed], *arguments: object) -> Parsed:
        # Retry once, because the process may have been killed while idle, not by this document.
        for _ in range(2):
            try:
                return self._attempt(parse, *arguments)
            except BrokenProcessPool:
                self.stop()
            except MyNewsError:
                raise
            except Exception as error:
                kind = type(error).__name__
                raise InputError(f"the parser could not read it ({kind})") from error
        raise InputError("the parser crashed or ran out of memory while reading it")

    def _attempt(self, parse: Callable[..., Parsed], *arguments: object) -> Parsed:
        self._pool = self._pool or ProcessPoolExecutor(1, timeout=IDLE_SECONDS)
        task: Future[Parsed] = self._pool.submit(parse, *arguments)
        if not wait([task], PARSE_SECONDS).done:
            self.stop()
            raise LimitError(f"parsing it took longer than the limit of {PARSE_SECONDS:g} seconds")
        return task.result()

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None


# Documents queue for these threads, so the time limit starts only once a worker is free.
_threads = ThreadPoolExecutor(WORKERS, "parser")
# Last in, first out, so that a light load keeps only one process alive.
_idle = LifoQueue[_Worker]()
for _ in range(WORKERS):
    _idle.put(_Worker())


async def in_worker(parse: Callable[..., Parsed], *arguments: object) -> Parsed:
    """What `parse(*arguments)` returns. Any thread and any event loop may call this.

    A parser that overruns raises `LimitError`, and one that fails or dies raises `InputError`.
    """
    return await asyncio.wrap_future(_threads.submit(_run, parse, *arguments))


def stop_idle_workers() -> None:
    """Free their memory now. The next documents start new ones."""
    stopped = []
    with suppress(Empty):
        while True:
            stopped.append(_idle.get_nowait())
    for worker in stopped:
        worker.stop()
        _idle.put(worker)


def _run(parse: Callable[..., Parsed], *arguments: object) -> Parsed:
    worker = _idle.get()
    try:
        return worker.run(parse, *arguments)
    finally:
        _idle.put(worker)
