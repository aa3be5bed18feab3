"""What a feed carries plays and shows in the page, and nothing loads before it is asked for."""

import pytest
from playwright.sync_api import expect

from mynews.service.articles import every_article
from tests.support.browsers import assert_accessible, link
from tests.support.feeds import item, rss, silence

PLAYER = b"""<body><script>
    try { top.location = "/stolen"; } catch { document.body.append("Boxed in"); }</script>"""


@pytest.fixture
def opened(install, ann, publisher, today):
    """A function that follows a feed of one item, opens it, and forgets the requests so far."""
    home = today.url

    def open(**fields):
        ann.submit("/feeds", address=publisher.serve("/mill", rss(item("The wheel", **fields))))
        [id] = [each.id for each in every_article(install) if each.title == "The wheel"]
        publisher.requests.clear()
        return today.goto(f"{home}article?id={id}", wait_until="networkidle")

    return open


def test_an_episode_loads_on_play_and_goes_on_from_its_place(opened, publisher, today):
    headers = {"Content-Type": "audio/wav", "Accept-Ranges": "bytes"}
    url = publisher.redirect("/7", publisher.serve("/7.wav", silence(60), headers=headers), 302)
    opened(raw=f'<enclosure url="{url}" type="audio/wav"/>')
    assert publisher.requests == []
    audio = today.locator("audio")
    audio.press("Space")
    today.wait_for_function("() => document.querySelector('audio').currentTime > 0")
    audio.evaluate("a => new Promise(done => { a.onseeked = done; a.currentTime = 30; a.pause() })")

    publisher.requests.clear()
    today.reload(wait_until="networkidle")
    assert publisher.requests == []
    audio.evaluate("a => a.play()")
    assert 30 <= audio.evaluate("a => a.currentTime") < 60

    audio.evaluate("a => new Promise(done => { a.onended = done; a.currentTime = 59.9 })")
    today.reload()
    assert audio.evaluate("a => a.currentTime") == 0


def test_an_embedded_player_loads_on_a_click_and_cannot_leave_its_frame(opened, publisher, today):
    player = publisher.serve("/player", PLAYER, headers={"Content-Type": "text/html"})
    files = f'<video autoplay poster="/p.jpg" src="/v.mp4"></video><img src="{player}.png">'
    response = opened(summary=f'<iframe src="{player}"></iframe>{files}')
    assert publisher.requests == []
    assert response.headers["content-security-policy"].endswith(f"frame-src {publisher.url('')}")
    assert_accessible(today)
    link(today, "Open from 127.0.0.1").click()
    expect(today.frame_locator("iframe").locator("body")).to_contain_text("Boxed in")
    assert [(each.path, each.headers["Referer"]) for each in publisher.requests] == [
        ("/player", None)
    ]


def test_a_video_post_offers_its_player_and_its_comments(opened, today):
    talk = "https://board.example/4"
    raw = f"<author>Bo Chen</author><comments>{talk}</comments>"
    response = opened(link="https://www.youtube.com/watch?v=abcdefghijk", raw=raw)
    expect(link(today, "Open from youtube-nocookie.com")).to_be_visible()
    expect(link(today, "Comments at board.example")).to_have_attribute("href", talk)
    expect(today.locator(".heading .meta")).to_contain_text("Bo Chen")
    assert "media-src" not in response.headers["content-security-policy"]


def test_a_formula_is_laid_out_and_a_footnote_leads_there_and_back(opened, today):
    fraction = "<math><mfrac><mn>3</mn><mn>8</mn></mfrac></math>"
    note = '<p id="text">Of an inch. <a href="#up">Return</a></p>'
    filler = "<p>Oak.</p>" * 60
    response = opened(summary=f'<p>{fraction}<a id="up" href="#text">1</a></p>{filler}{note}')
    above, below = (each.bounding_box() for each in today.locator("mn").all())
    assert above["y"] + above["height"] <= below["y"]
    link(today, "1").click()
    expect(link(today, "Return")).to_be_in_viewport()
    link(today, "Return").click()
    expect(link(today, "1")).to_be_in_viewport()
    assert "frame-src" not in response.headers["content-security-policy"]
