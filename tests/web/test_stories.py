"""A story's reports count as one, until the reader says that one does not belong."""

from datetime import timedelta

import pytest

from mynews.domain.events import EventType
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.service.reading import browse, marking, syncing
from mynews.store import articles
from mynews.web.formatting import anchor
from mynews.web.routes import today
from tests.support.pages import Visitor, headlines, text
from tests.support.readers import sign_up
from tests.support.threads import DEAL, TALKS, WALKOUT, edition_of, strike


@pytest.fixture
def ann(install):
    sign_up(install, "ann")
    return Visitor(install).logged_in("ann")


@pytest.fixture
def ids(install, ann):
    """Her edition has two reports of each story. The third outlet's are not in it."""
    stories = strike(install, outlets=("bugle", "clarion", "dispatch"))
    edition_of(install, [reports[:2] for reports in stories.values()])
    return stories


def cards(page, having="story"):
    return [card.get("data-article") for card in page.find_class(having) if "card" in card.classes]


def open_report(visitor, id, edition=1):
    address = f"/article?id={id}&edition={edition}"
    visitor.get(address, headers={"Sec-Fetch-Site": "same-origin"})
    return visitor.page(f"{address}&peek=1")


def test_any_report_can_be_separated_even_the_lead_or_the_twelfth(install, ann):
    reports = strike(install, outlets=[f"outlet{n}" for n in range(12)])[DEAL]
    edition_of(install, [reports])
    for id in (reports[0], reports[11]):
        [button] = ann.page("/").xpath("//button[@name = 'id' and @value = $id]", id=id)
        page = ann.press(button.getparent(), "Not the same story")
    assert cards(page) == [reports[1], reports[0], reports[11]]


def test_a_report_is_separated_and_rejoined_on_its_own_page_and_in_its_thread(ann, ids):
    id = ids[DEAL][1]
    page = ann.press(open_report(ann, id), "Not the same story")
    assert id in cards(ann.page("/"))
    assert len(headlines(ann.page(f"/thread?id={id}"))) == 4
    page = ann.press(page, "Same story after all")
    assert id not in cards(ann.page("/"))
    ann.press(page, "Undo")
    assert len(headlines(ann.press(ann.page(f"/thread?id={id}"), "Same story after all"))) == 3


@pytest.mark.parametrize("report", [0, 1, 2], ids=["lead", "beneath", "not in the edition"])
def test_reading_any_report_reads_the_story_until_it_is_marked_unread(install, ann, ids, report):
    def unread_in_apps():
        unread = Selection(feed=syncing.EDITION_FEED, unread=True)
        return len(syncing.places(install, "ann", unread, None, 10, now()))

    open_report(ann, ids[TALKS][report], edition=0)
    page = ann.page("/")
    assert cards(page, "read") == ids[TALKS][:1]
    assert "3 stories 1 read" in text(page)
    assert "3 stories 1 read" in text(ann.page("/editions"))
    assert unread_in_apps() == 2
    assert DEAL in text(open_report(ann, ids[WALKOUT][0]).find_class("next")[0])
    page = ann.press(page.find_class("story")[1], "Mark as read")
    assert cards(page, "read") == ids[WALKOUT][:1]
    assert len(cards(ann.press(page, "Undo"), "read")) == 2


def test_an_app_can_mark_a_story_unread_that_was_read_through_another_report(install, ann, ids):
    open_report(ann, ids[WALKOUT][1])
    [place] = syncing.places(
        install, "ann", Selection(feed=syncing.EDITION_FEED, read=True), None, 10, now()
    )
    syncing.set_mark(install, "ann", [place.number], EventType.READ, False, now())
    assert cards(ann.page("/"), "read") == []


@pytest.mark.parametrize("report", [1, 2])
def test_reading_a_separated_report_leaves_its_former_story_unread(ann, ids, report):
    ann.press(open_report(ann, ids[TALKS][report]), "Not the same story")
    assert ids[TALKS][0] not in cards(ann.page("/"), "read")


def test_past_editions_count_as_today_does(install, ann, ids):
    def counts():
        return [text(ann.page(path).find_class("meta")[0])[:9] for path in ("/", "/editions")]

    ann.submit("/feedback", id=ids[DEAL][1], verb="separate")
    assert counts() == ["4 stories"] * 2
    with install.database.write() as db:
        articles.remove(db, ids[WALKOUT] + ids[TALKS])
    assert counts() == ["2 stories"] * 2


def test_past_editions_are_paged(install, ann, ids, monkeypatch):
    monkeypatch.setattr(today, "EDITIONS_PER_PAGE", 1)
    edition_of(install, [ids[DEAL][2:]])
    page = ann.page("/editions")
    assert WALKOUT not in text(page)
    assert WALKOUT in text(older := ann.open(page, "Older"))
    assert "Older" not in text(older)


def test_the_last_story_leads_to_unread_ones_above_it(ann, ids):
    onward = open_report(ann, ids[DEAL][1]).find_class("next")[0]
    assert text(onward) == f"Still unread, further up {WALKOUT} (bugle)"
    open_report(ann, ids[WALKOUT][0])
    assert "That was the last unread story" in text(open_report(ann, ids[TALKS][0]))


def test_a_report_from_beneath_a_story_leads_back_to_that_story(ann, ids):
    [back] = open_report(ann, ids[TALKS][1]).xpath("//a[@data-key = 'u']/@href")
    assert back == f"/editions/1#{anchor(ids[TALKS][0])}"


@pytest.mark.parametrize(("path", "verb"), [("/history", "open"), ("/starred", "star")])
def test_reads_and_stars_are_listed_in_the_order_that_they_were_made(ann, ids, path, verb):
    for title in (DEAL, WALKOUT, TALKS):
        ann.submit("/feedback", id=ids[title][0], verb=verb)
    assert headlines(ann.page(path)) == [f"{title} (bugle)" for title in (TALKS, WALKOUT, DEAL)]


def test_paging_through_reads_made_at_one_moment_skips_none(install, ann, ids):
    every = [id for reports in ids.values() for id in reports]
    marking.mark_read(install, "ann", every, now() - timedelta(hours=1))
    listed, cursor = [], ""
    for _ in range(3):
        page = browse.marked_page(install, "ann", "read", cursor, size=4)
        listed, cursor = listed + [article.id for article in page.articles], page.next
    assert (sorted(listed), cursor) == (sorted(every), "")
    assert ann.get("/history?after=yesterday").status_code == 422
