import pytest

from mynews.service.reading import search
from tests.support.feeds import item, rss
from tests.support.pages import Visitor, serve_otters, text
from tests.support.phones import READING_LIST, Phone
from tests.support.serving import serving

LEAD = "Otters have been seen again, the river trust says, and a count begins in May. " * 4


def otters_page(visitor, address):
    visitor.submit("/feeds", address=address)
    return visitor.open(visitor.page("/latest"), "Otters")


def prose(page):
    return text(page.find_class("prose")[0])


def synced(install):
    with serving(install) as address, Phone(address) as phone:
        phone.log_in("ann")
        return "".join(entry["summary"]["content"] for entry in phone.items(READING_LIST))


@pytest.mark.parametrize(
    ("body", "type"),
    [
        (b"%PDF-1.7\n" + b"1 0 obj << /Type /Catalog >> endobj " * 40, "application/pdf"),
        (b"<html><body><article><p>Subscribe to read this article in full.</p>", "text/html"),
        (b"<html><body><article><p>This site is being moved to a new home.</p>", "text/html"),
        (
            b"<html><body><article>"
            + b"<p>Sivua ei ole. Tarkista osoite ja yrita uudelleen.</p>" * 9,
            "text/html",
        ),
    ],
    ids=["a PDF", "a paywall", "a stub", "an error page"],
)
def test_a_bad_fetch_keeps_the_feeds_text_and_says_why(install, ann, publisher, body, type):
    link = publisher.serve("/story", body, headers={"Content-Type": type})
    page = otters_page(
        ann, publisher.serve("/otters", rss(item("Otters", link=link, summary=LEAD)))
    )
    page = ann.press(page, "Fetch the full text")
    assert prose(page) == LEAD.strip()
    assert text(page.find_class("problem")[0]).startswith(("The full text could not", "The page"))
    assert "river trust" in synced(install)


def test_the_reader_switches_between_the_two_texts(install, ann, publisher):
    page = ann.press(otters_page(ann, serve_otters(publisher)), "Fetch the full text")
    assert "estuary" in prose(page)
    page = ann.press(page, "Show the feed’s text")
    assert "estuary" not in prose(page) + synced(install)
    assert "estuary" in prose(ann.press(page, "Show the fetched text"))
    assert "estuary" in synced(install)


def test_fetched_text_is_found_by_its_reader_alone(install, ann, publisher):
    address = serve_otters(publisher)
    ann.press(otters_page(ann, address), "Fetch the full text")
    otters_page(Visitor(install).signed_up("bob"), address)
    assert [article.title for article in search.by_words(install, "ann", "estuary")] == ["Otters"]
    assert search.by_words(install, "bob", "estuary") == []
