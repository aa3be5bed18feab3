from datetime import timedelta

import pytest

from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.service import recommend
from mynews.service.intake import ingest
from mynews.service.reading import marking
from tests.support.feeds import item, rss
from tests.support.news import export_of
from tests.support.pages import (
    HEADLINES,
    harbour_feed,
    headlines,
    notice,
    serve_otters,
    story,
    text,
)

FERRY, CHESS = HEADLINES["ferry"], HEADLINES["chess"]


def events(install, type):
    return [event for event in export_of(install, "ann")["events"] if event["type"] == type]


def test_today_gives_each_story_its_source_age_and_reason(ann):
    page = ann.page("/")
    assert sorted(headlines(page)) == sorted(HEADLINES.values())
    assert "Harbour Times 1 hour ago" in text(story(page, FERRY))
    assert all(text(each.find_class("reason")[0]) for each in page.find_class("story"))


def test_an_edition_holds_still_until_a_new_one_is_asked_for(ann, publisher):
    first = ann.page("/")
    ann.open(first, FERRY)
    assert headlines(ann.page("/")) == headlines(first)
    assert "read" in story(ann.page("/"), FERRY).classes
    unchanged = ann.press(first, "Make a new edition")
    assert notice(unchanged).startswith("Nothing new")
    assert headlines(unchanged) == headlines(first)
    publisher.serve("/harbour", harbour_feed(item("Volcano erupts", guid="v", published=now())))
    ann.submit("/feeds/1/check")
    assert headlines(ann.press(first, "Make a new edition")) == ["Volcano erupts"]
    older = ann.page("/editions").xpath("//main//a/@href")[1]
    assert headlines(ann.page(older)) == headlines(first)


def test_opening_a_story_teaches_once_and_is_joined_to_its_impression(install, ann):
    for _ in range(2):
        ann.open(ann.page("/"), CHESS)
    [read] = events(install, "read")
    assert {shown["request_id"] for shown in events(install, "shown")} == {read["request_id"]}
    assert CHESS in text(ann.page("/interests").find_class("tree")[0])


def test_an_article_leads_on_to_the_next_unread_story(ann):
    page = ann.page("/")
    first, second, third, _ = headlines(page)
    ann.open(page, second)
    assert third in text(ann.open(page, first).find_class("next")[0])


@pytest.mark.parametrize("button", ["More like this", "Less like this", "Star", "Mark as read"])
def test_every_feedback_can_be_undone(install, ann, ids, button):
    def mark():
        return marking.marks(install, "ann", [ids["ferry"]])[ids["ferry"]]

    untouched = mark()
    page = ann.press(story(ann.page("/"), FERRY), button)
    assert mark() != untouched
    assert story(page, FERRY).xpath(".//*[@aria-pressed = 'true']/@aria-label") == [button]
    ann.press(page, "Undo")
    assert mark() == untouched


@pytest.mark.parametrize("second", ["More like this", "Less like this"])
def test_undoing_a_second_vote_brings_back_the_first(install, ann, ids, second):
    page = ann.press(story(ann.page("/"), FERRY), "More like this")
    ann.press(ann.press(story(page, FERRY), second), "Undo")
    assert marking.marks(install, "ann", [ids["ferry"]])[ids["ferry"]].rating == 1


def test_undoing_unread_brings_back_what_opening_taught(install, ann, ids):
    ann.press(ann.press(ann.open(ann.page("/"), FERRY), "Read"), "Undo")
    assert marking.was_opened(install, "ann", ids["ferry"])


def test_undoing_a_page_of_marks_spares_what_was_opened_meanwhile(ann):
    page = ann.page("/latest")
    ann.open(page, FERRY)
    ann.press(ann.press(page, "Mark these as read"), "Undo")
    assert headlines(ann.page("/history")) == [FERRY]


def test_a_star_from_a_feed_that_was_left_can_be_removed_and_brought_back(ann, ids):
    ann.submit("/feedback", id=ids["ferry"], verb="star")
    ann.submit("/feeds/1/remove")
    assert headlines(ann.press(ann.press(ann.page("/starred"), "Star"), "Undo")) == [FERRY]


def test_marking_an_open_article_unread_lasts(ann):
    ann.press(ann.open(ann.page("/"), FERRY), "Read")
    assert FERRY in headlines(ann.page("/latest"))


def test_other_coverage_can_be_set_apart_and_put_back(install, ann, publisher):
    wire = item(FERRY, guid="1", summary=f"{FERRY}, it was learned today.", published=now())
    ann.submit("/feeds", address=publisher.serve("/wire", rss(wire, title="Coast Wire")))
    install.analysis.analyse_pending()
    page = ann.page("/")
    assert "2 reports" in text(story(page, FERRY))
    assert "1 story 2 reports" in text(ann.open(story(page, FERRY), "Timeline"))
    page = ann.press(page, "Not the same story")
    assert headlines(page).count(FERRY) == 2
    assert headlines(ann.press(page, "Undo")).count(FERRY) == 1


def test_a_never_miss_post_waits_until_it_is_dismissed(ann, publisher):
    ann.page("/")
    ann.submit("/feeds/1", never_miss="on")
    publisher.serve(
        "/harbour", harbour_feed(item("Notes from the shed", guid="s", published=now()))
    )
    ann.submit("/feeds/1/check")
    page = ann.page("/")
    assert "Notes from the shed" in headlines(page.find_class("compact")[0])
    assert not ann.press(page, "Dismiss all").find_class("compact")


def test_a_never_miss_post_waits_on_a_day_without_an_edition(ann, publisher, monkeypatch):
    monkeypatch.setattr(recommend, "explained_edition", lambda *_: ([], {}))
    ann.submit("/feeds/1", never_miss="on")
    publisher.serve("/harbour", harbour_feed(item("From the shed", guid="s", published=now())))
    ann.submit("/feeds/1/check")
    page = ann.page("/")
    assert headlines(page) == ["From the shed"]
    assert not headlines(ann.press(page, "Dismiss all"))


def test_latest_is_newest_first_with_unread_counts(ann):
    assert headlines(ann.page("/latest")) == list(HEADLINES.values())
    ann.open(ann.page("/latest"), FERRY)
    page = ann.page("/latest?folder=Local")
    assert FERRY not in headlines(page)
    assert "Local 3 Harbour Times 3" in text(page.get_element_by_id("counts"))
    assert FERRY in headlines(ann.open(page, "All"))


def test_marking_a_page_as_read_teaches_nothing_and_can_be_undone(install, ann):
    page = ann.press(ann.page("/latest"), "Mark these as read")
    assert "All caught up" in text(page)
    assert {read["weight"] for read in events(install, "read")} == {0}
    assert len(headlines(ann.press(page, "Undo"))) == 4


def test_a_long_list_is_paged_and_can_be_marked_read_at_once(install, ann):
    earlier = now() - timedelta(days=1)
    many = [Article(f"a/{n}?&#", f"Tide table {n}", published=earlier) for n in range(60)]
    ingest.ingest_articles(install, many, earlier)
    page = ann.page("/latest")
    assert len(set(headlines(page) + headlines(ann.open(page, "Older")))) == 64
    assert "Only the headline" in text(ann.open(ann.page("/search?q=tide+7"), "Tide table 7"))
    assert notice(ann.press(page, "Mark all as read")) == "63 articles marked as read."


@pytest.mark.parametrize("by", ["words", "meaning"])
def test_search_finds_an_article(ann, by):
    assert headlines(ann.page(f"/search?q=chess+championship&by={by}"))[0] == CHESS


def test_any_article_can_say_why_it_is_not_in_the_edition(ann, ids):
    ann.submit("/interests/rules", kind="word-rule", text="chess", effect="never")
    assert CHESS not in headlines(ann.page("/"))
    assert "never to see “chess”" in text(
        ann.page(f"/why?id={ids['chess']}").find_class("answer")[0]
    )


def test_the_full_text_is_fetched_only_when_asked_for(ann, publisher):
    ann.submit("/feeds", address=serve_otters(publisher))
    page = ann.open(ann.page("/latest"), "Otters")
    assert "/story" not in [request.path for request in publisher.requests]
    assert "after forty years" in text(ann.press(page, "Fetch the full text"))
