"""The real server, on a free loopback port, in a thread of the test's own process."""

import threading
from contextlib import contextmanager

import uvicorn

from mynews.server.run import address_of, config_for, listen
from mynews.web.app import Access


@contextmanager
def serving(install, access=None):
    """Yield the server's address. No periodic tasks run, so nothing is polled."""
    with listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(config_for(install, access or Access()))
        address = address_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
