import pytest

from mynews.errors import NotFoundError
from mynews.service.articles import article
from mynews.service.intake import full_text, imports, subscribe
from mynews.service.reading import preferences
from tests.support.feeds import FeedServer
from tests.support.news import NOON
from tests.support.readers import deliver, follow, ids_by_title, post, sign_up

PARAGRAPHS = "".join(
    f"<p>On day {day} of the strike, the dockers of Valmere kept every crane in the harbour still, "
    "while ships waited outside the breakwater for talks to resume.</p>"
    for day in range(8)
)
PAGE = f"<html><body><article><h1>Strike</h1>{PARAGRAPHS}<script>go()</script></article></body>"


@pytest.fixture
def server(install):
    sign_up(install, "ann", "bob")
    with FeedServer() as running:
        running.serve("/strike", PAGE.encode(), headers={"Content-Type": "text/html"})
        yield running


def test_a_page_is_fetched_for_one_reader(install, server):
    wire = follow(install, "ann", "wire")
    id = deliver(install, "ann", wire, [post("Strike", url=server.url("/strike"))])["Strike"]
    with pytest.raises(NotFoundError):
        full_text.extract(install, "bob", id)
    html = full_text.extract(install, "ann", id).html
    assert "breakwater" in html
    assert "go()" not in html
    assert not full_text.wanted(install, "ann", id)
    follow(install, "bob", "wire", [post("Strike", url=server.url("/strike"))])
    assert full_text.stored(install, "bob", id).html == article(install, "bob", id).html == ""


@pytest.mark.parametrize(
    ("title", "shown"), [("Quay diary", True), ("Otters return to the northern estuary", False)]
)
def test_a_page_is_taken_for_another_only_if_the_feed_says_enough(install, server, title, shown):
    follow(install, "ann", "wire", [post(title, url=server.url("/strike"))])
    assert full_text.extract(install, "ann", ids_by_title(install)[title]).shown == shown


def test_only_full_text_feeds_are_fetched_ahead_and_a_failure_only_once(install, server):
    posts = [post("Strike", url=server.url("/strike")), post("Gone", url=server.url("/gone"))]
    wire = follow(install, "ann", "wire", posts)
    full_text.fetch_wanted(install)
    assert server.requests == []
    subscribe.edit(install, "ann", wire, full_text=True)
    full_text.fetch_wanted(install)
    full_text.fetch_wanted(install)
    assert len(server.requests) == 2
    assert "breakwater" in full_text.stored(install, "ann", ids_by_title(install)["Strike"]).html
    assert "404" in full_text.stored(install, "ann", ids_by_title(install)["Gone"]).problem


def test_imported_history_is_never_wanted_unasked(install, server):
    preferences.change(install, "ann", full_text=True)
    follow(install, "ann", "wire", [post("Fresh", url=server.url("/fresh"))])
    old = f'{{"entries": [{{"title": "Old", "url": "{server.url("/old")}", "starred": true}}]}}'
    imports.import_file(install, "ann", old.encode(), NOON)
    ids = ids_by_title(install)
    assert full_text.wanted(install, "ann", ids["Fresh"])
    assert not full_text.wanted(install, "ann", ids["Old"])


def test_a_link_to_a_private_address_is_refused_unless_it_is_allowed(install, server):
    follow(install, "ann", "wire", [post("Strike", url=server.url("/strike"))])
    install.settings = install.settings.model_copy(update={"fetch_allow": ()})
    assert "private" in full_text.extract(install, "ann", ids_by_title(install)["Strike"]).problem
    assert server.requests == []
