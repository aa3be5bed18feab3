"""Two replicas of two workers each, under mixed load.

Workers are killed again and again, then a whole replica is, and then PostgreSQL is restarted.
Without a database's address, they share an SQLite file.
"""

import argparse
import random
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.client import Client, new_key
from mynews.domain.times import iso, now
from mynews.service.records import article_record
from mynews.settings import Settings
from tests.support.commands import started, workers_of
from tests.support.news import newsroom

USERS, BATCHES, BATCH = 4, 600, 10
TRIES, KILLS = 2_000, 6


def load(user: str, addresses: list[str], key: str, progress: Counter[str]) -> list[str]:
    """Send events, articles and requests to either replica, retrying as a publisher would."""
    rng, replicas, acknowledged = random.Random(user), [Client(a, key) for a in addresses], []

    def call(path: str, body: object = None) -> dict:
        for _ in range(TRIES):
            replica = rng.choice(replicas)
            try:
                return replica.call(f"/api/v1{path}", body)
            except (OSError, HTTPException) as error:
                progress["500" if ": 500 " in str(error) else "retries"] += 1
                replica.close()
                time.sleep(0.05 * rng.random())
        raise SystemExit("Neither replica came back.")

    for batch in range(BATCHES):
        id = f"{user}-{batch}"
        call("/articles", [{"id": id, "title": f"Report {rng.random()}"}])
        wanted = [id, *(item["id"] for item in call(f"/users/{user}/recommendations")["items"])]
        events = [
            {"user": user, "article": rng.choice(wanted), "id": f"{id}-{n}"}
            | {"type": "shown" if n else "read"}
            for n in range(BATCH)
        ]
        call("/events", events)
        acknowledged += [event["id"] for event in events]
        progress["batches"] += 1
    return acknowledged


def stored(replica: Client, user: str) -> list[str]:
    ids, cursor = [], "0"
    while cursor:
        page = replica.call(f"/api/v1/users/{user}/events?limit=1000&cursor={cursor}")
        ids, cursor = ids + [event["id"] for event in page["items"]], page["next"]
    return ids


def main(settings: Settings, restart: str) -> None:
    key, progress = new_key(settings), Counter[str]()
    users = [f"user{number}" for number in range(USERS)]

    def wait_for(share: float) -> None:
        while progress["batches"] < share * USERS * BATCHES and not any(f.done() for f in loads):
            time.sleep(0.01)

    serve = (settings, "serve", "--no-refresh", "--workers", "2")
    with (
        started(*serve) as (doomed, one),
        started(*serve) as (other, two),
        ThreadPoolExecutor() as pool,
    ):
        Client(one, key).call("/api/v1/articles", [article_record(a) for a in newsroom(40, now())])
        loads = [pool.submit(load, user, [one, two], key, progress) for user in users]
        rng = random.Random(0)
        for kill in range(1, KILLS + 1):
            wait_for(kill / (KILLS + 3))
            for worker in workers_of(rng.choice([doomed, other]))[:1]:
                worker.kill()
        wait_for((KILLS + 1) / (KILLS + 3))
        for process in (*workers_of(doomed), doomed):
            process.kill()
        wait_for((KILLS + 2) / (KILLS + 3))
        if restart:
            subprocess.run(restart, shell=True, check=True)
        sent = [future.result() for future in loads]
        with started(*serve) as (_, three):
            survivor, newcomer = Client(two, key), Client(three, key)
            assert [stored(survivor, user) for user in users] == sent, "events lost or doubled"
            for user in users:
                path = f"/api/v1/users/{user}/recommendations?at={iso(now())}"
                lists = [[i["id"] for i in r.call(path)["items"]] for r in (survivor, newcomer)]
                assert lists[0] == lists[1], "the replicas disagree"
    print(
        f"All {sum(map(len, sent)):,} acknowledged events are stored once, and a new replica ranks "
        f"as the survivor does. Retries: {progress['retries']}. Answers of 500: {progress['500']}."
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "url", nargs="?", default="", help="an empty PostgreSQL database on this machine"
    )
    parser.add_argument(
        "restart", nargs="?", default="", help="the shell command that restarts its server"
    )
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        given = Settings(home=Path(home), database_url=arguments.url, encoder="lexical")
        main(given, arguments.restart)
