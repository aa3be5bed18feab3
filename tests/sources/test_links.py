import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.sources.links import clean_link, is_private, redact, web_link

SITE = "https://harbour.example"


@pytest.mark.parametrize(
    ("given_link", "cleaned"),
    [
        ("/a?utm_source=rss&utm_medium=feed", "/a"),
        ("/a?b=%7e+x&fbclid=1&a=&c#part", "/a?b=%7e+x&a=&c#part"),
        ("/a?ref=rss", "/a"),
        ("/a#xtor=RSS-3", "/a"),
        ("/a?ref=main&item=3&from=2020", "/a?ref=main&item=3&from=2020"),
        ("/A//b/?", "/A//b/?"),
    ],
)
def test_only_known_tracking_parameters_are_removed(given_link, cleaned):
    assert clean_link(SITE + given_link) == SITE + cleaned


@pytest.mark.parametrize(
    "url",
    [
        "https://ann:SECRET@harbour.example/feed",
        "https://ann:SE@CRET@harbour.example/feed",
        "https://ann:SE/CRET@harbour.example/feed",
        "ann:SECRET@harbour.example/feed",
        f"{SITE}/feed?token=SECRET",
        f"{SITE}/feed?format=rss&API_KEY=SECRET",
        f"{SITE}/feed?auth=SECRET",
        f"{SITE}/feed?u=CRET9f8a7b6c5d4e3f21",
        f"{SITE}/feeds/CRET9f8a7b6c5d4e3f21.rss",
        f"{SITE}/feeds/xK-CRET_bQz7RtYpLmW2aVc/all",
        f"{SITE}/private/CRET/feed",
    ],
)
def test_a_secret_makes_a_feed_private_and_is_hidden(url):
    assert is_private(url)
    assert "CRET" not in redact(url)
    assert "harbour.example" in redact(url)


@pytest.mark.parametrize(
    "path",
    [
        "/feed",
        "/@ann.rss",
        "/?feed=rss2&author=3&keyword=ferry",
        "/2026/04/21/ferry-crews-walk-out-for-48-hours/feed",
        "/services/xml/rss/HomePage.xml",
        "/feeds/videos.xml?channel_id=UC7a9X3kQ2mZp4LrT8vB1nWg",
    ],
)
def test_an_ordinary_address_is_public(path):
    assert not is_private(SITE + path)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(["", "http://", "//", "javascript:", "http://["]), st.text())
def test_any_link_becomes_a_web_address_or_nothing(start, rest):
    link = web_link(start + rest, SITE)
    assert link == "" or link.lower().startswith(("http://", "https://"))
    assert clean_link(clean_link(link)) == clean_link(link)
    assert redact(redact(link)) == redact(link)
