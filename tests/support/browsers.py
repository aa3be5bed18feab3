"""Finding controls in a page that is open in Chromium, and checking it."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    return path


def add_login(page, visitor, address):
    page.context.add_cookies(
        [{"name": "mynews", "value": visitor.cookies["mynews"], "url": address}]
    )


def button(within, name):
    return loaded(within).get_by_role("button", name=name, exact=True)


def link(within, name):
    return loaded(within).get_by_role("link", name=name, exact=True)


def loaded(within):
    """A control is on the page, and can be pressed, before the page's scripts have run."""
    getattr(within, "page", within).wait_for_load_state()
    return within


def assert_accessible(page):
    violations = Axe().run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == [], page.url
