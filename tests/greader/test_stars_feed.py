"""The private feed of a reader's stars."""

import pytest
from lxml import etree

from mynews import limits
from mynews.domain.articles import Article, Media
from mynews.domain.events import EventType
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import accounts, erasing, logins
from mynews.service.reading import editions, marking
from mynews.sources.feeds import parse_feed
from mynews.store import log
from mynews.store.tokens import TokenKind
from tests.support.news import NOON, hours
from tests.support.pages import Visitor, parsed
from tests.support.readers import follow, ids_by_title, post

TITLES = ["Old essay", "Fish & <b>chips</b>", "New report"]


@pytest.fixture
def url(install, address):
    """Ann stars the oldest article last."""
    posts = [post(title, NOON - hours(9 - n)) for n, title in enumerate(TITLES)]
    follow(install, "ann", "harbour", [*posts, post("Not starred")])
    for n, title in enumerate(reversed(TITLES)):
        star(install, "ann", ids_by_title(install)[title], NOON + hours(n))
    page = parsed(Visitor(install).logged_in("ann").submit("/settings/stars"))
    return page.xpath("//input[@readonly]/@value")[0].replace("http://localhost", address)


def star(install, user, id, at=NOON):
    marking.react(install, user, id, at, EventType.STAR)


def entries(stranger, url):
    content = stranger.get(url).raise_for_status().content
    etree.fromstring(content)  # the parser below would repair XML that is not well formed
    return [entry.article for entry in parse_feed(content, url).entries]


def test_the_newest_star_comes_first_with_its_publishers_link(stranger, url):
    found = entries(stranger, url)
    assert [entry.title for entry in found] == TITLES
    assert found[0].url == "https://news.example/old-essay"
    assert [entry.published for entry in found] == [NOON + hours(n) for n in (2, 1, 0)]


def test_it_has_only_her_present_stars_up_to_the_limit(install, stranger, url, monkeypatch):
    follow(install, "bob", "private", [post("His own")])
    star(install, "bob", ids_by_title(install)["His own"], NOON + hours(9))
    marking.undo(install, "ann", [ids_by_title(install)[TITLES[0]]], NOON, EventType.STAR)
    monkeypatch.setattr(limits, "STARS_IN_FEED", 1)
    assert [entry.title for entry in entries(stranger, url)] == TITLES[1:2]


def test_an_article_without_a_link_leads_to_its_page_and_comes_whole(
    install, address, stranger, url
):
    ingest_articles(install, [Article("a b", "Posted", "First.", "First.\n\n1 < 2 & <b>")], NOON)
    star(install, "ann", "a b", NOON + hours(9))
    [found, *_] = entries(stranger, url)
    assert (found.url, found.body) == (f"{address}/article?id=a+b", "First.\n\n1 < 2 & <b>")


def test_an_episode_keeps_its_file_author_and_comments(install, stranger, url):
    episode, talk = Media("https://files.example/1.mp3", "audio/mpeg"), "https://board.example/1"
    follow(install, "ann", "show", [post("Tides", author="Kim", comments=talk, media=(episode,))])
    star(install, "ann", ids_by_title(install)["Tides"], NOON + hours(9))
    [found, *_] = entries(stranger, url)
    assert (found.author, found.comments, found.media) == ("Kim", talk, (episode,))


def test_fetching_it_teaches_nothing_and_makes_no_edition(install, stranger, url):
    with install.database.read() as db:
        before = log.head(db)
    assert entries(stranger, url)
    with install.database.read() as db:
        assert log.head(db) == before
    assert editions.past(install, "ann") == []


@pytest.mark.parametrize(
    "end",
    [
        lambda install: Visitor(install).logged_in("ann").submit("/settings/stars/revoke"),
        lambda install: Visitor(install).logged_in("ann").submit("/settings/stars"),
        lambda install: accounts.set_password(install, "ann", "another password"),
        lambda install: erasing.erase(install, "ann"),
    ],
    ids=["revoked", "replaced", "new password", "erased"],
)
def test_the_address_ends_as_the_editions_does(install, stranger, url, end):
    end(install)
    assert stranger.get(url).status_code == 404


def test_each_private_address_opens_only_its_own_feed(install, address, stranger, url):
    edition = logins.new_feed_token(install, "ann", TokenKind.FEED)
    assert stranger.get(f"{address}/reader/stars/{edition}").status_code == 404
    assert stranger.get(url.replace("/stars/", "/edition/")).status_code == 404
    logins.revoke_feed_token(install, "ann", TokenKind.FEED)
    assert entries(stranger, url)
