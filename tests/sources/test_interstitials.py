"""A page that is not the article is refused, and an article about such pages is not."""

import pytest

from mynews.errors import InputError
from mynews.sources.pages import extract_article

URL = "https://harbour.example/news/today"
TEASER = "The ferry crews stayed ashore on Monday, after talks about the winter timetable failed."
STORY = [
    f"On day {n} the crews stayed ashore, and the café by the quay was full of stranded travellers."
    for n in range(15)
]
BANNER = "<div><p>We use cookies to improve your visit.</p><button>Accept all</button></div>"


def page(*paragraphs, around=""):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f"<!doctype html><html><body><article>{body}</article>{around}</body></html>".encode()


@pytest.mark.parametrize(
    ("body", "content_type", "cause"),
    [
        (b"%PDF-1.7\n1 0 obj <</Title (Ferry timetable)>> endobj", "application/pdf", "a PDF"),
        (b"%PDF-1.7\n<x:xmpmeta>Ferry timetable</x:xmpmeta>", "text/html", "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR<p>Ferry", "image/png", "an image"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR<p>Ferry", "text/html", "not a web page"),
        (b'<?xml version="1.0"?><svg><text>Ferry</text></svg>', "image/svg+xml", "an image"),
        (b"ID3\x04\0\0Ferry news", "audio/mpeg", "a recording"),
        (b'{"error": "<b>Gone</b> for good"}', "text/html", "not a web page"),
        (b"day,crossings\nMonday,0", "text/csv", "not a web page"),
        (b"<rss><channel><title>Harbour Times</title></channel></rss>", "", "not a web page"),
        (b" \n", "text/html", "empty"),
    ],
)
def test_a_file_is_not_an_article(body, content_type, cause):
    with pytest.raises(InputError, match=cause):
        extract_article(body, URL, content_type)


@pytest.mark.parametrize("content_type", ["", "text/plain", "application/xhtml+xml"])
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_mislabelled_page_is_still_a_page(content_type, codec):
    assert "café" in extract_article(page(*STORY).decode().encode(codec), URL, content_type)


INTERSTITIALS = {
    "consent": [
        page(
            "Before you continue",
            "We and our 214 partners store information on your device to show you advertising.",
            "You can withdraw your consent whenever you like, under Privacy at the foot of a page.",
        ),
        page("This website uses cookies. Choose which of them to allow."),
        page("Please accept cookies to see this page."),
        page("Wir verwenden Cookies.", "Ihre Einwilligung können Sie jederzeit widerrufen."),
    ],
    "paywall": [
        page(TEASER, "Subscribe now to continue reading."),
        page(*STORY[:4], around='<div class="paywall"><a href="/join">Subscribe</a> to read on'),
        page(TEASER, "This article is only available to subscribers."),
        page("You’ve reached your limit of free articles this month."),
        page(TEASER, "La suite est réservée aux abonnés."),
    ],
    "login": [
        page("You must be logged in to view this page."),
        page(TEASER, "To continue reading, please sign in."),
        b"<h1>Sign in to your account</h1><form><input type=password><a>Forgot password?</a>",
    ],
    "robots": [
        page("Just a moment", "Verifying you are human. This may take a few seconds."),
        page("We have seen unusual traffic from your network."),
        b"<html><body><p>Enable JavaScript and cookies to continue</p></body></html>",
    ],
}


@pytest.mark.parametrize(
    ("cause", "body"),
    [
        pytest.param(cause, body, id=cause)
        for cause, bodies in INTERSTITIALS.items()
        for body in bodies
    ],
)
def test_an_interstitial_is_named(cause, body):
    with pytest.raises(InputError, match=f"{cause}.* instead of the article"):
        extract_article(body, URL, "text/html")


ARTICLES = {
    "about cookies": page(
        "The regulator has fined a shop whose banner said “We use cookies” and gave no choice.",
        "Sites must ask for consent before they set cookies, and let visitors reject all cookies.",
    ),
    "about paywalls": page(
        "From May, readers of the Harbour Times must subscribe to continue reading.",
        'They will be told: "This article is for subscribers only. Sign in to continue."',
    ),
    "about robots": page("Puzzles that say 'verify you are human' no longer stop any program."),
    "a recipe": page("We bake these cookies every winter.", "Let your cookies cool on the tray."),
    "a brief under a banner": page(*STORY[:2], around=BANNER),
    "a brief with an appeal": page(*STORY[:2], "Subscribe to our newsletter. Sign in to comment."),
    "a brief with a menu": page(*STORY[:2], around="<nav>Subscribe to read the paper</nav>"),
    "a story before an offer": page(*STORY, "Subscribe to keep reading stories like this."),
    "an engineer's post": page("We use cookies to keep a session on one server.", *STORY),
}


@pytest.mark.parametrize("body", ARTICLES.values(), ids=ARTICLES)
def test_an_article_is_not_an_interstitial(body):
    first_words = body.decode().partition("<p>")[2][:20]
    assert first_words in extract_article(body, URL, "text/html")
