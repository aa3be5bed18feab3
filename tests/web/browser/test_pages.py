"""The pages in Chromium, served by the real server."""

import threading
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.service.intake import demo, import_jobs, ingest, subscribe
from mynews.service.people import accounts
from mynews.web.app import Access
from tests.support.browsers import assert_accessible, button, link, loaded
from tests.support.feeds import Response, item, rss
from tests.support.pages import HEADLINES, PASSWORD, harbour_feed, serve_otters
from tests.support.readers import seen_positions, stories
from tests.support.serving import serving

FERRY, CHESS = HEADLINES["ferry"], HEADLINES["chess"]


def test_first_run_leads_from_nothing_to_an_edition(install, page, publisher):
    publisher.serve("/rss", harbour_feed())
    home = b'<html><link rel="alternate" type="application/rss+xml" href="/rss"></html>'
    site = publisher.serve("/", home, headers={"Content-Type": "text/html"})
    with serving(install, Access(setup_token="printed")) as address:
        page.goto(address)
        assert_accessible(page)
        page.goto(f"{address}/setup?token=printed")
        assert_accessible(page)
        page.get_by_label("Name").fill("ann")
        page.get_by_label("Password").fill(PASSWORD)
        button(page, "Create account").click()

        page.get_by_label("feed’s address").fill(publisher.url("/missing"))
        button(page, "Follow").click()
        expect(page.get_by_role("alert")).to_contain_text("404")
        page.get_by_label("feed’s address").fill(site)
        button(page, "Follow").click()
        expect(page.get_by_text("You follow 1 feed.")).to_be_visible(timeout=15_000)
        assert_accessible(page)
        link(page, "Continue").click()

        assert_accessible(page)
        page.get_by_label("In your own words").fill("Astronomers and comets")
        button(page, "Continue").click()

        expect(page.get_by_text("0 of 4")).to_be_visible()
        assert_accessible(page)
        install.analysis.analyse_pending()
        button(page, "Open my edition").click()
        expect(page.locator(".headline").first).to_have_text(HEADLINES["comet"])


def test_feedback_is_given_and_undone_in_place(today):
    today.evaluate("window.stayed = true")
    story = today.locator(".story", has_text=FERRY)
    button(story, "Less like this").click()
    expect(button(story, "Less like this")).to_have_attribute("aria-pressed", "true")
    expect(button(story, "Less like this")).to_be_focused()
    button(today, "Undo").click()
    expect(button(story, "Less like this")).to_have_attribute("aria-pressed", "false")
    assert today.evaluate("window.stayed")


@pytest.fixture
def long_edition(install, ann, page):
    """Its timers run only when a test moves the clock on."""
    ingest.ingest_articles(install, stories(at=now()), now())
    page.set_viewport_size({"width": 800, "height": 600})  # one column
    page.clock.install()
    page.clock.pause_at(now() + timedelta(minutes=1))
    with serving(install, Access(demo_user="ann")) as address:
        page.goto(address)
        yield page


def stay(page, milliseconds):
    page.wait_for_timeout(300)  # for the observer, which follows the frames and not the clock
    page.clock.run_for(milliseconds)


def seen_once_reported(install, page):
    for _ in range(100):
        if positions := seen_positions(install, "ann"):
            return positions
        page.wait_for_timeout(100)
    return []


def test_stories_that_stay_on_screen_are_seen_but_not_those_rushed_past(install, long_edition):
    page, listed = long_edition, long_edition.locator(".story")
    stay(page, 1100)
    listed.nth(9).evaluate("story => story.scrollIntoView()")
    stay(page, 500)
    listed.nth(15).evaluate("story => story.scrollIntoView({block: 'center'})")
    stay(page, 3000)
    seen = set(seen_once_reported(install, page))
    assert {0, 15} <= seen
    assert not seen & {6, 9, 10, 19}


def test_what_was_seen_is_reported_when_the_page_is_left(install, long_edition):
    stay(long_edition, 1100)
    assert seen_positions(install, "ann") == []
    long_edition.context.unroute_all()  # an intercepted request does not outlive its page
    link(long_edition, "Latest").click()
    assert seen_once_reported(install, long_edition)[0] == 0


def test_a_hidden_tab_sees_nothing(install, long_edition):
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    long_edition.evaluate(hide, True)
    stay(long_edition, 10_000)
    long_edition.locator(".story").nth(15).evaluate("story => story.scrollIntoView()")
    long_edition.evaluate(hide, False)
    stay(long_edition, 4000)
    assert min(seen_once_reported(install, long_edition)) > 10


def test_an_edition_is_read_from_the_keyboard(today):
    _, second, third, _ = today.locator(".headline").all_inner_texts()
    for key in "jjjks":
        loaded(today).keyboard.press(key)
    expect(today.get_by_role("status")).to_contain_text("Starred.")
    for key, heading in (("o", second), ("j", third)):
        with loaded(today).expect_navigation():
            today.keyboard.press(key)
        expect(today.locator("h1")).to_have_text(heading)
    with loaded(today).expect_navigation():
        today.keyboard.press("u")
    expect(today.locator(".story.read")).to_have_count(2)
    expect(today.locator(".story.current")).to_contain_text(third)
    loaded(today).keyboard.press("?")
    expect(today.get_by_role("dialog")).to_be_visible()
    assert_accessible(today)
    loaded(today).keyboard.press("Escape")
    loaded(today).keyboard.type("gs")
    expect(today.locator(".headline")).to_have_text([second])


def test_a_story_marked_as_read_leaves_the_unread_list_until_that_is_undone(today):
    link(today, "Latest").click()
    button(today.locator(".story", has_text=FERRY), "Mark as read").click()
    expect(link(today, "3 unread")).to_be_visible()
    expect(link(today, FERRY)).to_be_hidden()
    button(today, "Undo").click()
    expect(link(today, FERRY)).to_be_visible()


def test_a_list_is_read_through_from_its_first_article(today):
    link(today, "Latest").click()
    expect(link(today, "4 unread")).to_be_visible()
    link(today, FERRY).click()
    link(today, f"Next {CHESS}").click()
    expect(today.locator("h1")).to_have_text(CHESS)
    link(today, "Back").click()
    expect(link(today, "2 unread")).to_be_visible()


def test_a_read_grows_an_interest_that_can_be_steered(today):
    link(today, CHESS).click()
    link(today, "Interests").click()
    today.locator(".tree summary").first.click()
    expect(link(today, CHESS)).to_be_visible()
    button(today, "Boost").click()
    expect(today.locator(".tree summary").first).to_contain_text("Boosted")
    button(today, "Forget…").click()
    button(today, "Forget it").click()
    expect(link(today, CHESS)).to_have_count(0)
    today.get_by_label("Words or source").fill("ferry")
    loaded(today).keyboard.press("Enter")
    expect(link(today.locator("#rule-preview"), FERRY)).to_be_visible()
    button(today, "Add rule").click()
    expect(today.get_by_text("Never show articles with ferry")).to_be_visible()


def test_search_by_words_and_by_meaning(today):
    loaded(today).keyboard.press("/")
    today.get_by_role("searchbox").fill("chess")
    loaded(today).keyboard.press("Enter")
    expect(today.locator(".headline")).to_have_text([CHESS])
    link(today, "By meaning").click()
    expect(link(today, "By meaning")).to_have_attribute("aria-current", "true")
    expect(today.locator(".headline").first).to_have_text(CHESS)


def test_a_feed_that_wants_full_text_has_it_fetched_on_opening(install, ann, page, publisher):
    ann.submit("/feeds", address=serve_otters(publisher))
    ann.submit("/feeds/2", full_text="on")
    with serving(install) as address:
        session = {"name": "mynews", "value": ann.cookies["mynews"], "url": address}
        page.context.add_cookies([session])
        page.goto(f"{address}/latest")
        link(page, "Otters").click()
        expect(page.locator(".prose")).to_contain_text("after forty years", timeout=15_000)


def test_markup_in_a_title_body_or_link_never_runs(install, ann, page, publisher):
    run = "window.ran=1"
    attack = f'"><script>{run}</script><img src=x onerror={run}><a href="javascript:{run}">go</a>'
    entry = item(attack, link=f"javascript:{run}", guid=attack, summary=attack, published=now())
    ann.submit("/feeds", address=publisher.serve("/bad", rss(entry, title=attack)), folder=attack)
    posted = Article(attack, attack, attack, attack, f"javascript:{run}", attack, attack)
    ingest.ingest_articles(install, [posted], now() - timedelta(minutes=1))
    with serving(install, Access(demo_user="ann")) as address:
        page.goto(f"{address}/latest")
        opened = page.locator(".headline a").evaluate_all("links => links.map(a => a.search)")
        paths = [f"/{view}{id}" for id in opened[:2] for view in ("why", "story", "article")]
        for path in ["/", "/editions", "/search?q=go", *paths, "/interests", "/feeds", "/feeds/2"]:
            assert page.goto(address + path).ok
            assert not page.locator("main :is(script, img, [href^=javascript])").count(), path
            assert "ran" in page.content()
            assert not page.evaluate("window.ran")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_page_is_accessible_and_fits_its_screen(install, page, scheme, width):
    demo.fill(install)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    feed = subscribe.listing(install, demo.READER)[0].number
    with serving(install, Access(demo_user=demo.READER)) as address:
        page.goto(address)
        id = page.locator(".headline a").first.evaluate("a => a.search")
        loaded(page).keyboard.type("jF")
        expect(page.get_by_role("status")).to_contain_text("Following")
        for path in (
            *(f"/{view}{id}" for view in ("article", "thread", "why")),
            *("/", "/editions", "/following", f"/latest?feed={feed}", "/starred", "/search?q=bees"),
            *("/interests", "/feeds", f"/feeds/{feed}", "/settings", "/missing"),
            *("/interests?text=the", "/interests?kind=source-rule&text=e"),
        ):
            page.goto(address + path)
            page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
            assert_accessible(page)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path


def test_the_pages_of_a_reader_with_no_articles_are_accessible(install, page):
    accounts.create(install, "ann", PASSWORD)
    opml = b"""<opml><body><outline text="Good" xmlUrl="https://good.example/rss"/>
        <outline text="Bad" xmlUrl="ftp://bad.example/rss"/></body></opml>"""
    with serving(install) as address:
        page.goto(f"{address}/feeds")
        assert_accessible(page)
        page.get_by_label("Name").fill("ann")
        page.get_by_label("Password").fill(PASSWORD)
        button(page, "Log in").click()
        upload = {"name": "feeds.opml", "mimeType": "text/xml", "buffer": opml}
        page.get_by_label("An OPML file").set_input_files(upload)
        button(page, "Import").click()
        expect(page.get_by_text("could not be used")).to_be_visible()
        assert_accessible(page)
        link(page, "Today").click()
        expect(page.locator("h1")).to_have_text("Your news is on its way")
        assert_accessible(page)


def test_a_long_import_moves_from_progress_to_its_result(
    install, ann, page, publisher, monkeypatch
):
    monkeypatch.setattr(import_jobs, "WAIT_SECONDS", 0)
    finish = threading.Event()
    publisher.serve("/v1/feeds", b'[{"feed_url": "https://good.example/rss"}]')
    publisher.route("/v1/entries", lambda _: finish.wait(30) and Response(b'{"entries": []}'))
    with serving(install) as address:
        page.context.add_cookies(
            [{"name": "mynews", "value": ann.cookies["mynews"], "url": address}]
        )
        page.goto(f"{address}/welcome")
        page.get_by_text("Straight from a Miniflux server").click()
        page.get_by_label("Miniflux address").fill(publisher.url())
        page.get_by_label("API key").fill("token")
        button(page, "Import from Miniflux").click()
        expect(page.locator("h1")).to_have_text("Importing")
        assert_accessible(page)
        finish.set()
        expect(page.locator("h1")).to_have_text("Imported 1 feed.")
        link(page, "Continue").click()
        expect(page).to_have_url(f"{address}/welcome")
