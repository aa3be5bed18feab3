"""Many clients, many events and a change of model, beside an earlier release if there is one."""

import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from functools import partial

import numpy as np

from benchmarks.speed.client import Server
from benchmarks.speed.installs import Installs, Row, crowd_reads
from benchmarks.speed.releases import Release, compared, releases
from mynews.service.records import event_record
from mynews.settings import Settings
from tests.support import postgresql

CLIENTS, USERS, READS_EACH = 8, 2_000, 20
WARM_UP_SECONDS, SECONDS = 10, 20
EVENTS = 150_000
"""More than a server takes between two checkpoints."""
CORES = 2

Measure = Callable[[Release, Settings, int, int], tuple[float, str]]


def mixed(installs: Installs) -> Iterator[Row]:
    work = f"{CLIENTS} clients, 70% lists and 30% single events; 10,000 live, {USERS:,} users"
    yield from _on_each_database(installs, work, _mixed)


def events(installs: Installs) -> Iterator[Row]:
    """Every event is a new read, the costliest kind."""
    work = "Durable events in batches of 100, learned from, checkpoints included"
    yield from _on_each_database(installs, work, _events)


def _on_each_database(installs: Installs, work: str, measure: Measure) -> Iterator[Row]:
    for replicas in (1, 2) if postgresql.SERVER else (1,):
        results = []
        for release in releases(installs):
            settings = release.crowded(USERS, READS_EACH)
            workers = 1 if release.checkout or replicas > 1 else CORES
            with (
                release.on_postgresql(settings) if replicas > 1 else nullcontext(settings) as given
            ):
                results.append(measure(release, given, workers, replicas))
        where = "PostgreSQL, two replicas" if replicas > 1 else f"SQLite, {CORES} workers"
        yield compared(f"{work}: {where}", results, "{:.1f}× as many")


def _mixed(release: Release, settings: Settings, workers: int, replicas: int) -> tuple[float, str]:
    with (
        release.served(settings, workers, replicas) as servers,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        start = time.perf_counter() + WARM_UP_SECONDS
        each = pool.map(partial(_client, servers, start), range(CLIENTS))
        seconds = [value for values in each for value in values]
    rate = len(seconds) / SECONDS
    return rate, f"{rate:.0f}/s, p99 {1000 * np.percentile(seconds, 99):.0f} ms"


def _client(servers: list[Server], start: float, number: int) -> list[float]:
    """The times of the requests that began after `start`."""
    rng, seconds = random.Random(number), []
    with closing(servers[number % len(servers)].another()) as client:
        while (began := time.perf_counter()) < start + SECONDS:
            user = f"u{rng.randrange(USERS)}"
            if rng.random() < 0.7:
                client.send(f"/api/v1/users/{user}/recommendations")
            else:
                article = f"a{int(10_000 * rng.random() ** 3)}"
                client.send("/api/v1/events", [{"user": user, "article": article}])
            if began >= start:
                seconds.append(client.seconds)
    return seconds


def _batches(count: int) -> list[list[dict]]:
    """Visits by 5,000 users, most of whom the server has not met."""
    reads = crowd_reads(users=5_000, reads_each=count // 5_000, batch=100, seed=7)
    return [[event_record(event) | {"at": None} for event in batch] for batch in reads]


def _post(server: Server, batches: list[list[dict]]) -> int:
    with closing(server.another()) as client:
        return sum(client.call("/api/v1/events", batch)["accepted"] for batch in batches)


def _events(release: Release, settings: Settings, workers: int, replicas: int) -> tuple[float, str]:
    batches = _batches(EVENTS)
    with release.served(settings, workers, replicas) as servers, ThreadPoolExecutor(CORES) as pool:
        start = time.perf_counter()
        shares = [batches[number::CORES] for number in range(CORES)]
        accepted = sum(pool.map(_post, servers * CORES, shares))
        for server in servers:
            _learned(server)
        rate = accepted / (time.perf_counter() - start)
    return rate, f"{rate:,.0f}/s"


def _learned(server: Server) -> None:
    with closing(server.another()) as client:
        client.call("/healthz")


def bystander(installs: Installs) -> Iterator[Row]:
    """One of two servers on a database takes all the events, and the other is asked nothing."""
    results, batches = [], _batches(EVENTS)
    for release in releases(installs):
        with release.served(release.crowded(5_000, 60), replicas=2) as (busy, idle):
            before = idle.cpu_seconds
            accepted = _post(busy, batches)
            _learned(idle)
            each = 1e6 * (idle.cpu_seconds - before) / accepted
        results.append((each, f"{each:.0f} µs an event"))
    work = "CPU that a replica spends on events of users it doesn't serve"
    yield compared(work, results, "{:.2f}× as much")


def relearning(installs: Installs) -> Iterator[Row]:
    results = []
    for release in releases(installs):
        settings = release.crowded(100_000, 10)
        _pass_for_an_older_model(settings)
        with release.served(settings) as (server,), closing(server.another()) as client:
            start, seconds = time.perf_counter(), []
            while b"mynews_relearning 1.0" in client.send("/metrics"):
                client.send(f"/api/v1/users/u{random.randrange(100_000)}/recommendations")
                seconds.append(client.seconds)
                time.sleep(0.05)
            said = f"answers after {server.ready:.1f} s"
            if seconds:
                relearned = server.ready + time.perf_counter() - start
                said += f"; exact after {relearned:.0f} s; slowest list {max(seconds):.2f} s"
        results.append((1 / server.ready, said))
    yield compared("A change of model, on a log of a million", results, "{:.0f}× as soon")


def _pass_for_an_older_model(settings: Settings) -> None:
    with closing(sqlite3.connect(settings.home / "mynews.db")) as db, db:
        db.execute("UPDATE states SET version = 0")
