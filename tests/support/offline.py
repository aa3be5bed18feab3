"""Logging in with Chromium, and waiting for the service worker."""

import time

from playwright.sync_api import expect

from mynews.store import log
from tests.support.browsers import button
from tests.support.pages import PASSWORD

WAITING = """async () => {
    const { marksOf } = await import(new URL("outbox.js", document.querySelector("script").src));
    return marksOf(document.documentElement.dataset.account);
}"""
IS_UP_TO_DATE = """async () => {
    const { root } = await import(new URL("site.js", document.querySelector("script").src));
    const { versions } = await (await fetch(`${root}offline`)).json();
    const cache = await caches.open(`mynews ${root}`);
    for (const [address, version] of Object.entries(versions)) {
        if ((await cache.match(address))?.headers.get("Kept-Version") !== version) return false;
    }
    const { held, pending } = await navigator.locks.query();
    return !held.length && !pending.length;
}"""


def wait_until(page, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)


def settle(page):
    """Wait until every mark is sent, and every page is kept as it now is."""
    wait_until(page, lambda: not page.evaluate(WAITING) and page.evaluate(IS_UP_TO_DATE))


def log_in(page, site, name="ann", password=PASSWORD):
    page.goto(f"{site}/login")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    button(page, "Log in").click()
    expect(page.locator(".card").first).to_be_visible()
    settle(page)


def marks_logged(install, user="ann"):
    with install.database.read() as db:
        entries = log.of_user(db, user, [log.Kind.EVENT, log.Kind.ACTION])
    return [str(e.content.type) for e in entries if e.content.type not in ("shown", "subscribe")]
