from datetime import timedelta

import pytest

from mynews.domain.events import EventType
from mynews.domain.feeds import Outline
from mynews.domain.selections import Selection
from mynews.service import feedback, recommend
from mynews.service.articles import every_article
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles
from mynews.service.intake.refresh import refresh
from mynews.service.reading import browse, marking, syncing
from mynews.service.upkeep.retention import prune
from mynews.store import retention
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, hours, newsroom

NEXT_YEAR = NOON + timedelta(days=365)
NOTES = [item(f"Note {n}", guid=str(n), published=NOON - hours(n)) for n in range(5)]


@pytest.fixture
def server(install, monkeypatch):
    monkeypatch.setattr(retention, "NEWEST_KEPT", 1)
    with FeedServer() as server:
        subscribe.subscribe(install, "ann", [Outline(server.serve("/feed", rss(*NOTES)))], NOON)
        refresh(install, NOON)
        install.analysis.analyse_pending()
        yield server


def stored(install):
    return {article.title: article.id for article in every_article(install)}


def test_pruning_spares_reads_stars_the_newest_and_what_was_learned(install, server):
    feedback.react(install, "ann", [stored(install)["Note 3"]], NOON)
    feedback.react(install, "ann", [stored(install)["Note 4"]], NOON, EventType.STAR)
    learned = recommend.profile(install, "ann", NEXT_YEAR)
    assert prune(install, NOON + hours(24)) == 0
    assert prune(install, NEXT_YEAR) == 2
    assert sorted(stored(install)) == ["Note 0", "Note 3", "Note 4"]
    assert recommend.profile(install, "ann", NEXT_YEAR) == learned


def test_a_pruned_entry_does_not_return_as_new(install, server):
    prune(install, NEXT_YEAR)
    server.serve("/feed", rss(item("Fresh", guid="9"), item("Edited", guid="2"), *NOTES[3:]))
    assert refresh(install, NEXT_YEAR).added == 1
    assert sorted(stored(install)) == ["Fresh", "Note 0"]


def test_a_never_miss_feed_is_never_pruned(install, server):
    feed = subscribe.listing(install, "ann")[0].number
    subscribe.edit(install, "ann", feed, never_miss=True)
    assert prune(install, NEXT_YEAR) == 0


def test_ingested_articles_go_only_when_asked(install):
    ingest_articles(install, newsroom(each=1), NOON)
    assert prune(install, NEXT_YEAR) == 0
    assert prune(install, NEXT_YEAR, ingested=True) == 5


@pytest.mark.parametrize("through", ["the pages", "an app that names each entry"])
def test_what_was_only_marked_as_read_is_pruned(install, server, through):
    many = [item(f"Log {n}", guid=f"log {n}", published=NOON - hours(9)) for n in range(20)]
    server.serve("/feed", rss(*many))
    refresh(install, NOON, every=True)
    marking.opened(install, "ann", stored(install)["Note 2"], NOON)
    if through == "the pages":
        marking.mark_all_read(install, "ann", Selection(), NOON, NOON)
    else:
        numbers = [place.number for place in browse.places(install, "ann", Selection(), None, 99)]
        syncing.set_mark(install, "ann", numbers, EventType.READ, True, NOON)
    assert prune(install, NEXT_YEAR) == 23
    assert sorted(stored(install)) == ["Note 0", "Note 2"]
