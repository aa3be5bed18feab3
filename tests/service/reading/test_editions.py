from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from mynews.domain.events import Event, EventType
from mynews.errors import NotFoundError
from mynews.service import articles, feedback
from mynews.service.intake import ingest, subscribe
from mynews.service.reading import editions, impressions, marking, preferences, waiting
from tests.support.news import NOON, hours
from tests.support.readers import deliver, events_of, follow, post, sign_up, stories, titles_of

NEXT_MORNING = NOON + hours(19)
STRIKE = "Dockers at the Port of Valmere begin a week-long strike over night shift pay"


@pytest.fixture(autouse=True)
def _accounts(install):
    sign_up(install, "ann", "bob")


@pytest.fixture
def news(install):
    ingest.ingest_articles(install, stories(), NOON)


def leads(edition):
    return [item.article.id for item in edition.items]


def test_an_edition_holds_still_while_it_is_read_and_news_arrives(install, news):
    first = editions.current(install, "ann", NOON)
    marking.opened(install, "ann", leads(first)[0], NOON)
    follow(install, "ann", "wire", [post("Volcano erupts", NOON + hours(1))], at=NOON + hours(1))
    later = editions.current(install, "ann", NOON + hours(2))
    assert leads(later) == leads(first)
    assert later.marks[leads(first)[0]].read
    assert leads(first)[0] not in leads(editions.make(install, "ann", NOON + hours(2)))
    past = [editions.find(install, "ann", each.number) for each in editions.past(install, "ann")]
    assert [len(edition.items) for edition in past] == [20, 20]
    assert leads(editions.find(install, "ann", first.number)) == leads(first)


def test_an_empty_edition_gives_way_once_articles_arrive(install):
    assert editions.current(install, "ann", NOON).items == ()
    follow(install, "ann", "wire", [post("Volcano erupts")])
    assert len(editions.current(install, "ann", NOON).items) == 1


def test_the_next_edition_comes_by_the_readers_own_clock(install, news):
    preferences.change(install, "ann", times=["07:00"], time_zone="Asia/Tokyo")
    editions.current(install, "ann", NOON)
    editions.make_due(install, NOON + hours(9.9))
    assert len(editions.past(install, "ann")) == 1
    editions.make_due(install, NOON + hours(10))
    assert len(editions.past(install, "ann")) == 2
    assert editions.past(install, "bob") == []


def test_without_a_schedule_an_edition_stays(install, news):
    preferences.change(install, "ann", times=[])
    first = editions.current(install, "ann", NOON)
    assert editions.current(install, "ann", NOON + hours(100)).number == first.number


def test_the_schedule_waits_for_a_reader_who_is_still_reading(install, news):
    first = editions.current(install, "ann", NOON)
    marking.opened(install, "ann", leads(first)[3], NEXT_MORNING - timedelta(minutes=2))
    assert editions.current(install, "ann", NEXT_MORNING).number == first.number
    assert editions.current(install, "ann", NEXT_MORNING + hours(1)).number != first.number


def test_requests_at_one_moment_make_one_edition(install, news):
    with ThreadPoolExecutor(4) as pool:
        made = pool.map(lambda _: editions.current(install, "ann", NOON).number, range(4))
    assert len(set(made)) == 1


def test_an_impression_is_logged_once_and_reads_are_joined_to_it(install, news):
    edition = editions.current(install, "ann", NOON)
    assert events_of(install, "ann", "shown") == []
    impressions.log_impressions(install, "ann", edition, NOON)
    impressions.log_impressions(install, "ann", edition, NOON + hours(1))
    shown = [(e.article, e.position, e.request_id) for e in events_of(install, "ann", "shown")]
    assert shown == [(id, rank, edition.request_id) for rank, id in enumerate(leads(edition))]

    elsewhere = next(a.id for a in stories() if a.id not in edition.stored.ids)
    for id in (leads(edition)[2], elsewhere):
        marking.opened(install, "ann", id, NOON + hours(1))
    assert [e.request_id for e in events_of(install, "ann", "read")] == [edition.request_id, ""]


def test_not_the_same_story_shows_at_once_and_can_be_undone(install):
    for outlet in ("one", "two", "three"):
        follow(install, "ann", outlet, [post(f"{STRIKE} ({outlet})", summary=STRIKE)])
    [story] = editions.current(install, "ann", NOON).items
    odd = story.also[0].id
    marking.separate(install, "ann", odd, NOON)
    rest, alone = editions.current(install, "ann", NOON).items
    assert (alone.article.id, rest.also) == (odd, story.also[1:])
    assert len(articles.timeline(install, "ann", story.article.id)) == 2
    marking.rejoin(install, "ann", odd, NOON)
    assert editions.current(install, "ann", NOON).items == (story,)
    assert len(articles.timeline(install, "ann", odd)) == 3


def test_an_edition_is_its_readers_alone_and_survives_a_removal(install, news):
    edition = editions.current(install, "ann", NOON)
    with pytest.raises(NotFoundError):
        editions.find(install, "bob", edition.number)
    ingest.remove_article(install, leads(edition)[0])
    assert leads(edition)[0] not in leads(editions.current(install, "ann", NOON))


def test_why_not_speaks_of_the_edition_that_the_reader_has(install, news):
    second = leads(editions.current(install, "ann", NOON))[1]
    marking.opened(install, "ann", second, NOON)
    assert "number 2" in editions.why_not(install, "ann", second, NOON)
    later = NOON + hours(1)
    ids = deliver(install, "ann", follow(install, "ann", "wire"), [post("Flood")], at=later)
    assert "arrived after" in editions.why_not(install, "ann", ids["Flood"], later)


def test_opening_an_article_teaches_once_even_after_it_was_marked_read(install, news):
    marking.mark_read(install, "ann", ["chess-0"], NOON)
    for hour in (1, 2):
        marking.opened(install, "ann", "chess-0", NOON + hours(hour))
    assert [event.weight for event in events_of(install, "ann", "read")] == [0, 1]


def test_marks_can_be_taken_back(install, news):
    for type in (EventType.READ, EventType.STAR, EventType.DISLIKE):
        marking.react(install, "ann", "chess-0", NOON, type)
    assert marking.marks(install, "ann", ["chess-0"])["chess-0"][:3] == (True, True, -1)
    for type in (EventType.READ, EventType.STAR, EventType.DISLIKE):
        marking.undo(install, "ann", ["chess-0"], NOON, type)
    assert not any(marking.marks(install, "ann", ["chess-0"])["chess-0"])


def test_a_monthly_blogs_post_waits_until_dismissed_and_its_archive_does_not(install):
    archive = [post(f"Essay {month}", NOON - hours(720 * month)) for month in range(1, 9)]
    blog = follow(install, "ann", "blog", archive)
    assert waiting.posts(install, "ann") == []
    backdated = post("Late essay", NOON - hours(500))
    ids = deliver(install, "ann", blog, [backdated, *archive], at=NOON + hours(48))
    assert titles_of(waiting.posts(install, "ann")) == ["Late essay"]
    assert waiting.posts(install, "ann", exclude=[ids["Late essay"]]) == []

    follow(install, "bob", "blog", at=NOON + hours(72))
    assert waiting.posts(install, "bob") == []
    marking.mark_read(install, "ann", [ids["Late essay"]], NOON + hours(72))
    assert waiting.posts(install, "ann") == []


def test_a_busy_feeds_posts_wait_only_if_it_must_never_be_missed(install):
    earlier = [post(f"Bulletin {hour}", NOON - hours(hour)) for hour in range(2, 9)]
    wire = follow(install, "ann", "wire", earlier)
    deliver(install, "ann", wire, [post("Recall", NOON + hours(1)), *earlier], at=NOON + hours(1))
    assert waiting.posts(install, "ann") == []
    subscribe.edit(install, "ann", wire, never_miss=True)
    assert titles_of(waiting.posts(install, "ann")) == ["Recall"]


def test_an_article_stays_opened_when_the_same_batch_also_marks_it_read(install):
    opened, marked = Event("ann", "chess-0", NOON), Event("ann", "chess-0", NOON + hours(1))
    feedback.record(install, [opened, replace(marked, weight=0)])
    assert marking.was_opened(install, "ann", "chess-0")
