import pytest

from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.service.intake import ingest, subscribe
from mynews.service.people import accounts
from mynews.service.reading import preferences
from mynews.web.app import Access
from tests.support.pages import PASSWORD, Visitor, headlines, notice, parsed, problem, text

ACCESS = Access(setup_token="printed")


def create_account(visitor, **typed):
    form = {"name": "ann", "password": PASSWORD} | typed
    return visitor.press(visitor.page("/setup?token=printed"), "Create account", **form)


def test_a_visitor_without_the_link_is_told_where_to_find_it(install):
    response = Visitor(install, ACCESS).get("/")
    assert "mynews serve" in response.text
    assert 'printed"' not in response.text


@pytest.mark.parametrize("token", ["", "guess", "é"])
def test_only_the_printed_token_creates_an_account(install, token):
    visitor = Visitor(install, ACCESS)
    assert visitor.get("/setup", params={"token": token}).status_code == 403
    assert visitor.submit("/setup", token=token, name="eve", password=PASSWORD).status_code == 403
    assert accounts.names(install) == []


def test_the_token_creates_one_account_only(install):
    visitor = Visitor(install, ACCESS)
    create_account(visitor)
    visitor.submit("/setup", token="printed", name="eve", password=PASSWORD)
    assert accounts.names(install) == ["ann"]


def test_a_short_password_is_refused_and_the_name_is_kept(install):
    page = create_account(Visitor(install, ACCESS), password="short")
    assert "at least 8" in problem(page)
    assert page.xpath("//input[@name = 'name']/@value") == ["ann"]


@pytest.mark.parametrize(("sent", "kept"), [("Asia/Tokyo", "Asia/Tokyo"), ("../etc", "UTC")])
def test_an_account_starts_in_its_browsers_time_zone(install, sent, kept):
    create_account(Visitor(install, ACCESS), zone=sent)
    assert preferences.of(install, "ann").time_zone == kept


def test_starter_packs_and_topics_lead_to_the_progress_page(install):
    visitor = Visitor(install, ACCESS)
    page = create_account(visitor)
    pack = page.xpath("//input[@name = 'pack']/@value")[0]
    page = visitor.press(page, "Follow these and continue", pack=pack)
    page = visitor.press(page, "Continue", topic="science", sentences="Sea otters\n\nRye bread")
    assert f"0 of {len(subscribe.listing(install, 'ann'))}" in text(page)
    assert "on its way" in text(visitor.press(page, "Start with what has arrived"))
    install.analysis.analyse_pending()
    tree = text(visitor.page("/interests").find_class("tree")[0])
    assert all(interest in tree for interest in ("Science Boosted", "Sea otters", "Rye bread"))


def test_a_reader_with_only_ingested_articles_goes_straight_to_an_edition(install):
    ingest.ingest_articles(install, [Article("1", "Harbour reopens")], now())
    visitor = Visitor(install, ACCESS)
    assert headlines(create_account(visitor)) == ["Harbour reopens"]
    assert headlines(visitor.page("/latest")) == ["Harbour reopens"]


def test_an_import_lists_what_it_could_not_use(install):
    visitor = Visitor(install).signed_up("ann")
    opml = b"""<opml><body><outline text="Good" xmlUrl="https://good.example/rss"/>
        <outline text="Bad" xmlUrl="ftp://bad.example/rss"/></body></opml>"""
    page = parsed(visitor.submit("/import/file", {"file": ("feeds.opml", opml)}))
    assert "Imported 1 feed." in text(page)
    assert "1 thing could not be used" in text(page)


def test_login_resumes_the_page_that_was_wanted_and_logout_ends_the_session(install, ann):
    visitor = Visitor(install)
    page = visitor.press(visitor.page("/starred"), "Log in", name="ann", password="wrong")
    assert problem(page) == "The name or password is wrong."
    assert "No stars yet" in text(visitor.press(page, "Log in", password=PASSWORD))
    secret = visitor.cookies["mynews"]
    visitor.press(visitor.page("/settings"), "Log out")
    assert visitor.get(
        "/", headers={"Cookie": f"mynews={secret}"}, follow_redirects=False
    ).is_redirect


def test_the_demo_needs_no_login_and_fetches_nothing(install, ann, publisher, ids):
    visitor = Visitor(install, Access(demo_user="ann"))
    page = visitor.page("/")
    assert "fiction" in text(page.find_class("banner")[0])
    assert notice(visitor.press(page, "Star")) == "Starred."
    publisher.requests.clear()
    fields = {"address": publisher.url("/harbour"), "token": "t", "id": ids["ferry"]}
    for address in ("/feeds", "/feeds/1/check", "/import/miniflux", "/article/full-text"):
        assert "The demo cannot" in problem(parsed(visitor.submit(address, **fields)))
    assert publisher.requests == []


def test_a_line_without_words_among_the_interests_is_passed_over(ann):
    ann.submit("/welcome/interests", sentences="Chess\n---\nSourdough")
    assert {"Chess", "Sourdough"} <= set(ann.page("/interests").xpath("//summary//bdi/text()"))
