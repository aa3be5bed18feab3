"""CPU time to backfill a click log, merge its users, and call the API with a browser token.

python -m benchmarks.events LOG

LOG is a folder with articles.csv and events.csv. The server and its client share this process.
"""

import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx2

from mynews.domain.times import now
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake.backfill import backfill
from mynews.service.intake.ingest import ingest_files
from mynews.service.people import keys
from mynews.settings import Settings
from mynews.sources.files import read_events
from tests.support.serving import serving

ROUNDS = 50


def seconds(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_requests(api: httpx2.Client, users: list[str], articles: list[str]) -> None:
    token = api.post("/tokens", json={"user": users[0]}).json()["token"]
    times: dict[str, list[float]] = {}
    for turn in range(ROUNDS):
        own, visitor = users[2 * turn + 1 : 2 * turn + 3]
        calls = {"merge": partial(api.post, f"/users/{own}/merge", json={"visitor": visitor})}
        shown = [{"user": users[0], "article": id, "type": "shown"} for id in articles[turn::60]]
        for caller, headers in (("key", {}), ("token", {"Authorization": f"Bearer {token}"})):
            path = f"/users/{users[0]}/recommendations"
            calls[f"list, {caller}"] = partial(api.get, path, headers=headers)
            calls[f"events, {caller}"] = partial(
                api.post, "/events", json=shown[:12], headers=headers
            )
        for name, call in calls.items():
            times.setdefault(name, []).append(seconds(call))
    for name, each in times.items():
        print(f"{name}: {1000 * median(each):.1f} ms")


def main(folder: Path) -> None:
    file = folder / "events.csv"
    events = read_events(file)
    users = [user for user, reads in Counter(e.user for e in events).items() if 5 <= reads <= 15]
    with TemporaryDirectory() as home, Install(Settings(home=home, encoder="lexical")) as install:
        ingest_files(install, [folder / "articles.csv"], now())
        for run in ("backfill", "again"):
            print(
                f"{run}, {len(events):,} events: {seconds(lambda: backfill(install, file)):.1f} s"
            )
        with (
            serving(install) as address,
            httpx2.Client(
                base_url=f"{address}/api/v1",
                headers={"Authorization": f"Bearer {keys.create(install, 'benchmark')}"},
                event_hooks={"response": [httpx2.Response.raise_for_status]},
                timeout=60,
            ) as api,
        ):
            time_requests(api, users, [article.id for article in every_article(install)])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
