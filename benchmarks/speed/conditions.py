"""What conditions, cursors and editors' overrides add to the time of a list over HTTP."""

import random
from collections.abc import Callable, Iterator

import numpy as np

from benchmarks.speed.client import Server, served
from benchmarks.speed.installs import READER, Installs, Row
from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.sources.records import patch_from

ROUNDS = 150
RECOMMENDATIONS = f"/api/v1/users/{READER}/recommendations"
LISTS = {
    "recommendations": (RECOMMENDATIONS, None),
    "visitor": ("/api/v1/recommendations", {"reads": ["a1", "a2", "a3"]}),
    "related": ("/api/v1/articles/a1/related", None),
    "trending": ("/api/v1/trending", None),
    "rank": ("/api/v1/rank", {"user": READER, "articles": [f"a{n}" for n in range(100)]}),
}
CONDITIONS = {
    "that removes nothing": "where_not=paywall:never",
    "that removes 30%": "where_not=paywall:true",
    "that keeps 1%": "where=region:3&where=tags:t1&where=tags:t2&where_not=paywall:true",
}


def measure(installs: Installs) -> Iterator[Row]:
    settings, rng = installs.copy(installs.usual()), random.Random(0)
    with Install(settings) as install:
        ingest_articles(install, [patch_from(_record(rng, n)) for n in range(10_000)], now())
    with served(settings) as server:

        def edit() -> None:
            """So that nothing that was cached for the last request can answer the next."""
            server.call("/api/v1/articles", [_record(rng, rng.randrange(10_000))])

        for work, condition in CONDITIONS.items():
            ratios = {
                name: _ratio(server, path, condition, body, edit)
                for name, (path, body) in LISTS.items()
            }
            each = ", ".join(f"{name} {ratio:.2f}×" for name, ratio in ratios.items())
            yield Row(f"A condition {work}, after an edit", each, "the same list without")
        yield from _pages(server)
        yield from _overrides(server, rng)


def _record(rng: random.Random, number: int) -> dict[str, object]:
    tags = [f"t{tag}" for tag in rng.sample(range(50), 3)]
    extra = {"paywall": rng.random() < 0.3, "region": rng.randrange(8), "tags": tags}
    return {"id": f"a{number}", "extra": extra}


def _pages(server: Server) -> Iterator[Row]:
    cursor, stories = "", []
    while len(stories) < 1_500:
        page = server.call(f"{RECOMMENDATIONS}?cursor={cursor}")
        cursor, stories = page["next"], stories + [item["story"] for item in page["items"]]
    ratio = _ratio(server, RECOMMENDATIONS, f"cursor={cursor}")
    repeated = len(stories) - len(set(stories))
    yield Row("The page after 1,500 stories", f"{ratio:.2f}×; {repeated} repeated", "the first")


def _overrides(server: Server, rng: random.Random) -> Iterator[Row]:
    for action, fields in [("pin", {}), ("boost", {"factor": 100})]:
        given = [{"article": f"a{n}", "action": action} for n in rng.sample(range(10_000), 10)]
        server.call("/api/v1/overrides", [each | fields for each in given])
        ratio = 1 / _ratio(server, RECOMMENDATIONS, "promotions=false")
        work = "Ten pins" if action == "pin" else "Ten boosts as well"
        yield Row(work, f"{ratio:.2f}×", "recommendations with `promotions=false`")


def _ratio(
    server: Server,
    path: str,
    parameters: str,
    body: object = None,
    before: Callable[[], None] = lambda: None,
) -> float:
    """Of the median times with and without the parameters, which take turns."""

    def timed(address: str) -> float:
        before()
        server.call(address, body)
        return server.seconds

    pairs = [(timed(f"{path}?{parameters}"), timed(path)) for _ in range(ROUNDS)]
    given, plain = np.median(pairs, axis=0)
    return float(given / plain)
