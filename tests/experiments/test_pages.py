from datetime import timedelta

import httpx2
import pytest
from playwright.sync_api import expect

from mynews.domain.scopes import Scope
from mynews.domain.times import now
from mynews.service.experiments import viewers
from mynews.service.people import accounts, keys, logins, signatures
from mynews.web.cookies import csrf_token
from tests.support.audiences import Site, run_on
from tests.support.browsers import assert_accessible, button, link
from tests.web.browser.conftest import browser, page

__all__ = ["browser", "page"]

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def visitor(install, address):
    site = Site(users=300, days=1, arrival_days=1, click_rate=0.1, lift=3)
    run_on(install, "secret-plan", site, 0, ("home", MARKUP))
    with httpx2.Client(base_url=address, follow_redirects=True) as client:
        client.get("/experiments")
        yield client


def enter(visitor, key, back="/experiments"):
    token = csrf_token(visitor.cookies["mynews"])
    return visitor.post("/experiments", data={"key": key, "csrf": token, "back": back})


def sees(visitor):
    answers = [visitor.get(path) for path in ("/experiments", "/experiments/secret-plan")]
    [status] = {answer.status_code for answer in answers}
    assert all(("v1" in answer.text) == (status == 200) for answer in answers)
    return status == 200


def test_neither_a_stranger_nor_a_reader_nor_another_key_sees_results(visitor, install):
    assert not sees(visitor)
    assert visitor.get("/experiments/missing").status_code == 401
    others = keys.create(install, "site", [scope for scope in Scope if scope != Scope.RESULTS])
    for key in ("", "wrong\0", others):
        assert enter(visitor, key).status_code == 401
    accounts.create(install, "ann", "correct horse")
    session = logins.start(install, "ann")
    visitor.cookies = {"mynews": session}
    assert visitor.get("/settings").url.path == "/settings"
    assert not sees(visitor)
    for secret in (session, others):
        signed = signatures.sign(secret, "results until 99999999999")
        visitor.cookies = {"mynews-results": f"99999999999.{signed}"}
        assert not sees(visitor)


def test_a_pass_does_not_hold_the_key_and_ends_with_it(visitor, install):
    key = keys.create(install, "editor", [Scope.RESULTS])
    assert enter(visitor, key, "//elsewhere.example").url.host == visitor.base_url.host
    assert sees(visitor)
    assert visitor.get("/experiments/missing%00").status_code == 404
    given = visitor.cookies["mynews-results"]
    assert key not in given
    assert not viewers.is_valid(install, given, now() + timedelta(days=31))
    assert not viewers.is_valid(install, f"9{given}", now())
    keys.revoke(install, "editor")
    assert not sees(visitor)


@pytest.mark.parametrize(("width", "scheme"), [(360, "dark"), (1280, "light")])
def test_an_editor_reads_the_results_in_a_browser(visitor, address, key, page, width, scheme):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    page.goto(f"{address}/experiments")
    page.get_by_label("Key").fill(key)
    button(page, "See the results").click()
    link(page, "secret-plan").click()
    for heading in ("“v1” wins", "home", MARKUP):
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert_accessible(page)
    button(page, "Log out").click()
    page.goto(f"{address}/experiments/secret-plan")
    expect(page.get_by_label("Key")).to_be_visible()
