"""The real server, on a free loopback port, in a thread of the test's own process."""

import threading
from contextlib import contextmanager

from mynews.server.run import address_of, listen, server_for
from mynews.web.app import Access


@contextmanager
def serving(install, access=None):
    """Yield the server's address. No periodic tasks run, so nothing is polled."""
    with listen("127.0.0.1", 0) as listener:
        server = server_for(install, access or Access())
        address = address_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
