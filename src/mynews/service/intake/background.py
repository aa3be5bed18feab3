"""How a process that works for the server keeps out of its way."""

import os
import signal
from contextlib import suppress

NICENESS = 10


def step_back() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, the server stops its workers itself
    with suppress(AttributeError):  # Windows has no such call
        os.nice(NICENESS)
