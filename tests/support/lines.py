"""A network line to a loopback server, which a test can really cut."""

import asyncio
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from tests.support.feeds import LOOPBACK


class Line:
    """A TCP relay. A service worker may ignore a browser's emulated offline mode, but not this."""

    def __init__(self, upstream):
        self.upstream = upstream
        self.is_cut = self.is_stalled = False
        self.lose_answer_to = b""
        """A request that holds these bytes arrives, and the line is cut as it is answered."""

    def __enter__(self):
        started = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=(self._run(started),))
        self._thread.start()
        started.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._ended.set)
        self._thread.join()

    async def _run(self, started):
        self._loop, self._ended = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._relay, LOOPBACK, 0)
        self.address = f"http://{LOOPBACK}:{server.sockets[0].getsockname()[1]}"
        started.set()
        await self._ended.wait()
        server.close()

    async def _relay(self, from_browser, to_browser):
        doomed = False

        async def pump(source, sink):
            nonlocal doomed
            try:
                while data := await source.read(65536):
                    if doomed and sink is to_browser:
                        self.is_cut, self.lose_answer_to = True, b""
                    if self.is_cut:
                        break
                    doomed |= bool(self.lose_answer_to) and self.lose_answer_to in data
                    if not self.is_stalled:
                        sink.write(data)
            finally:
                sink.close()

        with suppress(OSError, asyncio.CancelledError):
            port = urlsplit(self.upstream).port
            from_server, to_server = await asyncio.open_connection(LOOPBACK, port)
            await asyncio.gather(pump(from_browser, to_server), pump(from_server, to_browser))
        to_browser.close()
