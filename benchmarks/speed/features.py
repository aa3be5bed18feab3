"""Each feature through each of its interfaces, at its usual size and at ten times that.

Both the install and the input grow. A reader has 50 feeds and 10,000 articles, or ten times as
many, and a site has 10,000 or 100,000 live articles.
"""

import itertools
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import httpx2
import numpy as np

import mynews
from benchmarks import library
from benchmarks.speed.client import Server, served
from benchmarks.speed.installs import READER, Installs, Row
from mynews.domain.times import iso, now
from mynews.service.install import Install
from mynews.service.mail.links import Keys
from mynews.service.mail.sending import Mailing
from mynews.service.people import logins
from mynews.service.people.logins import TokenKind
from mynews.service.reading import editions, preferences
from mynews.settings import Settings
from mynews.sources.mail.messages import read_issue
from mynews.web.cookies import csrf_token
from mynews.web.mail import letters
from tests.support.commands import run
from tests.support.newsletters import letter

ROUNDS, SLOW_SECONDS = 9, 3

Work = tuple[str, Callable[[int], object]]
"""A name, and a call that is given the number of its round."""


def measure(installs: Installs) -> Iterator[Row]:
    for works in (_reader, _publisher):
        usual, large = (
            {name: _seconds(call) for name, call in works(installs, scale)} for scale in (1, 10)
        )
        for name, seconds in usual.items():
            tenfold = f"ten times the size: {1000 * large[name]:,.0f} ms"
            yield Row(name, f"{1000 * seconds:,.0f} ms", tenfold, f"{large[name] / seconds:.1f}×")


def _seconds(call: Callable[[int], object]) -> float:
    """The median. Slow work gets fewer rounds."""
    seconds: list[float] = []
    while len(seconds) < ROUNDS and sum(seconds) < SLOW_SECONDS:
        start = time.perf_counter()
        call(len(seconds))
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def _command(settings: Settings, *arguments: object) -> None:
    run(settings, *arguments, check=True)


def _reader(installs: Installs, scale: int) -> Iterator[Work]:
    settings, rng = installs.copy(installs.heavy_reader(scale)), np.random.default_rng(0)
    with Install(settings) as install, served(settings) as server:
        yield from _pages(install, server, scale)
        edition, chosen = editions.current(install, READER, now()), preferences.of(install, READER)
        mailing = Mailing(edition, chosen, "https://news.example", Keys(1, "a", "b"))
        yield "Compose a mailed edition", lambda _: letters.edition(mailing).as_bytes()
    row = '<tr><td><a href="https://news.example/a?utm_source=x">{}</a><p>{}</p></td></tr>'
    rows = (row.format(library.prose(rng, 8), library.prose(rng, 60)) for _ in range(30 * scale))
    issue = letter("This week", f"<table>{''.join(rows)}</table>")
    yield "Clean a newsletter of 30 items", lambda _: read_issue(issue)
    with mynews.open(settings.home) as news:
        yield "An edition with briefs: Python", lambda _: news.edition(READER, size=20 * scale)
        yield "Type an interest: Python", lambda _: news.describe(library.prose(rng, 6), READER)
    edition_of = "edition", "--user", READER, "-n", 20 * scale
    yield "An edition with briefs: command", lambda _: _command(settings, *edition_of)
    yield "Export a reader: command", lambda _: _command(settings, "users", "export", READER)


def _pages(install: Install, server: Server, scale: int) -> Iterator[Work]:
    secret, newest = logins.start(install, READER), 10_000 * scale - 1
    options = {"base_url": server.address, "cookies": {"mynews": secret}, "timeout": 300}
    with httpx2.Client(**options) as browser:

        def get(path: str, **query: object) -> httpx2.Response:
            return browser.get(path, params=query).raise_for_status()

        def post(path: str, **fields: object) -> None:
            answer = browser.post(path, data={"csrf": csrf_token(secret), **fields})
            assert answer.status_code < 400, (path, answer.status_code)

        def ids(turn: int) -> list[str]:
            return [f"a{newest - 100 * turn - number}" for number in range(10 * scale)]

        yield "Make an edition: page", lambda _: post("/editions")
        yield "Today: page", lambda _: get("/")
        yield "Why not: page", lambda turn: get("/why", id=ids(turn)[0])
        yield "A timeline: page", lambda turn: get("/thread", id=ids(turn)[0])
        yield "Follow: page", lambda turn: post("/following", id=ids(turn)[0], stance="follow")
        yield "Followed threads: page", lambda _: get("/following")
        yield "Preview a rule: page", lambda turn: get("/interests", text=f"new york {turn or ''}")
        yield "Type an interest: page", lambda n: post("/interests/describe", sentence=f"Chess {n}")
        yield "What to keep offline: page", lambda _: get("/offline")
        late = {"account": get("/offline").json()["account"], "verb": "star", "at": time.time()}
        yield "Ten stars made offline: page", lambda n: post("/offline/marks", id=ids(n), **late)
        yield "Export a reader: page", lambda _: get("/account/export")
        stars = logins.start(install, READER, TokenKind.STARS)
        yield "The stars' feed: HTTP", lambda _: get(f"/reader/stars/{stars}")


def _publisher(installs: Installs, scale: int) -> Iterator[Work]:
    settings = installs.copy(installs.grown(10_000 * scale, live=10_000 * scale))
    size, visitors = 20 * scale, (f"visitor{number}" for number in itertools.count())

    def clicks(users: int) -> Path:
        """Ten reads for each new visitor, after any earlier file's."""
        rng, start = np.random.default_rng(users), now() - timedelta(seconds=1)
        rows = [
            f"{user},a{article},{iso(start)}\n"
            for user in itertools.islice(visitors, users)
            for article in rng.integers(10_000, size=10)
        ]
        (file := settings.home / "clicks.csv").write_text("user,article,at\n" + "".join(rows))
        return file

    with mynews.open(settings.home) as news:
        yield "Backfill 10,000 reads: Python", lambda _: news.backfill(clicks(1_000 * scale))
        yield "Merge a visitor: Python", lambda n: news.merge(f"visitor{n}", into=READER)
        where = {"where_not": {"paywall": True}, "size": size}
        yield "An edition with a condition: Python", lambda _: news.edition(READER, **where)
        yield "Pin: Python", lambda turn: news.override(f"a{turn}", "pin", position=turn)
    merge = "users", "merge", "--into", READER
    yield "Merge a visitor: command", lambda n: _command(settings, *merge, f"visitor{10 + n}")
    yield "Pin: command", lambda n: _command(settings, "overrides", "add", "pin", f"a{10 + n}")
    with served(settings) as server:
        yield from _api(server, scale)
    shown = "experiments", "show", "trial"
    yield "An experiment's results: command", lambda _: _command(settings, *shown)
    file = clicks(1_000 * scale)
    yield "Backfill 10,000 reads: command", lambda _: _command(settings, "backfill", file)


def _api(server: Server, scale: int) -> Iterator[Work]:
    def call(path: str, body: object = None) -> dict:
        return server.call(f"/api/v1{path}", body)

    def ids(turn: int, count: int) -> list[str]:
        return [f"a{1_000 * turn + number}" for number in range(count * scale)]

    def boosts(turn: int) -> list[dict]:
        return [{"article": id, "action": "boost"} for id in ids(turn, 1)]

    def impressions(user: str, listed: dict) -> list[dict]:
        fields = {"user": user, "type": "shown", "request_id": listed["request_id"]}
        return [fields | {"article": id, "placement": "home"} for id in ids(1, 12)]

    n = f"n={20 * scale}"
    mine = f"/users/{READER}/recommendations?{n}"
    cursor = call(mine)["next"]
    yield "A list with briefs: HTTP", lambda _: call(mine)
    yield "Its next page: HTTP", lambda _: call(f"{mine}&cursor={cursor}")
    yield "A list with a condition: HTTP", lambda _: call(f"{mine}&where_not=paywall:true")
    yield "Read-next: HTTP", lambda turn: call(f"/articles/a{turn}/related?{n}")
    yield "Trending: HTTP", lambda _: call(f"/trending?{n}")
    yield "Boost: HTTP", lambda turn: call("/overrides", boosts(turn))
    merge = f"/users/{READER}/merge"
    yield "Merge a visitor: HTTP", lambda turn: call(merge, {"visitor": f"visitor{20 + turn}"})
    yield "Issue a browser token: HTTP", lambda _: call("/tokens", {"user": "guest"})
    call("/experiments", {"name": "trial", "variants": [{"ranker": "default"}, {"ranker": "tree"}]})
    users = [f"visitor{100 + number}" for number in range(ROUNDS)]
    lists = [call(f"/users/{user}/recommendations") for user in users]
    yield (
        "12 impressions in an experiment: HTTP",
        lambda turn: call("/events", impressions(users[turn], lists[turn])),
    )
    yield "An experiment's results: HTTP", lambda _: call("/experiments/trial")
    with closing(server.another(call("/tokens", {"user": users[0]})["token"])) as page:
        path = f"/api/v1/users/{users[0]}/recommendations?n={10 * scale}"
        yield "A list of ten with a browser token: HTTP", lambda _: page.call(path)
