"""How long each page takes, with 500 feeds and 100,000 articles, at rest and during a refresh.

    python -m benchmarks.pages [--keep FOLDER] [--postgresql]

A real `serve` process answers one client on loopback. During the refresh, its feeds are polled
again as soon as they all have been, and each poll brings new articles for the real encoder.
With `--postgresql`, two replicas on the server in TEST_POSTGRESQL_URL answer rounds in turn.
"""

import argparse
import multiprocessing
import os
import shutil
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from http.client import HTTPConnection
from itertools import cycle, islice
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np
from sqlalchemy import func, select, update

from benchmarks import library
from benchmarks.library import NEIGHBOUR, READER, TIDY
from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.people import logins
from mynews.settings import Settings
from mynews.store import feeds, tables
from tests.support import postgresql
from tests.support.commands import run, started
from tests.support.feeds import FeedServer, Response, item, rss

FEEDS, ARTICLES = 500, 100_000
HOSTS, ENTRIES, NEW_IN_A_POLL = 10, 20, 4
PAUSE = 0.01
"""Seconds between one answer and the next request."""

Times = dict[str, list[float]]


def visits(rng: np.random.Generator) -> dict[str, tuple[str, str]]:
    """By name, a reader and an address. Each round asks for other articles, feeds and words."""
    recent, any_ = (f"a{ARTICLES - 1 - rng.integers(count)}" for count in (5_000, ARTICLES))
    feed, folder = 1 + int(FEEDS * rng.random() ** 2), quote(f"Folder {rng.integers(20)}")
    words = library.vocabulary()[0]
    query = quote(" ".join(words[(10 ** rng.uniform(1, 4, 1 + rng.integers(2))).astype(int)]))
    paths = {
        "Today": "/",
        "Past editions": "/editions",
        "A past edition": f"/editions/{1 + rng.integers(30)}",
        "An article, read for the first time": f"/article?id={recent}",
        "An article from the archive": f"/article?id={any_}",
        "A thread's timeline": f"/thread?id={any_}",
        "Threads that you follow": "/following",
        "Why wasn't this in my edition?": f"/why?id=a{ARTICLES - 1 - rng.integers(5_000)}",
        "Latest, unread": "/latest",
        "Latest, all": "/latest?all=1",
        "A folder, all": f"/latest?all=1&folder={folder}",
        "A feed, unread": f"/latest?feed={feed}",
        "A feed, all": f"/latest?all=1&feed={feed}",
        "Starred": "/starred",
        "Already read": "/history",
        "Interests": "/interests",
        "Feeds": "/feeds",
        "A feed's settings": f"/feeds/{feed}",
        "Settings": "/settings",
        "Loading progress": "/welcome/edition",
        "Search by words": f"/search?q={query}",
        "Search by meaning": f"/search?by=meaning&q={quote(library.prose(rng, 6))}",
    }
    light = ("Today", "Latest, all", "Search by words", "Search by meaning")
    tidy = ("Today", "Latest, unread", "An article from the archive")
    return (
        {name: (READER, path) for name, path in paths.items()}
        | {f"{name} (a reader of 3 feeds)": (NEIGHBOUR, paths[name]) for name in light}
        | {f"{name} (a reader who has read all)": (TIDY, paths[name]) for name in tidy}
    )


def browse(addresses: list[str], secrets: dict[str, str], rounds: int, seed: int) -> Times:
    rng, times = np.random.default_rng(seed), defaultdict(list)
    for address in islice(cycle(addresses), rounds):
        with closing(HTTPConnection(address.removeprefix("http://"), timeout=60)) as connection:
            for name, (user, path) in visits(rng).items():
                headers = {"Cookie": f"mynews={secrets[user]}", "Sec-Fetch-Site": "same-origin"}
                start = time.perf_counter()
                connection.request("GET", path, headers=headers)
                answer = connection.getresponse()
                answer.read()
                times[name].append(1000 * (time.perf_counter() - start))
                assert answer.status == 200, (path, answer.status)
                time.sleep(PAUSE)
    return times


def publish(pipe: Connection) -> None:
    """Serve feeds that have new entries at every poll, until told to stop."""
    os.nice(10)  # it stands for other people's machines
    rng, lock, entries = np.random.default_rng(1), threading.Lock(), defaultdict(list)

    def answer(request) -> Response:
        with lock:
            own = entries[request.path]
            for _ in range(NEW_IN_A_POLL if own else ENTRIES):
                new = library.article(rng, f"{request.path[1:]}-{len(own)}", "", now())
                own.append(item(new.title, link=new.url, summary=new.html, published=new.published))
            return Response(rss(*own[-ENTRIES:], title=f"Outlet {request.path[1:]}"))

    with ExitStack() as stack:
        hosts = [stack.enter_context(FeedServer()) for _ in range(HOSTS)]
        library.vocabulary()
        pipe.send({n: hosts[n % HOSTS].route(f"/{n}", answer) for n in range(1, FEEDS + 1)})
        pipe.recv()


@contextmanager
def published(install: Install) -> Iterator[None]:
    """Point every feed at loopback, and let none be due."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=publish, args=(theirs,))
    process.start()
    try:
        urls = ours.recv()
        with install.database.write() as db:
            for number, url in urls.items():
                feeds.change(db, number, url=url, host=url.split("/")[2], due=time.time() + 10**6)
        yield
    finally:
        ours.send("stop")
        process.join()


@contextmanager
def refreshing(install: Install) -> Iterator[None]:
    stop = threading.Event()

    def keep_due() -> None:
        while not stop.is_set():
            since = time.time()
            with install.database.write() as db:
                db.execute(update(tables.feeds).values(due=0))
            while not stop.wait(0.5) and _count(install, tables.feeds.c.succeeded < since):
                pass

    thread = threading.Thread(target=keep_due)
    thread.start()
    try:
        time.sleep(3)  # until the server has noticed
        yield
    finally:
        stop.set()
        thread.join()


def _count(install: Install, condition) -> int:
    with install.database.read() as db:
        return db.scalar(select(func.count()).where(condition))


def measure(settings: Settings, rounds: int) -> None:
    with Install(settings) as install, published(install):
        secrets = {user: logins.start(install, user) for user in (READER, NEIGHBOUR, TIDY)}
        with ExitStack() as stack:
            replicas = range(2 if settings.database_url else 1)
            addresses = [stack.enter_context(started(settings, "serve"))[1] for _ in replicas]
            first = browse(addresses, secrets, len(addresses), seed=0)
            at_rest = browse(addresses, secrets, rounds, seed=1)
            with refreshing(install):
                start = time.perf_counter()
                busy = browse(addresses, secrets, rounds, seed=2)
                seconds = time.perf_counter() - start
        stored = _count(install, tables.articles.c.number > ARTICLES)
    print("| Page (ms) | First visit | Median | p95 | Median, refreshing | p95, refreshing |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, [cold, *_] in first.items():
        spread = [
            cold,
            *np.percentile(at_rest[name], [50, 95]),
            *np.percentile(busy[name], [50, 95]),
        ]
        print(f"| {name} | {' | '.join(f'{value:.0f}' for value in spread)} |")
    print(f"\n{rounds} rounds each. The refresh stored {stored:,} articles in {seconds:.0f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--keep", type=Path, help="build the install here, and reuse it next time")
    parser.add_argument("--rounds", type=int, default=60)
    parser.add_argument("--postgresql", action="store_true")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        built, home = arguments.keep or Path(scratch, "built"), Path(scratch, "home")
        if not built.exists():
            with Install(Settings(home=built, database_url="")) as install:
                library.build(install, FEEDS, ARTICLES)
        shutil.copytree(built, home)
        settings = Settings(home=home, database_url="", fetch_allow=("127.0.0.1",))
        with postgresql.empty_database() if arguments.postgresql else nullcontext("") as url:
            if url:
                run(settings, "move", url, check=True)
            measure(settings.model_copy(update={"database_url": url}), arguments.rounds)


if __name__ == "__main__":
    main()
