"""A mailed edition and its links, in a browser with no login."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mynews.settings import Settings
from tests.support.browsers import assert_accessible, button
from tests.support.mailing import headline_links, link, send, subscribed, taught
from tests.support.serving import serving

HIDE_THE_DRIVER = "Object.defineProperty(navigator, 'webdriver', { value: false })"


@pytest.fixture
def settings(tmp_path, smtp):
    return Settings(home=tmp_path / "home", encoder="lexical", **smtp.settings)


@pytest.fixture
def mail(install, smtp):
    with ThreadPoolExecutor() as pool:  # Playwright has an event loop running in this thread
        pool.submit(lambda: send(install, subscribed(install, smtp))).result()
    return smtp.messages.pop()


@pytest.fixture
def follow(install, page):
    page.clock.install()
    with serving(install) as address:
        yield lambda url: page.goto(url.replace(install.settings.public_url, address))


def test_a_story_counts_as_read_for_a_person_but_not_for_a_scanner(install, page, mail, follow):
    first, second, _ = headline_links(mail)
    reports = []
    page.on("request", lambda request: request.method == "POST" and reports.append(request.url))

    follow(second)  # a driven browser that moves the mouse
    page.mouse.move(50, 50)
    page.clock.run_for(60_000)

    page.add_init_script(HIDE_THE_DRIVER)
    follow(second)  # one that hides its driver, and makes up its input
    page.dispatch_event("main", "pointerdown")
    page.clock.run_for(60_000)

    follow(first)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.mouse.move(90, 90)
        page.clock.run_for(2_000)
    assert (len(reports), taught(install)) == (1, ["shown", "read"])


def test_the_mail_and_its_pages_work_on_a_narrow_phone(install, page, mail, follow):
    page.set_viewport_size({"width": 320, "height": 640})
    page.set_content(mail.get_body(["html"]).get_content())
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert_accessible(page)
    follow(headline_links(mail)[0])
    assert_accessible(page)
    button(page, "Star").click()
    page.wait_for_selector("[value=star][aria-pressed=true]")
    follow(link(mail, "Unsubscribe"))
    button(page, "Unsubscribe").click()
    page.get_by_role("heading", name="You are unsubscribed").wait_for()
    assert taught(install) == ["shown", "star"]
