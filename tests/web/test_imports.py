"""Imports run in the background, and any replica's pages tell how they stand."""

import json
import multiprocessing
import threading
import time
from contextlib import contextmanager

import pytest
from sqlalchemy import select

from mynews.domain.times import now
from mynews.errors import AccessError
from mynews.service.install import Install
from mynews.service.intake import import_jobs, imports, subscribe
from mynews.service.people import erasing
from mynews.store.tables import metadata
from tests.support.feeds import FeedServer, Response
from tests.support.pages import Visitor, headlines, notice, parsed, problem, text

TOKEN = "marmalade-token"
OPML = b'<opml><body><outline text="Good" xmlUrl="https://good.example/rss"/></body></opml>'


class Miniflux:
    """It holds three stars, and keeps back the end of the list until `finish` is set."""

    def __init__(self, server):
        self.address = server.url()
        self.waiting, self.finish = threading.Event(), threading.Event()
        feeds = [
            {"feed_url": server.url("/quince")},
            {"feed_url": server.url("/old"), "title": "Old news", "disabled": True},
        ]
        server.serve("/v1/feeds", json.dumps(feeds).encode())
        server.route("/v1/entries", self._entries)

    def _entries(self, request):
        if request.headers["X-Auth-Token"] != TOKEN:
            return Response(status=401)
        page = [{"id": n, "title": f"Quince {n}", "starred": True} for n in (1, 2, 3)]
        if not request.path.endswith("after_entry_id=0"):
            self.waiting.set()
            self.finish.wait(20)
            page = []
        return Response(json.dumps({"total": 3, "entries": page}).encode())

    def begin(self, visitor):
        fields = {"address": self.address, "token": TOKEN, "back": "/welcome"}
        page = parsed(visitor.submit("/import/miniflux", **fields))
        assert self.waiting.wait(30)
        return page


@pytest.fixture
def miniflux(install, monkeypatch):
    monkeypatch.setattr(import_jobs, "WAIT_SECONDS", 0)
    with FeedServer() as server:
        stand_in = Miniflux(server)
        yield stand_in
        stand_in.finish.set()
        settle(install)


@pytest.fixture
def ann(install, monkeypatch):
    monkeypatch.setattr(import_jobs, "WAIT_SECONDS", 60)
    return Visitor(install).signed_up("ann")


@pytest.fixture(params=["thread", "process"])
def _either_worker(request, monkeypatch):
    if request.param == "process":
        monkeypatch.setattr(imports, "MOST_ENTRIES_IN_PROCESS", 0)


def settle(install):
    """Wait until no import is running."""
    for _ in range(3_000):
        with install.database.read() as db:
            if not install.leases.held(db):
                return
        time.sleep(0.02)
    pytest.fail("An import is still running.")


def everything_stored(install):
    with install.database.read() as db:
        return str([db.execute(select(table)).all() for table in metadata.tables.values()])


@contextmanager
def replica(install, home):
    """With PostgreSQL, it shares only the database."""
    elsewhere = {"home": home} if install.settings.database_url else {}
    with Install(install.settings.model_copy(update=elsewhere)) as other:
        yield Visitor(other).logged_in("ann")


def test_a_small_import_is_answered_at_once(ann):
    page = parsed(ann.submit("/import/file", {"file": ("feeds.opml", OPML)}))
    assert notice(page) == "Imported 1 feed."
    refusal = ann.submit("/import/file", {"file": ("notes.txt", b"Hello")})
    assert (refusal.status_code, problem(parsed(refusal))[:13]) == (422, "not an export")


@pytest.mark.usefixtures("_either_worker")
def test_a_long_import_shows_its_progress_and_result_on_any_replica(
    install, ann, miniflux, tmp_path
):
    page = miniflux.begin(ann)
    assert page.xpath("//noscript/meta/@http-equiv") == ["refresh"]
    with replica(install, tmp_path / "replica") as elsewhere:
        assert "3 so far" in text(elsewhere.page("/import"))
        assert TOKEN not in everything_stored(install)
        miniflux.finish.set()
        settle(install)
        page = elsewhere.page(page.xpath("//@data-watch-address")[0])
    assert "Imported 1 feed, 3 stars." in text(page)
    assert "'Old news'" in text(page)
    assert page.xpath("//a[. = 'Continue']/@href") == ["/welcome"]
    assert not page.xpath("//noscript/meta | //@data-watch-address")
    assert TOKEN not in everything_stored(install)
    assert "Imported" not in text(Visitor(install).signed_up("bob").page("/import"))


def test_an_error_that_comes_after_the_answer_is_shown(install, ann, miniflux):
    ann.submit("/import/miniflux", address=miniflux.address, token="wrong")
    settle(install)
    assert "refused the token" in problem(ann.page("/import"))


def test_a_second_import_is_refused_while_the_first_runs(install, ann, miniflux, tmp_path):
    miniflux.begin(ann)
    with replica(install, tmp_path / "replica") as elsewhere:
        page = parsed(elsewhere.submit("/import/file", {"file": ("feeds.opml", OPML)}))
    assert "still running" in problem(page)
    miniflux.finish.set()
    settle(install)
    assert "Imported 1 feed, 3 stars." in text(ann.page("/import"))


def test_an_import_that_is_cut_short_says_so(install, ann, miniflux, monkeypatch):
    monkeypatch.setattr(imports, "MOST_ENTRIES_IN_PROCESS", 0)
    before = set(multiprocessing.active_children())
    miniflux.begin(ann)
    [worker] = set(multiprocessing.active_children()) - before
    worker.kill()
    settle(install)
    page = ann.page("/import")
    assert "cut short" in problem(page)
    assert page.xpath("//form/@action")[:2] == ["/import/file", "/import/miniflux"]


def test_running_an_interrupted_import_again_adds_only_the_rest(install, ann, monkeypatch):
    monkeypatch.setattr(imports, "BATCH", 1)
    items = [{"title": title} for title in ("Comet", "Ferry", "Bread")]
    data = json.dumps({"id": "user/-/state/com.google/starred", "items": items}).encode()

    def interrupt(_task, done, _total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        imports.import_file(install, "ann", data, now(), interrupt)
    assert "cut short" in problem(ann.page("/import"))
    assert notice(parsed(ann.submit("/import/file", {"file": ("s", data)}))) == "Imported 1 star."
    assert sorted(headlines(ann.page("/starred"))) == ["Bread", "Comet", "Ferry"]


@pytest.mark.usefixtures("_either_worker")
def test_an_erased_readers_import_leaves_nothing_even_for_a_namesake(install, ann, miniflux):
    miniflux.begin(ann)
    erasing.erase(install, "ann")
    Visitor(install).signed_up("ann")
    miniflux.finish.set()
    settle(install)
    assert "quince" not in everything_stored(install).lower()
    assert import_jobs.status(install, "ann") is None


def test_erasing_just_before_the_feeds_are_stored_leaves_none(install, ann):
    with pytest.raises(AccessError):
        imports.import_file(install, "ann", OPML, now(), lambda *_: erasing.erase(install, "ann"))
    assert subscribe.listing(install, "ann") == []
