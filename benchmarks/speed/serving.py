"""The HTTP API: fresh lists and reranking."""

import random
import subprocess
import sys
import timeit
from collections.abc import Iterator
from contextlib import ExitStack

import numpy as np

from benchmarks.speed.client import Client, Server, served, spread
from benchmarks.speed.installs import READER, Installs, Row
from benchmarks.speed.releases import compared, releases
from mynews.domain.times import now
from mynews.service import feedback
from mynews.service.install import Install

REQUESTS, TURNS = 300, 10
EMPTY_ROUTE = """
import fastapi, socket, uvicorn
app = fastapi.FastAPI()
@app.get("/")
async def empty(): return {}
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])
"""


def lists(installs: Installs) -> Iterator[Row]:
    """The releases take turns, so that a change in the machine's speed affects them alike."""
    with ExitStack() as stack:
        servers = [stack.enter_context(each.served(each.usual()))[0] for each in releases(installs)]
        fresh, reranks = ([[] for _ in servers] for _ in range(2))
        for turn in range(TURNS):
            for server, own_fresh, own_reranks in zip(servers, fresh, reranks, strict=True):
                own_fresh += fresh_lists(server, [READER] * (REQUESTS // TURNS))
                own_reranks += _reranks(server, random.Random(turn))
    floor = _bare_product(10_000) + _empty_route()
    limit = f"{1000 * floor:.2f} ms for a bare product and an empty route"
    yield compared(
        f"Fresh top 20 over HTTP: 10,000 live, 200 reads, after a new read. Limit: {limit}",
        [(np.median(s), f"{spread(s)}; {np.median(s) / floor:.1f}× the limit") for s in fresh],
        "{:.1f}× as long",
    )
    results = [(np.percentile(seconds, 95), spread(seconds)) for seconds in reranks]
    yield compared("Rerank 100 over HTTP", results, "{:.1f}× as long at p95")


def _reranks(server: Server, rng: random.Random) -> Iterator[float]:
    for _ in range(3 * REQUESTS // TURNS):
        ids = [f"a{number}" for number in rng.sample(range(10_000), 100)]
        server.call("/api/v1/rank", {"user": READER, "articles": ids})
        yield server.seconds


def large(installs: Installs) -> Iterator[Row]:
    settings = installs.copy(installs.grown(100_000, live=100_000))
    with served(settings) as server:
        fresh = fresh_lists(server, [READER] * (REQUESTS // 2))
    kept = []
    with Install(settings) as install:
        for _ in range(10):
            quick, exact = (_top(install, size) for size in (20, None))
            kept.append(len(set(quick) & set(exact)) / 20)
            feedback.react(install, READER, quick[:10], now())
    floor = _bare_product(100_000)
    yield Row(
        "Fresh top 20 of 100,000 live",
        f"{spread(fresh)}; {np.mean(kept):.1%} of the exact top 20",
        f"bare product: {1000 * floor:.1f} ms",
        f"{np.median(fresh) / floor:.1f}× the limit",
    )


def fresh_lists(server: Server, users: list[str]) -> list[float]:
    """Time a list for each user in turn, who has just read something from the last list."""
    rng, seconds = random.Random(0), []
    items = server.call(f"/api/v1/users/{users[0]}/recommendations")["items"]
    for user in users:
        server.call("/api/v1/events", [{"user": user, "article": rng.choice(items)["id"]}])
        items = server.call(f"/api/v1/users/{user}/recommendations")["items"]
        seconds.append(server.seconds)
    return seconds


def _top(install: Install, size: int | None) -> list[str]:
    """With no size, every signal is worked out for every article."""
    at = now().timestamp()
    return install.learner.ask(lambda engine: engine.scores(READER, None, at, size=size))[0][:20]


def _bare_product(rows: int) -> float:
    rng = np.random.default_rng(0)
    left, right = (rng.random(shape, np.float32) for shape in [(rows, 384), (384, 32)])
    return float(np.median(timeit.repeat(lambda: left @ right, number=1, repeat=100)))


def _empty_route() -> float:
    with subprocess.Popen([sys.executable, "-c", EMPTY_ROUTE], stdout=subprocess.PIPE) as process:
        client, seconds = Client(f"127.0.0.1:{int(process.stdout.readline())}"), []
        for _ in range(REQUESTS):
            client.call("/")
            seconds.append(client.seconds)
        client.close()
        process.terminate()
    return float(np.median(seconds))
