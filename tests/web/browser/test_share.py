"""Sharing an article in Chromium, which on Linux has no sheet of its own."""

import pytest
from playwright.sync_api import expect

from tests.support.browsers import add_login, button, link, loaded
from tests.support.pages import HEADLINES
from tests.support.serving import serving

LINK = "https://harbour.example/ferry"


@pytest.fixture
def article(install, ann, page):
    with serving(install) as address:
        add_login(page, ann, address)
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.goto(address)
        link(page, HEADLINES["ferry"]).click()
        page.wait_for_url("**peek=1")
        yield page


def test_the_devices_sheet_is_given_the_publishers_link(article):
    article.evaluate("() => { navigator.share = async (shared) => (window.shared = shared) }")
    button(article, "Share").click()
    assert article.evaluate("shared") == {"url": LINK, "title": HEADLINES["ferry"]}


def test_closing_the_sheet_copies_nothing(article):
    article.evaluate("""async () => {
        await navigator.clipboard.writeText("earlier");
        navigator.share = () => Promise.reject(new DOMException("", "AbortError"));
    }""")
    button(article, "Share").click()
    assert article.evaluate("navigator.clipboard.readText()") == "earlier"


def test_with_no_sheet_the_link_is_copied(article):
    loaded(article).keyboard.press("S")
    expect(article.locator("#notices")).to_have_text("Link copied.")
    assert article.evaluate("navigator.clipboard.readText()") == LINK


def test_with_no_clipboard_either_the_link_is_shown(article):
    shown = []
    article.on("dialog", lambda dialog: (shown.append(dialog.default_value), dialog.dismiss()))
    article.evaluate("delete Navigator.prototype.clipboard")
    button(article, "Share").click()
    assert shown == [LINK]
