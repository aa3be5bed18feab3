import pytest

from mynews.errors import InputError, LimitError
from mynews.sources.pages import discover_feeds, extract_article

URL = "https://www.harbour.example/news/today"


def test_declared_feeds_come_in_order_with_comments_last():
    page = b"""<link rel="alternate" type="application/rss+xml" href="/comments/feed/">
        <LINK REL="Alternate home" TYPE="application/atom+xml; charset=utf-8" HREF="all.atom">
        <link rel="alternate" type="application/feed+json" href="//feeds.example/a.json">
        <link rel="alternate" type="application/json" href="/wp-json/pages/2">
        <link rel="alternate" hreflang="fr" href="/fr/">
        <link rel="alternate" type="application/rss+xml" href="javascript:go()"><a href="/rss">"""
    assert discover_feeds(page, URL) == [
        "https://www.harbour.example/news/all.atom",
        "https://feeds.example/a.json",
        "https://www.harbour.example/comments/feed/",
    ]


def test_a_page_that_declares_none_may_link_to_its_own():
    page = b"""<base href="https://feeds.harbour.example/"><a href="rss.xml">RSS</a>
        <a href="https://friend.example/feed">A friend</a><a href="/feedback">Write</a>"""
    assert discover_feeds(page, URL) == ["https://feeds.harbour.example/rss.xml"]


@pytest.mark.parametrize("page", [b"", b"<!-- -->", b"\xff\x00\x01", b"<p>Hello"])
def test_a_page_without_feeds_has_none(page):
    assert discover_feeds(page, URL) == []


def test_the_article_is_extracted_and_sanitised():
    paragraphs = "".join(
        f"<p>On day {n} the crews stayed ashore, and the café by the quay was full of stranded"
        f' travellers, as <a href="../talks" onclick="go()">the talks</a> went on.</p>'
        for n in range(5)
    )
    page = (
        '<html><meta charset="windows-1252"><body><nav><a href="/">Front page</a></nav><article>'
        f"<h1>Ferry strike</h1>{paragraphs}<script>go()</script></article><footer>Terms</footer>"
    )
    article = extract_article(page.encode("cp1252"), URL)
    assert article.startswith("<p>On day 0")
    assert article.count("café") == article.count('"https://www.harbour.example/talks"') == 5
    assert not any(text in article for text in ("Front page", "Terms", "go()"))


def test_a_page_without_an_article_says_so():
    with pytest.raises(InputError, match="no article"):
        extract_article(b"<html><body><script>render()</script></body></html>", URL)


@pytest.mark.parametrize("page", [b"<div>" * 1000, b"<p>a</p>" * 100_000], ids=["deep", "long"])
def test_a_page_past_a_limit_is_refused(page):
    with pytest.raises(LimitError):
        extract_article(page, URL)
