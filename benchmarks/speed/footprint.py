"""Memory and start-up."""

import random
from collections.abc import Iterator

from benchmarks.speed.client import served, spread
from benchmarks.speed.installs import READER, Installs, Row
from benchmarks.speed.serving import fresh_lists


def archive(installs: Installs) -> Iterator[Row]:
    smaller = None
    for count in (100_000, 1_000_000):
        with served(installs.grown(count, live=10_000, in_feeds=True)) as server:
            # So that the encoder is in memory too.
            server.call("/api/v1/articles", [{"id": "new", "title": f"News {random.random()}"}])
            fresh_lists(server, [READER] * 50)
            memory, ready = server.megabytes, server.ready
        smaller = smaller or (memory, ready)
        yield Row(
            f"500 feeds and {count:,} articles, 10,000 of them live",
            f"{memory:.0f} MB, ready in {ready:.1f} s",
            ratio=f"{memory / smaller[0]:.2f}× and {ready / smaller[1]:.2f}× the row above"
            if count > 100_000
            else "",
        )


def crowd(installs: Installs) -> Iterator[Row]:
    active = [f"u{number}" for number in random.Random(0).sample(range(100_000), 5_000)]
    with served(installs.copy(installs.crowded(users=100_000, reads_each=10))) as server:
        server.call("/api/v1/articles", [{"id": "new", "title": "News"}])
        fresh = fresh_lists(server, active)
        memory = server.megabytes
    yield Row("100,000 users, 5,000 of them active", f"{memory:.0f} MB; lists: {spread(fresh)}")
