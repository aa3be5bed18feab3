"""A mailed episode and a newsletter, with the pages under a sub-path, online and offline."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from mynews.domain.feeds import Outline
from mynews.domain.times import now
from mynews.service.intake import discover, senders
from mynews.service.reading import preferences
from mynews.settings import Settings
from mynews.sources.mail.messages import read_issue
from tests.support import mailing
from tests.support.browsers import assert_accessible, button, link
from tests.support.feeds import LOOPBACK, item, rss, silence
from tests.support.lines import Line
from tests.support.newsletters import letter
from tests.support.offline import log_in, marks_logged, settle
from tests.support.serving import serving

PUBLIC = "https://home.example/news"
EPISODE, ISSUE = "Episode 4: mill wheels", "Otters return"


@pytest.fixture
def settings(tmp_path, smtp):
    own = {"encoder": "lexical", "fetch_allow": LOOPBACK, "base_path": "/news"}
    return Settings(home=tmp_path / "home", **own, **smtp.settings | {"public_url": PUBLIC})


@pytest.fixture
def mail(install, smtp, publisher):
    sound = publisher.serve("/4.wav", silence(20), headers={"Content-Type": "audio/wav"})
    player = publisher.serve("/player", b"Playing", headers={"Content-Type": "text/html"})
    picture = f'<img src="{publisher.url("/wheel.jpg")}" alt="A wheel">'
    notes = f'<p>It turns <math><mn>12</mn></math> times.</p>{picture}<iframe src="{player}">'
    carried = f'<enclosure url="{sound}" type="audio/wav"/><comments>{sound}/talk</comments>'
    feed = rss(item(EPISODE, link=f"{sound}/notes", summary=notes, published=now(), raw=carried))

    def send():
        due = mailing.confirmed(install, smtp)
        preferences.change(install, "ann", images=True)
        discover.add_feed(install, "ann", Outline(publisher.serve("/mill", feed)), due)
        issue = read_issue(letter(ISSUE, f"<p>They are back in the estuary.</p>{picture}"))
        with install.database.write() as db:
            senders.store_issue(db, "ann", issue, due)
        install.analysis.analyse_pending()
        mailing.send(install, due)

    with ThreadPoolExecutor() as pool:  # Playwright has an event loop running in this thread
        pool.submit(send).result()
    publisher.requests.clear()
    return smtp.messages.pop()


@pytest.fixture
def line(install):
    with serving(install) as address, Line(address.removesuffix("/news")) as relay:
        yield relay


@pytest.fixture
def follow(mail, line, page):
    site = f"{line.address}/news"
    return lambda label: page.goto(mailing.link(mail, label).replace(PUBLIC, site))


def test_without_a_login_an_episode_is_whole_and_loads_only_on_a_click(follow, page, publisher):
    follow(ISSUE)
    expect(page.locator(".prose")).to_contain_text("They are back in the estuary.")
    follow(EPISODE)
    page.wait_for_load_state("networkidle")
    expect(page.locator("math")).to_have_text("12")
    expect(link(page, "Comments")).to_be_visible()
    assert_accessible(page)
    assert publisher.requests == []
    page.locator("audio").press("Space")
    page.wait_for_function("() => localStorage.getItem('mynews /news/ places')")
    link(page, "Open from 127.0.0.1").click()
    expect(page.frame_locator("iframe").locator("body")).to_have_text("Playing")
    assert {request.path for request in publisher.requests} == {"/4.wav", "/player"}
    button(page, "Star").click()
    expect(button(page, "Star")).to_have_attribute("aria-pressed", "true")


def test_a_headline_opens_the_kept_article_offline_and_a_vote_does_not(install, follow, line, page):
    log_in(page, f"{line.address}/news")
    line.is_cut = True
    follow("Less like this")
    expect(page.get_by_role("heading", name="This page was not kept")).to_be_visible()
    follow(ISSUE)
    expect(page.locator(".prose")).to_contain_text("They are back in the estuary.")
    expect(button(page, "Read")).to_have_attribute("aria-pressed", "true")
    line.is_cut = False
    page.goto(f"{line.address}/news/")
    settle(page)
    assert marks_logged(install) == ["read"]
