"""A real `serve` process, and the lightest client that can time it."""

import json
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from typing import Any

import numpy as np
import psutil

from mynews.domain.scopes import Scope
from mynews.service.install import Install
from mynews.service.people import keys
from mynews.settings import Settings
from tests.support.commands import started


class Client:
    def __init__(self, address: str, key: str = "") -> None:
        self.address, self._key = address, key
        self._connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self.seconds = 0.0
        """How long the last call took, until the whole answer had been received."""

    def another(self, key: str = "") -> "Client":
        return Client(self.address, key or self._key)

    def call(self, path: str, body: object = None) -> Any:
        return json.loads(self.send(path, body))

    def send(self, path: str, body: object = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        start = time.perf_counter()
        try:
            self._connection.request("POST" if data else "GET", path, data, self._headers)
            response = self._connection.getresponse()
            answer = response.read()
        except OSError:
            self._connection.close()
            raise
        self.seconds = time.perf_counter() - start
        if response.status >= 300:
            raise OSError(f"{path}: {response.status} {answer[:200]!r}")
        return answer

    def close(self) -> None:
        self._connection.close()


class Server(Client):
    def __init__(self, address: str, key: str, pid: int, ready: float) -> None:
        super().__init__(address, key)
        self.process, self.ready = psutil.Process(pid), ready

    @property
    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    @property
    def megabytes(self) -> float:
        return megabytes(self.process)


def megabytes(process: psutil.Process) -> float:
    """Resident, with all its children."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total / 2**20


def new_key(settings: Settings) -> str:
    with Install(settings) as install:
        return keys.create(install, f"benchmark {time.time_ns()}", list(Scope))


@contextmanager
def served(settings: Settings) -> Iterator[Server]:
    key, start = new_key(settings), time.perf_counter()
    with started(settings, "serve", "--no-refresh") as (process, address):
        with closing(Client(address)) as probe:
            probe.call("/healthz")
        with closing(Server(address, key, process.pid, time.perf_counter() - start)) as server:
            yield server


def spread(seconds: list[float]) -> str:
    median, p95 = 1000 * np.percentile(seconds, [50, 95])
    return f"median {median:.1f} ms, p95 {p95:.1f} ms"
