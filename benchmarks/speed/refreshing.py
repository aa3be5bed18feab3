"""Refreshing 300 loopback feeds, beside the `reader` library."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from multiprocessing.connection import Connection

from reader import make_reader

from benchmarks.speed.installs import READER, Installs, Row
from benchmarks.speed.releases import compared, releases
from mynews.domain.articles import Article
from mynews.domain.feeds import Outline
from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.intake.refresh import refresh
from tests.support.feeds import FeedServer, item, rss

FEEDS, ENTRIES, HOSTS = 300, 27, 10
READER_WORKERS = (1, 4, 16)


@contextmanager
def _published(installs: Installs) -> Iterator[list[str]]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    server = context.Process(target=_serve, args=(installs.corpus, theirs))
    server.start()
    try:
        yield ours.recv()
    finally:
        ours.send("stop")
        server.join()


def memory(installs: Installs) -> Iterator[Row]:
    results = []
    with _published(installs) as urls:
        for release in releases(installs):
            release.run(settings := installs.empty(), "feeds", "add", "--no-fetch", *urls[:200])
            peak = release.peak_megabytes(settings, "refresh")
            results.append((peak, f"{peak:.0f} MB"))
    work = "Peak memory of `mynews refresh`, 200 feeds, children included"
    yield compared(work, results, "{:.2f}× as much")


def measure(installs: Installs) -> Iterator[Row]:
    with _published(installs) as urls:
        timed = _mynews(installs, urls)
        peers = [_reader(installs, urls, workers) for workers in READER_WORKERS]
    best = map(min, zip(*peers, strict=True))
    for case, seconds, peer in zip(("all new", "nothing new"), timed, best, strict=True):
        yield Row(
            f"Refresh {FEEDS} feeds of {ENTRIES} entries until readable, {case}",
            f"{seconds:.2f} s",
            f"`reader`, at its best number of workers: {peer:.2f} s",
            f"{peer / seconds:.1f}× as fast",
        )


def _mynews(installs: Installs, urls: list[str]) -> tuple[float, float]:
    with Install(installs.empty()) as install:
        subscribe.subscribe(install, READER, map(Outline, urls), now())
        added = []

        def poll() -> None:
            added.append(refresh(install, now(), every=True).added)
            install.learner.catch_up()

        timed = _twice(poll)
    assert added == [FEEDS * ENTRIES, 0], added
    return timed


def _reader(installs: Installs, urls: list[str], workers: int) -> tuple[float, float]:
    with closing(make_reader(str(installs.empty().home / "reader.db"))) as reader:
        for url in urls:
            reader.add_feed(url)
        timed = _twice(lambda: reader.update_feeds(scheduled=False, workers=workers))
        assert reader.get_entry_counts().total == FEEDS * ENTRIES
    return timed


def _twice(work: Callable[[], object]) -> tuple[float, float]:
    start = time.perf_counter()
    work()
    middle = time.perf_counter()
    work()
    return middle - start, time.perf_counter() - middle


def _serve(corpus: list[Article], pipe: Connection) -> None:
    """Each feed has its own links and text, and no ETag."""
    with ExitStack() as stack:
        hosts = [stack.enter_context(FeedServer()) for _ in range(HOSTS)]
        urls = []
        for number in range(FEEDS):
            items = [_item(article) for article in corpus[number * ENTRIES :][:ENTRIES]]
            feed = rss(*items, title=f"Outlet {number}")
            urls.append(hosts[number % HOSTS].serve(f"/{number}.xml", feed))
        pipe.send(urls)
        pipe.recv()


def _item(article: Article) -> str:
    link = f"https://news.example/{article.id}"
    markup = f'<p>{article.summary}</p><p><a href="{link}">The <em>whole</em> story</a></p>'
    return item(article.title, link=link, guid=link, summary=markup, published=article.published)
