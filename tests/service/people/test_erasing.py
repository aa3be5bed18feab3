"""Erasing a user leaves none of their data, and does not block ranking."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.service import feedback
from mynews.service.intake import imports
from mynews.service.intake.ingest import ingest_articles
from mynews.service.intake.refresh import refresh
from mynews.service.people import erasing, logins
from mynews.service.people.logins import TokenKind
from mynews.service.reading import browse
from mynews.service.upkeep import backups
from mynews.store import copy, meta
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, edition, export_of, newsroom, reads
from tests.support.pages import Visitor, harbour_feed
from tests.support.readers import titles_of
from tests.support.traces import MARKER, traces


@pytest.fixture
def household(install):
    """Ann, and a reader who has the marker in all that they can type, upload or follow."""
    with FeedServer() as server:
        ann, other = (Visitor(install).signed_up(name) for name in ("ann", MARKER))
        page = f"<html><body><article>{f'<p>The whole of the {MARKER} story, at length.</p>' * 30}"
        link = server.serve("/story", page.encode(), headers={"Content-Type": "text/html"})
        otters = item("Otters return to the river", link=link, summary="Seen at dusk.")
        own_words = item(
            f"Otters return to the river {MARKER}",
            link=link,
            summary=f"{MARKER} says so.",
            raw=f"<category>{MARKER}</category>",
        )
        many = [
            item(f"{MARKER} {n}", link=f"https://{MARKER}.example/{n}", summary=f"{MARKER} " * n)
            for n in range(150)
        ]
        shared = server.serve("/shared", harbour_feed(otters))
        addresses = [
            server.serve(f"/{MARKER}", rss(own_words, *many, title=MARKER)),
            server.serve(f"/paid?token={MARKER}", rss(*many[:3], title=MARKER)),
            server.serve(f"/dropped-{MARKER}", rss(item(f"Old {MARKER}"), title=MARKER)),
            server.serve(f"/failing-{MARKER}", rss(title=MARKER)),
            server.redirect(f"/moved-{MARKER}", shared),
        ]
        for address in addresses:
            other.submit("/feeds", address=address, folder=f"{MARKER}/{MARKER}")
        ann.submit("/feeds", address=shared)
        server.serve(f"/failing-{MARKER}", f"<html><title>{MARKER}</title></html>".encode())
        server.serve("/shared", harbour_feed(otters, item("Tides turn early")))
        refresh(install, now(), every=True)
        other.submit("/feeds/5", title=MARKER, folder=MARKER)
        other.submit("/feeds/3/remove")
        other.submit("/interests/describe", sentence=f"Holidays in {MARKER}")
        other.submit("/interests/documents", {"documents": (f"{MARKER}.txt", MARKER)}, name=MARKER)
        for kind in ("word-rule", "source-rule"):
            other.submit("/interests/rules", kind=kind, text=MARKER, effect="always")
        starred = {"title": MARKER, "url": f"https://{MARKER}.example/old", "starred": True}
        imports.import_file(install, MARKER, json.dumps({"entries": [starred]}).encode(), now())
        other.submit("/import/file", {"file": (f"{MARKER}.json", f'{{"{MARKER}": 1}}')})
        logins.start(install, MARKER, TokenKind.CLIENT, MARKER)
        install.analysis.analyse_pending()
        assert other.get("/").status_code == ann.get("/").status_code == 200
        for article in browse.page(install, MARKER, Selection(), size=500).articles[::9]:
            other.submit("/feedback", id=article.id, verb="open")
        [story] = [a for a in articles_of(install, MARKER) if a.url == link]
        other.submit("/article/full-text", id=story.id)
        install.learner.checkpoint()
        assert traces(install)
        yield


def articles_of(install, user):
    return browse.page(install, user, Selection(), size=500).articles


@pytest.mark.usefixtures("household")
def test_nothing_of_an_erased_reader_is_left(install):
    before = titles_of(articles_of(install, "ann"))
    erasing.erase(install, MARKER)
    assert traces(install) == []
    assert titles_of(articles_of(install, "ann")) == before
    assert len(edition(install, "ann", now(), repeats=True)) == len(before)


@pytest.mark.usefixtures("household")
def test_nothing_is_left_of_a_reader_erased_during_a_backup(install, tmp_path, monkeypatch):
    copied, erased = Event(), Event()

    def copy_and_wait(*connections, replace_all=copy.replace_all):
        replace_all(*connections)
        copied.set()
        assert erased.wait(20), "the erasure waited for the backup"

    monkeypatch.setattr(copy, "replace_all", copy_and_wait)
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(backups.backup, install, tmp_path / "backup.db")
        copied.wait(60)
        erasing.erase(install, MARKER)
        feedback.record(install, reads("cy", "chess", 1))
        erased.set()
        backup.result()
    assert traces(install, tmp_path) == []
    before = titles_of(articles_of(install, "ann"))
    backups.restore(install, tmp_path / "backup.db")
    assert titles_of(articles_of(install, "ann")) == before


@pytest.mark.usefixtures("household")
def test_nothing_is_left_in_the_copy_that_a_restore_made(install, tmp_path):
    backups.backup(install, tmp_path / "backup.db")
    assert backups.restore(install, tmp_path / "backup.db").exists()
    erasing.erase(install, MARKER)
    assert traces(install) == []


def test_nothing_is_left_of_a_publishers_user(install):
    ingest_articles(install, newsroom(), NOON)
    for turn in range(12):
        names = [f"user {turn} {n}" for n in range(40)] + [f"user {turn % 3} {MARKER}"]
        feedback.record(install, [e for name in names for e in reads(name, "chess", turn + 1)])
    install.learner.checkpoint()
    for turn in range(3):
        erasing.erase(install, f"user {turn} {MARKER}")
    assert traces(install) == []


def test_ranking_goes_on_while_an_erasure_waits_for_the_database(install):
    ingest_articles(install, newsroom(), NOON)
    feedback.record(install, reads("ann", "chess", 3) + reads("bob", "rugby", 3))
    install.learner.checkpoint()
    with ThreadPoolExecutor() as pool:
        with install.database.write() as db:
            meta.put(db, "a long", "write")
            erasure = pool.submit(erasing.erase, install, "bob")
            with pytest.raises(TimeoutError):
                erasure.result(timeout=1)
            assert pool.submit(edition, install, "ann").result(timeout=20)
        erasure.result()
    assert export_of(install, "bob")["events"] == []
