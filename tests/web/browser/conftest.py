"""The pages in Chromium, served by the real server."""

import re

import pytest
from playwright.sync_api import sync_playwright

from mynews.settings import Settings
from mynews.web.app import Access
from tests.support.browsers import QUIET, chromium
from tests.support.feeds import LOOPBACK
from tests.support.mail_servers import SmtpServer, trust_the_servers
from tests.support.serving import serving


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=QUIET)


@pytest.fixture
def settings(tmp_path):
    """SQLite alone, since what a browser does is the same on each database."""
    return Settings(home=tmp_path / "home", encoder="lexical", fetch_allow=LOOPBACK)


@pytest.fixture
def smtp(monkeypatch, tmp_path):
    trust_the_servers(monkeypatch, tmp_path)
    with SmtpServer() as server:
        yield server


@pytest.fixture
def page(browser):
    """A tab that fails its test if a script breaks, or it asks another host for anything."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    with browser.new_context(timezone_id="Europe/Lisbon") as context:
        context.set_default_timeout(15_000)
        context.route(re.compile(rf"^(?!http://{re.escape(LOOPBACK)}:)"), refuse)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield tab
    assert faults == []


@pytest.fixture
def today(install, ann, page):
    with serving(install, Access(demo_user="ann")) as address:
        page.goto(address)
        yield page
