"""What an app's reads teach depends on what was passed over, not on how or when they were sent."""

import random

import pytest

from mynews.domain.times import now
from mynews.service import recommend
from mynews.service.reading import app_reads, editions, marking
from tests.support.apps import CapyReader, NetNewsWire, ReadYou
from tests.support.news import hours
from tests.support.phones import EDITION
from tests.support.readers import (
    deliver,
    follow,
    ids_by_title,
    post,
    seen_positions,
    stories,
    titles_of,
)


@pytest.fixture
def wire(install):
    return f"feed/{follow(install, 'ann', 'wire', stories(each=8, at=now()), at=now())}"


def synced(phone, model=NetNewsWire):
    app = model(phone)
    app.sync()
    return app


def blog(install, name, count, folder=""):
    posts = [post(f"{name}{n}", now() - hours(n)) for n in range(count)]
    return f"feed/{follow(install, 'ann', name, posts, folder=folder, at=now())}"


def taught(install):
    """The titles that the profile has learned from."""
    titles = {id: title for title, id in ids_by_title(install).items()}
    weighted = {id for id, mark in marking.marks(install, "ann", titles).items() if mark.weight}
    assert bool(recommend.profile(install, "ann", now()).energy) == bool(weighted)
    return {titles[id] for id in weighted}


@pytest.mark.parametrize("model", [NetNewsWire, ReadYou, CapyReader])
def test_clearing_a_feed_a_folder_or_an_edition_teaches_nothing(install, phone, wire, model):
    feeds = [blog(install, "pair", 2), blog(install, "dozen", 12)]
    folder = [blog(install, name, 1, "Friends") for name in ("kim", "lee", "max")]
    app = synced(phone, model)
    deliver(install, "ann", int(feeds[0][5:]), [post("Not yet synced", now())], at=now())
    for feed in feeds:
        app.clear(feed)
    app.mark([item for feed in folder for item in app.listed(feed)], read=True)
    app.clear(EDITION)
    app.clear(None)
    assert taught(install) == set()
    assert seen_positions(install, "ann") == []


def test_scattered_reads_sent_late_teach_and_the_stories_between_are_skips(install, phone, wire):
    app = synced(phone)
    app.online, edition = False, app.listed(EDITION)
    passed = [2, 3, 6, 9, 12, 15]
    chosen = [item for rank, item in enumerate(edition[:19]) if rank not in passed]
    app.mark(chosen, read=True)
    editions.make(install, "ann", now())
    app.sync()
    assert taught(install) == set(titles_of(chosen))
    assert seen_positions(install, "ann") == list(range(19))
    skips = install.learner.ask(lambda engine: engine.save().readers["ann"]["impressions"]["skips"])
    assert set(skips) == {ids_by_title(install)[edition[rank].title] for rank in passed}


@pytest.mark.parametrize("together", [True, False], ids=["in one call", "one by one"])
def test_scattered_reads_in_a_feed_teach_however_they_are_sent(install, phone, wire, together):
    app = synced(phone)
    app.online, chosen = not together, app.listed(wire)[::3]
    for item in chosen:
        app.mark([item], read=True)
    app.sync()
    assert len(chosen) > 12
    assert taught(install) == set(titles_of(chosen))


@pytest.mark.parametrize("step", [1, 3, 40], ids=["singly", "in threes", "at once"])
@pytest.mark.parametrize("where", ["feed", "edition"])
def test_going_through_the_rest_spares_what_was_chosen_first(install, phone, wire, where, step):
    app = synced(phone)
    listed = app.listed(wire if where == "feed" else EDITION)
    chosen = [listed[10], listed[3]]
    for item in chosen:
        app.mark([item], read=True)
    rest = [item for item in listed if not item.read][:18]
    for start in range(0, len(rest), step):
        app.mark(rest[start : start + step], read=True)
    assert taught(install) == set(titles_of(chosen))


def test_a_story_chosen_offline_teaches_though_its_feed_was_then_cleared(install, phone, wire):
    app = synced(phone)
    app.online, chosen = False, app.listed(EDITION)[1:6:2]
    app.mark(chosen, read=True)
    app.clear(wire)
    app.sync()
    assert taught(install) == set(titles_of(chosen))


def test_reading_each_post_of_a_blog_as_it_comes_teaches(install, phone):
    feed, app = follow(install, "ann", "blog", [], at=now()), NetNewsWire(phone)
    for n in range(9):
        deliver(install, "ann", feed, [post(f"Essay{n}", now())], at=now())
        app.sync()
        app.clear(f"feed/{feed}")
    assert len(taught(install)) == 9


def test_clearing_all_but_a_few_teaches_nothing(install, phone, wire):
    app = synced(phone)
    listed = app.listed(wire)
    app.mark([item for n, item in enumerate(listed) if n not in (2, 6, 36)], read=True)
    assert taught(install) == set()


def test_a_long_list_cleared_in_shuffled_calls_teaches_nothing(install, phone, wire, monkeypatch):
    monkeypatch.setattr(app_reads, "MOST_CHOSEN", 10)
    app = synced(phone)
    app.ids_per_mark, listed = 12, app.listed(wire)
    app.mark(random.Random(0).sample(listed, len(listed)), read=True)
    assert taught(install) == set()
