"""A thread's page, and following a thread or having had enough of it."""

from datetime import timedelta

import pytest

from mynews.domain.articles import Article
from mynews.domain.events import ThreadStance
from mynews.domain.times import now
from mynews.service import recommend
from mynews.service.install import Install
from mynews.service.intake import ingest
from mynews.service.people import erasing
from mynews.service.reading import following, timelines, waiting
from mynews.service.upkeep.retention import prune
from mynews.store import retention
from tests.support.news import export_of
from tests.support.pages import Visitor, headlines, notice, text
from tests.support.readers import deliver, follow, post, sign_up, titles_of
from tests.support.threads import DEAL, SUMMARIES, TALKS, WALKOUT, regroup, strike

FOLLOW, ENOUGH = ThreadStance.FOLLOW, ThreadStance.ENOUGH


@pytest.fixture
def ann(install):
    sign_up(install, "ann")
    return Visitor(install).logged_in("ann")


@pytest.fixture
def ids(install, ann):
    return strike(install)


def thread(visitor, id):
    return visitor.page(f"/thread?id={id}")


def lines(page):
    """The timeline's stories without their outlets, and its marker."""
    rows = page.xpath("//ol[@class = 'timeline']/li[not(@class = 'day')]")
    return [text(row.xpath("h2 | h3")[0]).partition(" (")[0] for row in rows]


@pytest.mark.parametrize("path", ["/thread", "/story"])
def test_a_thread_has_a_dated_line_for_each_story_with_its_reports_beneath(ann, ids, path):
    page = ann.page(f"{path}?id={ids[TALKS][0]}")
    assert lines(page) == [WALKOUT, TALKS, DEAL]
    assert len({text(day) for day in page.find_class("day")}) == 3
    assert all("2 reports" in text(story) for story in page.find_class("story"))
    assert f"{DEAL} (bugle)" in text(page.find_class("reports")[2])


def test_it_marks_where_the_reader_left_off_and_quotes_only_what_came_since(ann, ids):
    ann.submit("/feedback", id=ids[WALKOUT][0], verb="open")
    page = thread(ann, ids[DEAL][0])
    assert lines(page) == [WALKOUT, "You left off here", TALKS, DEAL]
    assert "2 new since you read" in text(page)
    assert [text(s) for s in page.xpath("//*[@class = 'brief']//span")] == [
        SUMMARIES[TALKS],
        SUMMARIES[DEAL],
    ]
    page = ann.press(page, "I have caught up")
    assert lines(page) == [WALKOUT, TALKS, DEAL]
    assert "nothing new since you read" in text(page)
    assert "You left off here" in lines(ann.press(page, "Undo"))


def test_a_story_is_led_by_its_latest_report_that_has_a_text_and_is_not_live(install, ann, ids):
    posts = [post("Port deal", now()), post("Port deal: as it happens", now(), summary="Join us.")]
    later = deliver(install, "ann", 1, posts, at=now())
    bare, live = (later[each.title] for each in posts)
    for id, format in ((bare, ""), (live, "live")):
        regroup(install, [id], story=ids[DEAL][0], thread="strike", format=format)
    assert headlines(thread(ann, live))[-1] == f"{DEAL} (clarion)"


def test_a_thread_holds_hundreds_of_reports_and_says_when_it_is_cut(install, ann, monkeypatch):
    start = now() - timedelta(days=20)
    many = [
        Article(f"r{n}", f"Flood {n}", published=start + timedelta(hours=n)) for n in range(240)
    ]
    ingest.ingest_articles(install, many, now())
    for first in range(0, 240, 12):
        regroup(install, [a.id for a in many[first : first + 12]], story=f"r{first}", thread="r0")
    page = thread(ann, "r0")
    assert len(lines(page)) == 20
    assert {text(title) for title in page.find_class("title")} == {a.title for a in many}
    monkeypatch.setattr(timelines, "MOST_REPORTS", 25)
    page = thread(ann, "r0")
    assert lines(page) == ["Flood 0", "Flood 227", "Flood 239"]
    assert "earliest reports are left out" in text(page)


def test_a_thread_shows_nothing_of_a_feed_that_the_reader_lacks(install, ann, ids):
    sign_up(install, "bob")
    secrets = [post(f"Zanzibar memo {n}", now(), summary="Zanzibar paid them.") for n in range(2)]
    his = deliver(install, "bob", follow(install, "bob", "paid", at=now()), secrets, at=now())
    for stories in ids.values():
        regroup(install, stories, story=stories[0], thread="strike")
    ann.submit("/following", id=ids[DEAL][0], stance="follow")
    addresses = (f"/thread?id={ids[DEAL][0]}", f"/article?id={ids[DEAL][0]}&peek=1", "/following")
    before = [text(ann.page(address)) for address in addresses]
    regroup(install, [his["Zanzibar memo 0"]], story=ids[DEAL][0], thread="strike")
    regroup(install, [his["Zanzibar memo 1"]], thread="strike")
    assert [text(ann.page(address)) for address in addresses] == before


def test_following_and_enough_replace_each_other_and_can_be_undone(install, ann, ids):
    page = ann.press(thread(ann, ids[WALKOUT][0]), "Follow")
    assert notice(page).startswith("Following")
    assert following.stances(install, "ann") == {"strike": FOLLOW}
    page = ann.press(ann.page(f"/article?id={ids[DEAL][1]}"), "Enough of this")
    assert following.stances(install, "ann") == {"strike": ENOUGH}
    page = ann.press(page, "Undo")
    assert following.stances(install, "ann") == {"strike": FOLLOW}
    ann.press(thread(ann, ids[TALKS][0]), "Follow")
    assert following.stances(install, "ann") == {}


def test_enough_keeps_the_profile_and_the_threads_own_page(install, ann, ids):
    ann.submit("/feedback", id=ids[WALKOUT][0], verb="open")
    profile = recommend.profile(install, "ann", at := now() + timedelta(minutes=1))
    page = ann.press(thread(ann, ids[WALKOUT][0]), "Enough of this")
    assert recommend.profile(install, "ann", at) == profile
    assert lines(page) == [WALKOUT, "You left off here", TALKS, DEAL]


def test_enough_keeps_a_thread_out_of_editions_and_of_waiting_for_you(install, ann, ids):
    ann.submit("/feeds/1", never_miss="on")
    later = now() + timedelta(seconds=1)
    posts = [post("Cranes idle", now()), post("Otters return", now())]
    regroup(install, [deliver(install, "ann", 1, posts, at=later)["Cranes idle"]], thread="strike")
    assert len(waiting.posts(install, "ann")) == 2
    ann.submit("/following", id=ids[DEAL][0], stance="enough")
    assert titles_of(waiting.posts(install, "ann")) == ["Otters return"]
    assert headlines(ann.page("/")) == ["Otters return"]


def test_the_reader_sees_and_changes_their_choices(install, ann, ids):
    regroup(install, ids[DEAL], thread="deal")
    ann.submit("/feedback", id=ids[WALKOUT][0], verb="open")
    ann.submit("/following", id=ids[TALKS][0], stance="follow")
    ann.submit("/following", id=ids[DEAL][0], stance="enough")
    followed, enough = ann.page("/following").find_class("threads")
    assert text(followed).startswith(f"{WALKOUT} (clarion) 1 new 2 stories")
    assert text(enough).startswith(DEAL)
    ann.press(enough, "Enough of this")
    assert following.stances(install, "ann") == {"strike": FOLLOW}


def test_one_press_clears_threads_that_have_been_merged(install, ann, ids):
    regroup(install, ids[DEAL], thread="deal")
    for title in (WALKOUT, DEAL):
        ann.submit("/following", id=ids[title][0], stance="follow")
    assert len(following.stances(install, "ann")) == 2
    regroup(install, ids[DEAL], thread="strike")
    ann.press(ann.page("/following"), "Follow")
    assert following.stances(install, "ann") == {}


def test_a_thread_can_be_dropped_after_its_feed_was_left(install, ann, ids):
    ann.submit("/following", id=ids[DEAL][0], stance="follow")
    ann.submit("/feeds/1/remove")
    page = ann.page("/following")
    assert DEAL not in text(page)
    ann.press(page, "Follow")
    assert following.stances(install, "ann") == {}


def test_following_survives_pruning_a_rebuild_and_a_restart_but_not_erasure(
    install, settings, ann, ids, monkeypatch
):
    ann.submit("/following", id=ids[WALKOUT][0], stance="follow")
    monkeypatch.setattr(retention, "NEWEST_KEPT", 0)
    assert prune(install, now() + timedelta(days=900)) == 5
    install.learner.rebuild()
    with Install(settings) as restarted:
        assert following.stances(restarted, "ann") == {"strike": FOLLOW}
    exported = export_of(install, "ann")
    assert ("thread", "follow") in [(a["type"], a["detail"]) for a in exported["actions"]]
    assert [article["id"] for article in exported["articles"]] == ids[WALKOUT][:1]
    erasing.erase(install, "ann")
    assert install.learner.ask(lambda engine: engine.threads("ann")) == {}
