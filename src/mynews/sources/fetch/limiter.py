"""Limits on concurrent requests, per host and in total, and pauses after HTTP 429 or 503."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from yarl import URL

from mynews.sources.fetch.errors import FetchError, describe_status
from mynews.sources.times import time_or_none

CONNECTIONS = 64
CONNECTIONS_PER_HOST = 6
LONGEST_PAUSE = 24 * 3600.0
_DEFAULT_PAUSE = 60.0


class HostLimiter:
    """Decides when a request may start. A host is a name and a port."""

    def __init__(self, max_hold_seconds: float) -> None:
        self._max_hold_seconds = max_hold_seconds
        self._all = asyncio.Semaphore(CONNECTIONS)
        self._hosts: dict[URL, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(CONNECTIONS_PER_HOST)
        )
        self._pauses: dict[URL, tuple[float, int]] = {}

    @asynccontextmanager
    async def acquire(self, url: URL) -> AsyncIterator[None]:
        """Wait for a free slot, or raise if the host is paused."""
        host = url.origin()
        async with self._slot(self._hosts[host]), self._slot(self._all):
            until, status = self._pauses.get(host, (0.0, 0))
            if (left := until - time.monotonic()) > 0:
                message = f"{url.host} has asked for a pause ({describe_status(status)})"
                raise FetchError(message, status, left)
            yield

    def pause(self, url: URL, status: int, retry_after: str) -> float | None:
        """Pause the host if this response asks for it, and return the pause in seconds."""
        if status not in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            return None
        seconds = _seconds(retry_after.strip())
        if seconds is None:
            if status == HTTPStatus.SERVICE_UNAVAILABLE:
                return None  # one broken feed does not mean that the host is down
            seconds = _DEFAULT_PAUSE
        seconds = min(seconds, LONGEST_PAUSE)
        self._pauses[url.origin()] = (time.monotonic() + seconds, status)
        return seconds

    @asynccontextmanager
    async def _slot(self, slots: asyncio.Semaphore) -> AsyncIterator[None]:
        """Hold a slot for at most `max_hold_seconds`, so that stalled feeds do not block others."""
        await slots.acquire()
        held = True

        def release() -> None:
            nonlocal held
            if held:
                held = False
                slots.release()

        timer = asyncio.get_running_loop().call_later(self._max_hold_seconds, release)
        try:
            yield
        finally:
            timer.cancel()
            release()


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a count of seconds or a date (RFC 9110, section 10.2.3)."""
    if retry_after.isdecimal():
        return float(retry_after)
    date = time_or_none(retry_after)
    return max(date.timestamp() - time.time(), 0.0) if date else None
