import random
from dataclasses import replace

import pytest

from mynews.domain.events import EventType
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.errors import InputError, NotFoundError
from mynews.service import recommend
from mynews.service.intake import ingest, refresh, subscribe
from mynews.service.learning.backlog import Backlogs
from mynews.service.reading import browse, marking
from mynews.store import listings
from mynews.store.loading import Loading
from tests.support.feeds import FeedServer
from tests.support.news import NOON, hours
from tests.support.readers import deliver, follow, ids_by_title, post, titles_of


@pytest.fixture(params=[1, listings.FEW], ids=["by time", "by feed"])
def _either_plan(request, monkeypatch):
    monkeypatch.setattr(listings, "FEW", request.param)


def listed(install, user="ann", size=50, **selection):
    found, cursor = [], ""
    while True:
        page = browse.page(install, user, Selection(**selection), cursor, size)
        found += titles_of(page.articles)
        if not (cursor := page.next):
            return found


@pytest.mark.usefixtures("_either_plan")
@pytest.mark.parametrize("unread", [False, True])
def test_paging_through_equal_times_skips_and_repeats_nothing(install, unread):
    posts = [post(f"Item {number}", NOON - hours(number // 4)) for number in range(11)]
    follow(install, "ann", "wire", posts)
    follow(install, "ann", "mirror", posts)
    newest = listed(install, size=3, unread=unread)
    assert sorted(newest) == sorted(titles_of(posts))
    assert set(newest[:4]) == set(titles_of(posts[:4]))
    assert listed(install, size=3, unread=unread, oldest_first=True) == newest[::-1]


@pytest.mark.usefixtures("_either_plan")
def test_each_list_holds_what_it_says_and_nothing_of_another_reader(install):
    follow(install, "ann", "town", [post("Fair", NOON - hours(1))], folder="News/Local")
    wire = follow(install, "ann", "wire", [post("Summit", NOON - hours(2))], folder="News")
    for name in ("atlas", "bazaar"):
        follow(install, "bob", name)
    other = follow(install, "bob", "diary", [post("Secret")], folder="News")
    ingest.ingest_articles(install, [replace(post("Notice", NOON - hours(3)), id="n")], NOON)
    ids = ids_by_title(install)
    marking.opened(install, "ann", ids["Fair"], NOON)
    marking.react(install, "ann", ids["Summit"], NOON, EventType.STAR)
    marking.mark_read(install, "ann", [ids["Secret"]], NOON)

    assert listed(install) == ["Fair", "Summit", "Notice"]
    assert listed(install, unread=True) == ["Summit", "Notice"]
    assert listed(install, folder="News") == ["Fair", "Summit"]
    assert listed(install, folder="News", subfolders=False) == ["Summit"]
    assert listed(install, feed=wire) == listed(install, starred=True) == ["Summit"]
    assert listed(install, read=True) == ["Fair"]
    with pytest.raises(NotFoundError):
        listed(install, feed=other)
    subscribe.unsubscribe(install, "ann", wire, NOON)
    assert listed(install, unread=True) == ["Notice"]
    assert listed(install, starred=True) == ["Summit"]


def test_an_article_in_two_feeds_counts_once_in_their_folder(install):
    one = follow(install, "ann", "one", [post("Shared"), post("Own")], folder="News/A")
    two = follow(install, "ann", "two", [post("Shared")], folder="News/B")
    counts = browse.unread_counts(install, "ann")
    assert (counts.total, counts.feeds[one], counts.feeds[two]) == (2, 2, 1)
    assert counts.folders == {"News": 2, "News/A": 2, "News/B": 1}


def test_a_backlog_kept_in_step_equals_one_loaded_afresh(install):
    rng = random.Random(0)
    feeds = [follow(install, "ann", name, [post(name)]) for name in ("one", "two")]
    for step in range(40):
        at, some = NOON + hours(step), rng.choices(list(ids_by_title(install).values()), k=2)
        if step % 3 == 0:
            posts = [
                post(f"Item {n}", NOON - hours(rng.randrange(3))) for n in rng.sample(range(15), 3)
            ]
            deliver(install, "ann", rng.choice(feeds), posts, at=at)
        elif step % 3 == 1:
            marking.mark_read(install, "ann", some, at)
        else:
            marking.undo(install, "ann", some, at, EventType.READ)
        fresh = Backlogs(install.database).of("ann")
        assert sorted(install.backlogs.of("ann").tolist()) == sorted(fresh.tolist())


def test_marking_all_read_spares_later_arrivals_and_teaches_nothing(install):
    wire = follow(install, "ann", "wire", [post("Chess final"), post("Chess prize")])
    deliver(install, "ann", wire, [post("Late", NOON - hours(5))], at=NOON + hours(1))
    marked = marking.mark_all_read(install, "ann", Selection(feed=wire), NOON, NOON + hours(2))
    assert len(marked) == 2
    assert listed(install, unread=True) == ["Late"]
    assert recommend.profile(install, "ann", NOON + hours(2)).children == ()


def test_an_article_posted_for_later_is_withheld(install):
    ingest.ingest_articles(install, [replace(post("Embargo", now() + hours(1)), id="e")], NOON)
    assert listed(install) == listed(install, unread=True) == []
    assert browse.unread_counts(install, "ann").total == 0


def test_a_damaged_cursor_is_refused(install):
    with pytest.raises(InputError):
        browse.page(install, "ann", Selection(), "1.5_99999999999999999999")


def test_loading_is_done_when_every_feed_has_been_tried(install):
    follow(install, "ann", "wire", [post("Summit")])
    assert subscribe.loading_progress(install, "ann") == Loading(1, 1, 0, 1, 1)
    with FeedServer() as server:
        dead = follow(install, "ann", server.url("/gone"))
        assert not subscribe.loading_progress(install, "ann").done
        with pytest.raises(NotFoundError):
            refresh.poll_now(install, "bob", dead, NOON)
        assert "404" in refresh.poll_now(install, "ann", dead, NOON).feed.error
    assert subscribe.loading_progress(install, "ann") == Loading(2, 2, 1, 1, 1)
