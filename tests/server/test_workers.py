"""`serve --workers`, as real processes."""

import re
import socket
import time
from contextlib import ExitStack

import httpx2
import psutil

from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import keys
from mynews.settings import Settings
from tests.support.commands import run, started, workers_of
from tests.support.news import newsroom

SERVE = "serve", "--no-refresh", "--workers", "2"


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Site:
    def __init__(self, install, address):
        self._address = address
        self._headers = {"Authorization": f"Bearer {keys.create(install, 'site')}"}
        ingest_articles(install, newsroom(at=now()), now())

    def call(self, path, events=None):
        """On a new connection."""
        options = {"headers": self._headers, "json": events, "timeout": 90}
        method = "POST" if events else "GET"
        return httpx2.request(method, self._address + path, **options).raise_for_status()

    def read_the_top_story(self):
        top = self.call("/api/v1/users/ann/recommendations").json()["items"][0]["id"]
        self.call("/api/v1/events", [{"user": "ann", "article": top}])
        return top


def test_a_click_through_one_worker_counts_in_the_other_and_metrics_add_up(tmp_path):
    settings = Settings(home=tmp_path, encoder="lexical")
    with Install(settings) as install, started(settings, *SERVE) as (server, address):
        site, (first, second), read = Site(install, address), workers_of(server), set()
        # A stopped worker accepts no connection, so the other must answer.
        for idle in (first, second, first):
            with install.database.write():  # so that it is not stopped with the write lock
                idle.suspend()
                eventually(lambda idle=idle: idle.status() == psutil.STATUS_STOPPED)
            try:
                read.add(site.read_the_top_story())
            finally:
                idle.resume()
        metrics = site.call("/metrics").text
    assert len(read) == 3
    assert re.findall(r'seconds_count\{route="add_events".*\} (\S+)', metrics) == ["3.0"]


def test_connections_that_come_together_are_spread_over_the_workers(tmp_path):
    def held(worker):
        return sum(each.status == psutil.CONN_ESTABLISHED for each in worker.net_connections())

    settings = Settings(home=tmp_path, encoder="lexical")
    with started(settings, *SERVE) as (server, address), ExitStack() as stack:
        port, workers = httpx2.URL(address).port, workers_of(server)
        for _ in range(40):
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        eventually(lambda: sum(map(held, workers)) == 40)
        assert min(map(held, workers)) >= 10


def test_a_worker_that_dies_is_replaced_and_all_stop_with_the_server(install):
    with started(install.settings, *SERVE) as (server, address):
        site, workers = Site(install, address), workers_of(server)
        top = site.read_the_top_story()
        for worker in workers:
            worker.kill()
            eventually(lambda worker=worker: has_ended(worker))
        assert site.read_the_top_story() != top
        eventually(lambda: len(workers_of(server)) == 2)
        workers = workers_of(server)
    assert server.returncode == 0
    assert all(map(has_ended, workers))


def test_workers_stop_when_the_server_is_killed(tmp_path):
    settings = Settings(home=tmp_path, encoder="lexical")
    with started(settings, *SERVE) as (server, _):
        workers = workers_of(server)
        assert len(workers) == 2
        server.kill()
        eventually(lambda: all(map(has_ended, workers)))


def test_a_worker_that_cannot_start_ends_the_server_with_its_reason(install, tmp_path):
    other = install.settings.model_copy(update={"encoder": str(tmp_path)})
    with install.analysis.method.held():
        finished = run(other, *SERVE, "--port", "0", timeout=120)
    assert finished.returncode == 1
    assert finished.stderr.count("A running server analyses articles with lexical") == 1
    assert "Traceback" not in finished.stderr
