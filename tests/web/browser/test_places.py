"""Reloading, going back and marking keep the reader's place, and the page's numbers true."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.service.intake import ingest
from mynews.service.reading import marking, waiting
from tests.support.browsers import button, link, loaded
from tests.support.feeds import item
from tests.support.pages import HEADLINES, harbour_feed

FERRY = HEADLINES["ferry"]


@pytest.fixture
def latest(install, today):
    """Latest, with 64 unread articles."""
    earlier = now() - timedelta(days=1)
    tides = [
        Article(f"t{n}", f"Tide table {n}", published=earlier - timedelta(minutes=n))
        for n in range(60)
    ]
    ingest.ingest_articles(install, tides, earlier)
    link(today, "Latest").click()
    expect(link(today, "64 unread")).to_be_visible()
    return today


def press_to_leave(page, key):
    here = loaded(page).url
    with page.expect_navigation(url=lambda url: url != here):
        page.keyboard.press(key)


def test_neither_reloading_nor_returning_undoes_mark_as_unread(install, ids, today):
    link(today, FERRY).click()
    button(today, "Read").click()
    expect(today.get_by_role("status")).to_contain_text("Marked as unread.")
    today.reload()
    today.go_back()
    today.go_forward()
    expect(button(today, "Read")).to_have_attribute("aria-pressed", "false")
    assert not marking.marks(install, "ann", [ids["ferry"]])[ids["ferry"]].read


@pytest.mark.parametrize("way", ["link", "browser"])
def test_back_after_loading_images_leaves_the_article(install, today, publisher, way):
    pictured = Article("otter", "Otters", published=now(), image=publisher.url("/otter.png"))
    ingest.ingest_articles(install, [pictured], now())
    link(today, "Latest").click()
    link(today, "Otters").click()
    link(today, "Load images").click()
    today.wait_for_url("**images=1**")
    if way == "link":
        link(today, "Back").click()
    else:
        today.go_back()
    expect(today.locator("h1")).to_have_text("Latest")


@pytest.mark.parametrize("way", ["key", "browser"])
def test_going_back_to_an_unread_list_keeps_the_place(latest, way):
    link(latest, "Tide table 30").click()
    press_to_leave(latest, "j")
    expect(latest.locator("h1")).to_have_text("Tide table 31")
    loaded(latest).keyboard.press("s")
    expect(latest.get_by_role("status")).to_contain_text("Starred.")
    if way == "key":
        loaded(latest).keyboard.press("u")
    else:
        latest.go_back()
    expect(latest.locator(".story.current .headline")).to_have_text("Tide table 32")
    expect(latest.locator(".story.current")).to_be_in_viewport()


def test_the_next_article_is_known_when_the_list_had_not_finished_loading(latest):
    latest.route("**/slow.png", lambda _route: None)
    latest.add_init_script(
        """if (location.pathname === "/latest") addEventListener("DOMContentLoaded", () => {
          document.body.append(Object.assign(new Image(), { src: "/slow.png" }));
        })"""
    )
    latest.evaluate("sessionStorage.clear()")
    latest.reload(wait_until="domcontentloaded")
    assert latest.evaluate("document.readyState") == "interactive"
    latest.get_by_role("link", name="Tide table 30", exact=True).click()
    expect(latest.locator("#next-in-list .title")).to_have_text("Tide table 31")


def test_mark_all_counts_down_as_articles_are_marked(latest):
    button(latest.locator(".story", has_text=FERRY), "Mark as read").click()
    expect(latest.get_by_text("Mark all 63 as read")).to_be_visible()
    button(latest, "Undo").click()
    expect(latest.get_by_text("Mark all 64 as read")).to_be_visible()


def test_on_today_a_marks_the_stories_and_leaves_what_is_waiting(install, ann, today, publisher):
    ann.submit("/feeds/1", never_miss="on")
    publisher.serve("/harbour", harbour_feed(item("From the shed", guid="s", published=now())))
    ann.submit("/feeds/1/check")
    today.reload()
    for _ in range(2):
        loaded(today).keyboard.press("A")
        expect(today.locator(".card.read")).to_have_count(4)
    expect(today.locator("#standing")).to_contain_text("4 read")
    assert [post.title for post in waiting.posts(install, "ann")] == ["From the shed"]
    loaded(today).keyboard.press("z")
    expect(today.locator(".card.read")).to_have_count(0)


def test_a_thread_is_followed_from_the_keyboard_without_losing_the_place(today):
    loaded(today).keyboard.type("jjF")
    expect(today.get_by_role("status")).to_contain_text("Following")
    loaded(today).keyboard.press("c")
    second = today.locator(".card").nth(1)
    expect(button(second, "Follow")).to_have_attribute("aria-pressed", "true")
    title = second.locator(".headline").inner_text()
    press_to_leave(today, "t")
    expect(today.locator(".timeline .headline")).to_have_text(title)
