"""The example site on one origin, and MyNews on another."""

import threading
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import expect

from examples.publisher_site import create_site
from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.server.run import address_of, listen
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import keys, users
from mynews.settings import Settings
from tests.support.browsers import assert_accessible, button, link
from tests.support.news import newsroom
from tests.support.serving import serving

TITLE = "<b>Chess</b> grandmaster gambit"


@pytest.fixture
def listener():
    with listen("127.0.0.1", 0) as listening:
        yield listening


@pytest.fixture
def settings(tmp_path, listener):
    return Settings(home=tmp_path / "home", encoder="lexical", cors_origins=address_of(listener))


@pytest.fixture
def api(install):
    first = Article("a/1?", TITLE, body="The whole story.", category="sport/chess")
    ingest_articles(install, [first, *newsroom(2, now())], now())
    with serving(install) as address:
        yield address


@contextmanager
def site_on(listener, api, key):
    server = uvicorn.Server(uvicorn.Config(create_site(api, key), log_config=None))
    address, thread = address_of(listener), threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        yield address
    finally:
        server.should_exit = True
        thread.join()


def user_in(page):
    return page.evaluate("JSON.parse(sessionStorage.mynews).user")


def event_of(install, page, user, matches):
    """Waits for an event that the page is sending."""
    for _ in range(150):
        if found := [e for e in users.events_page(install, user, 0, 1_000)[0] if matches(e)]:
            return found[0]
        page.wait_for_timeout(100)
    pytest.fail("The event never came.")


def test_a_visitor_reads_logs_in_and_keeps_their_history(install, api, listener, page):
    key, sent = keys.create(install, "site"), []
    page.on("request", lambda request: sent.append((request.url, request.headers)))
    page.set_viewport_size({"width": 1_200, "height": 2_000})
    page.clock.install()
    with site_on(listener, api, key) as site:
        page.goto(site)
        expect(link(page, TITLE)).to_be_visible()
        assert_accessible(page)
        visitor = user_in(page)
        shown = event_of(install, page, visitor, lambda e: e.article == "a/1?")
        assert (shown.type, shown.placement) == ("shown", "home")

        link(page, TITLE).click()
        expect(page.get_by_text("The whole story.")).to_be_visible()
        event_of(install, page, visitor, lambda e: e.placement == "read-next")
        page.clock.fast_forward(30_000)
        link(page, "Front page").click()
        read = event_of(install, page, visitor, lambda e: e.dwell)
        assert read.dwell >= 30
        assert (read.request_id, read.position) == (shown.request_id, shown.position)

        page.get_by_label("Name").fill("ann")
        button(page, "Log in").click()
        expect(button(page, "Log out")).to_be_visible()
        expect(page.locator("article").first).to_be_visible()
        assert user_in(page) == "member:ann"
        expect(link(page, TITLE)).to_have_count(0)
        assert event_of(install, page, "member:ann", lambda e: e.dwell).article == "a/1?"
        assert users.events_page(install, visitor, 0, 1)[0] == []

        button(page, "Log out").click()
        expect(link(page, TITLE)).to_be_visible()
    assert any(url.startswith(f"{api}/api/v1/events") for url, _ in sent)
    assert key not in repr(sent)


def test_the_browser_keeps_a_site_that_is_not_named_from_calling(install, api, listener, page):
    call = """async api => {
        const { token } = await (await fetch("/token", { method: "POST" })).json();
        const asking = { headers: { Authorization: `Bearer ${token}` } };
        return fetch(`${api}/api/v1/trending`, asking).then(r => r.status, error => error.name);
    }"""
    key = keys.create(install, "site")
    with listen("127.0.0.1", 0) as other:
        for socket, outcome in ((listener, 200), (other, "TypeError")):
            with site_on(socket, api, key) as site:
                page.goto(f"{site}/site.js")
                assert page.evaluate(call, api) == outcome
