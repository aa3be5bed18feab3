"""Each app and the server agree, over days of editions, refreshes and marks."""

from collections import Counter
from datetime import timedelta

import pytest
import time_machine

from mynews.domain.articles import Article
from mynews.domain.events import EventType
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.greader import streams
from mynews.service.intake import ingest, subscribe
from mynews.service.reading import browse, editions, marking, stories
from mynews.store import edition_entries
from mynews.store import editions as stored_editions
from tests.support import readers
from tests.support.apps import APPS, FluentReader, ReadYou
from tests.support.news import NOON, hours
from tests.support.phones import EDITION, READ, STARRED
from tests.support.readers import deliver, follow, ids_by_title, post, titles_of

DAY = timedelta(days=1)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """It stands still, past the half second that Fluent Reader rounds up. Pages are short."""
    monkeypatch.setattr(streams, "MOST_IDS", 25)
    monkeypatch.setattr(streams, "MOST_CONTENTS", 25)
    with time_machine.travel(NOON + timedelta(seconds=0.6), tick=False) as traveller:
        yield traveller


def notes(name, count, age=DAY):
    return [post(f"{name}{n}", now() - age - hours(n)) for n in range(count)]


def on_server(install, **state):
    return sorted(titles_of(browse.page(install, "ann", Selection(**state), size=999).articles))


def assert_agree(install, app):
    app.sync()
    own = [item for item in app.held if item.feed != EDITION]
    assert set(Counter(item.id for item in app.held).values()) == {1}
    assert sorted(item.title for item in own if not item.read) == on_server(install, unread=True)
    assert sorted(titles_of(app.listed(starred=True))) == on_server(install, starred=True)
    unread = stories.read_in(install, "ann", editions.current(install, "ann", now())).unread()
    assert titles_of(app.listed(EDITION, read=False)) == [item.article.title for item in unread]


@pytest.mark.parametrize("model", APPS)
def test_an_app_agrees_with_the_server_over_several_editions(install, phone, clock, model):
    app, news = model(phone), readers.stories(each=16, at=now())
    wire = follow(install, "ann", "wire", news[::2], at=now())
    blog = follow(install, "ann", "blog", notes("Essay", 3), at=now())
    assert_agree(install, app)

    first = app.listed(EDITION)
    app.mark(first[1:2], read=True, starred=True)
    app.mark(first[4:5], starred=True)
    app.mark(app.listed(f"feed/{blog}")[:1], starred=True)
    marking.react(install, "ann", ids_by_title(install)[first[6].title], now(), EventType.STAR)
    marking.opened(install, "ann", ids_by_title(install)[first[7].title], now())
    assert_agree(install, app)

    clock.shift(DAY)
    deliver(install, "ann", wire, news[1::2], at=now())
    assert_agree(install, app)
    assert all(item.read for item in first)
    assert [item for item in first if item.starred] == [first[1], first[4]]

    clock.shift(hours(1))
    deliver(install, "ann", blog, notes("Late", 30, age=400 * DAY), at=now())
    app.mark(first[4:5], starred=False)
    app.mark(app.listed(f"feed/{wire}", read=True)[:1], read=False)
    assert_agree(install, app)
    assert len(app.listed(starred=True)) == 3

    app.online, second = False, app.listed(EDITION, read=False)
    app.mark(second[::3], read=True)
    app.mark(second[2:3], starred=True)
    app.mark(first[1:2], starred=False)
    for day in "AB":
        clock.shift(DAY)
        deliver(install, "ann", blog, notes(f"Letter{day}", 4, age=hours(0)), at=now())
        editions.make(install, "ann", now())
    assert_agree(install, app)
    if model is not FluentReader:
        assert second[2].starred
        assert first[1].title not in on_server(install, starred=True)
        assert set(titles_of(second[::3])) <= set(on_server(install, read=True))

    app.clear(f"feed/{blog}")
    app.clear(EDITION)
    assert_agree(install, app)
    assert app.listed(EDITION, read=False) == app.listed(f"feed/{blog}", read=False) == []
    assert set(on_server(install)) == set(titles_of(app.held))


def test_a_sync_in_the_middle_of_a_refresh_loses_none_of_the_rest(install, phone, clock):
    app, feeds = FluentReader(phone), [follow(install, "ann", name, []) for name in "abc"]
    follow(install, "ann", "wire", notes("News", 2), at=now())
    app.sync()
    began = now()
    for feed, seconds in zip(feeds, (5, 0, -2), strict=True):
        clock.shift(seconds)  # the last is a clock being corrected
        deliver(install, "ann", feed, notes(f"Feed{feed}Post", 30, age=feed * DAY), at=began)
        assert_agree(install, app)
    assert_agree(install, app)


def test_what_reaches_a_reader_long_after_it_was_stored_is_not_lost(install, phone, clock):
    app, shared = FluentReader(phone), notes("Shared", 3)
    follow(install, "bob", "blog", shared, at=now())
    ingest.ingest_articles(install, [Article("e", "Held", published=now() + hours(3))], now())
    clock.shift(hours(2))
    follow(install, "ann", "wire", notes("News", 3), at=now())
    assert_agree(install, app)
    for _ in ("subscribed", "subscribed again"):
        clock.shift(hours(2))
        blog = follow(install, "ann", "blog", shared, at=now())
        assert_agree(install, app)
        crawled = {item["crawlTimeMsec"] for item in phone.items(f"feed/{blog}")}
        assert min(map(int, crawled)) / 1000 > (now() - hours(2)).timestamp()
        clock.shift(1)
        follow(
            install, "ann", "echo", notes("Echo", 1) + notes("News", 3, DAY + hours(2)), at=now()
        )
        subscribe.unsubscribe(install, "ann", blog, now())
        assert_agree(install, app)
    assert "Held" in titles_of(app.listed("feed/0"))


def test_read_you_catches_up_after_more_than_a_month_away(install, phone, clock):
    app = ReadYou(phone)
    wire = follow(install, "ann", "wire", notes("News", 5), at=now())
    app.sync()
    clock.shift(45 * DAY)
    marking.opened(install, "ann", ids_by_title(install)["News3"], now())
    deliver(install, "ann", wire, notes("Later", 5, age=hours(1)), at=now())
    assert_agree(install, app)


def test_every_item_that_read_you_fetches_has_a_feed_to_go_in(install, phone):
    wire = follow(install, "ann", "wire", notes("News", 3), at=now())
    first, second, _ = phone.ids(f"feed/{wire}")
    phone.tell("edit-tag", i=[first, second], a=READ)
    subscribe.unsubscribe(install, "ann", wire, now())
    assert phone.ids(READ) == []
    phone.tell("edit-tag", i=first, a=STARRED)
    assert phone.ids(READ) == [first]


def test_a_starred_entry_outlives_its_edition(install, phone, clock, monkeypatch):
    monkeypatch.setattr(stored_editions, "KEPT", 1)
    monkeypatch.setattr(edition_entries, "KEPT", 3)
    wire = follow(install, "ann", "wire", notes("News", 3), at=now())
    entry = phone.items(EDITION)[1]
    phone.tell("edit-tag", i=entry["id"], a=STARRED)
    clock.shift(DAY)
    deliver(install, "ann", wire, notes("Later", 3, age=hours(1)), at=now())
    assert len(phone.ids(EDITION)) == 4
    [kept] = phone.items(STARRED)
    assert (kept["id"], kept["title"]) == (entry["id"], entry["title"])
    assert {READ, STARRED} < set(kept["categories"])
    phone.tell("edit-tag", i=entry["id"], r=STARRED)
    assert on_server(install, starred=True) == phone.ids(STARRED) == []


def test_a_star_shows_where_it_was_last_set(install, phone, clock):
    wire = follow(install, "ann", "wire", notes("News", 1), at=now())
    [entry], [own] = phone.ids(EDITION), phone.ids(f"feed/{wire}")
    for id in (entry, own, entry):
        clock.shift(1)
        phone.tell("edit-tag", i=id, a=STARRED)
        assert phone.ids(STARRED) == [id]
    for change in (marking.undo, marking.mark):
        clock.shift(1)
        change(install, "ann", [ids_by_title(install)["News0"]], now(), EventType.STAR)
    assert phone.ids(STARRED) == [own]
