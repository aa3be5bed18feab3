"""Reading in Chromium with the network cut."""

import threading
import time
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import pytest
from playwright.sync_api import Error, expect

from mynews.domain.times import now
from mynews.service.install import Install
from mynews.service.people import accounts, logins
from mynews.service.reading import editions
from mynews.web import assets
from tests.support.browsers import QUIET, add_login, assert_accessible, button, chromium, link
from tests.support.feeds import FeedServer
from tests.support.lines import Line
from tests.support.nginx import Nginx
from tests.support.offline import WAITING, log_in, marks_logged, settle, wait_until
from tests.support.pages import HEADLINES, PASSWORD, Visitor
from tests.support.readers import events_of, follow, post, seen_positions
from tests.support.serving import serving

FERRY, CHESS, COMET, BREAD = HEADLINES.values()


def card(page, headline):
    return page.locator(".card", has_text=headline)


def press(within, name, pressed="true"):
    button(within, name).click()
    expect(button(within, name)).to_have_attribute("aria-pressed", pressed)


def caches_of(page):
    return page.evaluate("caches.keys()")


@pytest.fixture
def line(install, ann):
    with serving(install) as address, Line(address) as relay:
        yield relay


@pytest.fixture
def kept(page, line):
    """Today's edition, open and kept."""
    log_in(page, line.address)
    return page


def test_an_edition_is_read_and_starred_offline_and_the_marks_arrive_once(install, ids, line, kept):
    assert marks_logged(install) == []
    line.is_cut, cut = True, now()
    kept.reload()
    expect(kept.get_by_text("You are offline")).to_be_visible()
    press(card(kept, CHESS), "More like this")
    press(card(kept, BREAD), "Star")
    press(card(kept, BREAD), "Star", "false")
    link(kept, COMET).click()
    expect(kept.locator(".prose")).to_contain_text("it was learned today")
    expect(button(kept, "Read")).to_have_attribute("aria-pressed", "true")
    press(kept, "Star")
    link(kept, "Back to the edition").click()
    expect(card(kept, COMET)).to_contain_class("read")
    expect(button(card(kept, COMET), "Star")).to_have_attribute("aria-pressed", "true")
    assert_accessible(kept)
    assert marks_logged(install) == []

    line.is_cut, back = False, now()
    for _ in range(2):
        kept.reload()
        settle(kept)
    expect(kept.get_by_text("You are offline")).to_be_hidden()
    assert marks_logged(install) == ["like", "star", "unstar", "read", "star"]
    [read] = events_of(install, "ann", "read")
    assert (read.article, read.weight) == (ids["comet"], 1)
    assert cut < read.at < back

    line.is_cut = True
    kept.reload()
    expect(button(card(kept, COMET), "Star")).to_have_attribute("aria-pressed", "true")


def test_an_open_page_holds_its_marks_and_sends_them_when_the_network_returns(install, line, kept):
    line.is_cut = True
    press(card(kept, FERRY), "Star")
    expect(kept.locator("#notices")).to_contain_text("Saved on this device")
    line.is_cut = False
    kept.evaluate("dispatchEvent(new Event('online'))")
    settle(kept)
    assert marks_logged(install) == ["star"]


def test_an_edition_that_was_only_kept_counts_as_seen_once_it_is(install, ann, line, page):
    editions.make(install, "ann", now())
    add_login(page, ann, line.address)
    page.goto(f"{line.address}/settings")
    settle(page)
    assert events_of(install, "ann", "shown") == []
    line.is_cut = True
    page.goto(line.address)
    wait_until(page, lambda: page.evaluate(WAITING))
    line.is_cut = False
    page.goto(f"{line.address}/settings")
    settle(page)
    assert 0 in seen_positions(install, "ann")


def test_a_device_whose_clock_is_wrong_sends_the_right_time(install, line, kept):
    for each in (kept, *kept.context.service_workers):
        each.evaluate("() => { const { now } = Date; Date.now = () => now() - 86_400_000 }")
    line.is_cut, cut = True, now()
    press(card(kept, FERRY), "Star")
    line.is_cut = False
    kept.evaluate("dispatchEvent(new Event('online'))")
    settle(kept)
    assert cut - timedelta(hours=1) < events_of(install, "ann", "star")[0].at


@pytest.mark.parametrize("request_line", [b"POST /feedback", b"POST /offline/marks"])
def test_a_mark_whose_answer_is_lost_counts_once(install, ann, ids, line, kept, request_line):
    line.lose_answer_to = request_line
    line.is_cut = b"offline" in request_line
    press(card(kept, FERRY), "Star")
    if line.lose_answer_to:
        line.is_cut = False
        kept.evaluate("dispatchEvent(new Event('online'))")
        wait_until(kept, lambda: line.is_cut)
    ann.submit("/feedback", id=ids["ferry"], verb="unstar")
    line.is_cut = False
    kept.reload()
    settle(kept)
    assert marks_logged(install) == ["star", "unstar"]


def test_marks_outlast_the_browser_being_closed(install, browser, line, tmp_path):
    @contextmanager
    def started():
        with browser.browser_type.launch_persistent_context(
            tmp_path / "profile", executable_path=chromium(), args=QUIET
        ) as context:
            yield context.new_page()

    with started() as page:
        log_in(page, line.address)
    line.is_cut = True
    with started() as page:
        page.goto(line.address)
        press(card(page, FERRY), "Star")
    line.is_cut, back = False, now()
    with started() as page:
        page.goto(line.address)
        settle(page)
    [star] = events_of(install, "ann", "star")
    assert star.at < back


def test_marks_wait_for_their_own_account(install, line, kept, publisher):
    bob = Visitor(install).signed_up("bob")
    bob.submit("/feeds", address=publisher.url("/harbour"))
    line.is_cut = True
    press(card(kept, FERRY), "Star")
    accounts.set_password(install, "ann", "another password")
    line.is_cut = False
    log_in(kept, line.address, "bob")
    expect(button(card(kept, FERRY), "Star")).to_have_attribute("aria-pressed", "false")
    assert marks_logged(install, "bob") == marks_logged(install) == []
    link(kept, "Settings").click()
    button(kept, "Log out").click()
    expect(button(kept, "Log in")).to_be_visible()
    log_in(kept, line.address, password="another password")
    assert (marks_logged(install, "bob"), marks_logged(install)) == ([], ["star"])


@pytest.mark.parametrize("how", ["logged out", "revoked"])
def test_nothing_is_kept_once_the_login_has_ended(install, line, kept, how):
    if how == "logged out":
        link(kept, "Settings").click()
        button(kept, "Log out").click()
        expect(button(kept, "Log in")).to_be_visible()
    else:
        accounts.set_password(install, "ann", "another password")
        kept.evaluate("dispatchEvent(new Event('online'))")
    wait_until(kept, lambda: caches_of(kept) == [])
    line.is_cut = True
    with pytest.raises(Error, match="net::"):
        kept.goto(line.address)


def test_a_sync_that_is_under_way_at_logout_keeps_nothing(kept, monkeypatch):
    asked, logged_out = threading.Event(), threading.Event()
    expiry = logins.expiry

    def late_expiry(*given):
        answer = expiry(*given)
        asked.set()
        logged_out.wait(30)
        return answer

    monkeypatch.setattr(logins, "expiry", late_expiry)
    link(kept, "Settings").click()
    wait_until(kept, asked.is_set)
    button(kept, "Log out").click()
    expect(button(kept, "Log in")).to_be_visible()
    wait_until(kept, lambda: caches_of(kept) == [])
    logged_out.set()
    assert kept.evaluate("navigator.locks.request('mynews /', () => caches.keys())") == []


def test_a_login_that_expires_offline_takes_the_copy_with_it(line, kept):
    [worker] = kept.context.service_workers
    line.is_cut = True
    worker.evaluate(
        "later => { Date.now = () => later }", 1000 * (time.time() + logins.SESSION_SECONDS)
    )
    with pytest.raises(Error, match="net::"):
        kept.reload()
    assert worker.evaluate("caches.keys()") == []


def test_a_page_that_was_not_kept_says_so(line, kept):
    line.is_cut = True
    link(kept, "Latest").click()
    expect(kept.get_by_role("heading", level=1)).to_have_text("This page was not kept")
    assert_accessible(kept)
    link(kept, "Today’s edition").click()
    button(kept, "New edition").click()
    expect(kept.get_by_role("alert")).to_have_text("That cannot be done in an offline copy.")
    link(kept, "Latest").click()
    line.is_cut = False
    link(kept, "Try again").click()
    expect(link(kept, FERRY)).to_be_visible()


def test_a_line_that_stalls_counts_as_cut(line, kept):
    line.is_stalled = True
    for each in (kept, *kept.context.service_workers):
        each.evaluate("() => { AbortSignal.timeout = AbortSignal.timeout.bind(AbortSignal, 50) }")
    press(card(kept, FERRY), "Star")
    kept.reload()
    expect(kept.get_by_text("You are offline")).to_be_visible()


def test_a_slow_page_is_waited_for(kept, monkeypatch):
    [worker] = kept.context.service_workers
    worker.evaluate("() => { const set = setTimeout; setTimeout = (f, _, x) => set(f, 50, x) }")
    current = editions.current
    monkeypatch.setattr(editions, "current", lambda *given: time.sleep(0.5) or current(*given))
    kept.reload()
    expect(card(kept, FERRY)).to_be_visible()
    expect(kept.get_by_text("You are offline")).to_be_hidden()


def test_online_pages_come_from_the_server_and_only_her_own_visit_is_a_read(
    install, ann, ids, line, kept
):
    ann.submit("/feedback", id=ids["ferry"], verb="star")
    kept.reload()
    assert button(card(kept, FERRY), "Star").get_attribute("aria-pressed") == "true"
    link(kept, CHESS).click()
    expect(button(kept, "Read")).to_have_attribute("aria-pressed", "true")
    with FeedServer() as other:
        html = f"<a href='{line.address}/article?id={ids['comet']}'>A link</a>".encode()
        kept.goto(other.serve("/", html, headers={"Content-Type": "text/html"}))
        link(kept, "A link").click()
    expect(button(kept, "Read")).to_have_attribute("aria-pressed", "false")
    assert [event.article for event in events_of(install, "ann", "read")] == [ids["chess"]]


def test_an_upgrade_replaces_the_worker_and_the_kept_files(line, kept, monkeypatch):
    old = assets.VERSION
    monkeypatch.setattr(assets, "VERSION", "newer")
    for name, address in assets.ADDRESSES.items():
        monkeypatch.setitem(assets.ADDRESSES, name, address.replace(old, "newer"))
    kept.reload()
    kept.evaluate("""new Promise((replaced) =>
        navigator.serviceWorker.addEventListener("controllerchange", () => replaced()))""")
    settle(kept)
    keys = kept.evaluate(
        "async () => (await (await caches.open('mynews /')).keys()).map(k => k.url)"
    )
    assert [key for key in keys if old in key] == []
    line.is_cut = True
    kept.reload()
    press(card(kept, FERRY), "Star")


def test_two_installs_behind_nginx_keep_their_own_editions(browser, settings, tmp_path):
    titles = {"/one": "Otters return", "/two": "Choir tours"}
    with ExitStack() as stack, ExitStack() as servers:
        installs, upstreams = {}, {}
        for path, title in titles.items():
            own = settings.model_copy(update={"home": tmp_path / path[1:], "base_path": path})
            install = installs[path] = stack.enter_context(Install(own))
            accounts.create(install, "ann", PASSWORD)
            follow(install, "ann", "harbour", [post(title, now())], at=now())
            upstreams[path] = servers.enter_context(serving(install))
        nginx = Nginx(tmp_path, upstreams)
        # A context's own leniency does not extend to a service worker's script.
        trusting = browser.browser_type.launch(
            executable_path=chromium(), args=[*QUIET, "--ignore-certificate-errors"]
        )
        page = stack.enter_context(trusting).new_page()
        with nginx.running():
            for path in titles:
                log_in(page, nginx.address + path)
        for path, title in titles.items():
            page.goto(f"{nginx.address}{path}/")
            expect(page.locator(".headline")).to_have_text([title])
        press(page, "Star")
        with nginx.running():
            page.goto(f"{nginx.address}/one/settings")
            button(page, "Log out").click()
            wait_until(page, lambda: page.url.endswith("/one/login"))
            wait_until(page, lambda: caches_of(page) == ["mynews /two/"])
            page.goto(f"{nginx.address}/two/")
            settle(page)
            assert [marks_logged(install) for install in installs.values()] == [[], ["star"]]
            servers.close()  # nginx now answers 502
            link(page, titles["/two"]).click()
            expect(page.get_by_text("You are offline")).to_be_visible()
