import asyncio
import io
import json
import zipfile
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest

from mynews.domain.feeds import Outline
from mynews.errors import InputError, LimitError
from mynews.sources.exports import archives, fetch_miniflux, read_export
from mynews.sources.fetch import Fetcher
from mynews.sources.opml import write_opml
from tests.support.feeds import LOOPBACK, FeedServer, Response

LINK, FEED = "https://harbour.example/ferry", "https://harbour.example/feed"
MORNING = datetime(2026, 4, 21, 9, 30, tzinfo=UTC)
HTML = "<p>Crews walk out.</p><script>go()</script>"
ITEM = {"title": "Q&amp;A", "published": 1776763800, "origin": {"title": "Harbour Times"}}

FRESHRSS = ITEM | {
    "alternate": [{"href": f"{LINK}?utm_source=rss"}],
    "content": {"content": HTML},
    "categories": ["user/-/state/com.google/read", "user/-/state/com.google/starred"],
}
INOREADER = ITEM | {
    "canonical": [{"href": LINK}],
    "summary": {"content": HTML},
    "categories": ["user/1005/state/com.google/read"],
}
FEEDLY = ITEM | {
    "published": 1776763800000,
    "canonicalUrl": LINK,
    "summary": {"content": HTML},
    "unread": False,
    "tags": [{"id": "user/1/tag/global.saved"}],
}
MINIFLUX_FEED = {"title": "Harbour Times", "feed_url": FEED, "category": {"title": "Local"}}
MINIFLUX = {
    "title": "Q&A",
    "url": LINK,
    "content": HTML,
    "status": "read",
    "starred": True,
    "published_at": "2026-04-21T11:30:00+02:00",
    "feed": MINIFLUX_FEED,
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "export",
    [
        {"items": [FRESHRSS]},
        {"id": "user/1005/state/com.google/starred", "items": [INOREADER]},
        [FEEDLY],
        {"total": 1, "entries": [MINIFLUX]},
    ],
    ids=["FreshRSS", "Inoreader", "Feedly", "Miniflux"],
)
def test_every_reader_gives_the_same_starred_article(export):
    (saved,) = read_export(json.dumps(export).encode()).entries
    article = saved.article
    assert (saved.link, saved.read, saved.starred) == (LINK, True, True)
    assert (article.title, article.source, article.published) == ("Q&A", "Harbour Times", MORNING)
    assert (article.summary, article.html) == ("Crews walk out.", "<p>Crews walk out.</p>")


def test_the_reading_list_is_not_read_and_an_empty_item_is_reported():
    states = ["user/-/state/com.google/reading-list", "user/-/state/com.google/unread"]
    export = read_export(json.dumps({"items": [FRESHRSS | {"categories": states}, {}]}).encode())
    assert [(saved.read, saved.starred) for saved in export.entries] == [(False, False)]
    assert export.problems == ["item 2 has no title, link or text"]


def test_a_zip_joins_its_subscriptions_stars_and_reads():
    stars = {"id": "user/ann/state/org.freshrss/starred", "items": [INOREADER | {"categories": []}]}
    files = {
        "feeds.opml.xml": write_opml([Outline(FEED, "Harbour Times", "Local")]),
        "starred.json": json.dumps(stars),
        "feed_1.json": json.dumps({"items": [INOREADER]}),
        "preferences.json": "{}",
        "__MACOSX/._starred.json": "{junk",
    }
    export = read_export(zipped(files))
    assert export.feeds == [Outline(FEED, "Harbour Times", "Local")]
    assert [(saved.read, saved.starred) for saved in export.entries] == [(True, True)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"id,title", "not an export of"),
        (zipped({"notes.txt": "hello"}), "not an export of"),
        (zipped({"starred.json": '{"items": ['}), "'starred.json': line 1: not valid JSON"),
        (zipped({"starred.json": "{}"})[:-10], "damaged"),
        (zipped({"starred.json": "{}"}, zipfile.ZIP_BZIP2), "unusual"),
    ],
    ids=["table", "other zip", "broken member", "cut short", "bzip2"],
)
def test_what_is_no_export_gets_a_message(data, message):
    with pytest.raises(InputError, match=message):
        read_export(data)


def test_the_limit_counts_unpacked_bytes(monkeypatch):
    monkeypatch.setattr(archives, "EXPORT_BYTES", 10_000)
    with pytest.raises(LimitError):
        read_export(zipped({"a.json": " " * 6000, "b.json": " " * 6000}))


@pytest.fixture
def miniflux():
    entries = [
        MINIFLUX | {"id": n, "url": f"{LINK}/{n}", "status": status, "starred": n == 600}
        for n, status in enumerate(["read", "unread"] * 300, start=1)
    ]

    def answer(request):
        if request.headers["X-Auth-Token"] != "secret":
            return Response(status=401)
        if request.path.endswith("/feeds"):
            private = {"feed_url": f"{FEED}/2", "username": "ann", "password": "p@w"}
            return Response(json.dumps([MINIFLUX_FEED, private]).encode())
        query = {name: values[0] for name, values in parse_qs(urlsplit(request.path).query).items()}
        page = entries[int(query["after_entry_id"]) :][: int(query["limit"])]
        return Response(json.dumps({"entries": page}).encode())

    with FeedServer() as server:
        server.route("/reader/v1/feeds", answer)
        server.route("/reader/v1/entries", answer)
        yield server


def fetch(address, token="secret"):
    async def run():
        async with Fetcher([LOOPBACK]) as fetcher:
            return await fetch_miniflux(fetcher, address, token)

    return asyncio.run(run())


def test_miniflux_gives_all_its_feeds_reads_and_stars(miniflux):
    export = fetch(miniflux.url("/reader/"))
    assert export.feeds == [
        Outline(FEED, "Harbour Times", "Local"),
        Outline("https://ann:p%40w@harbour.example/feed/2"),
    ]
    assert sum(saved.read for saved in export.entries) == 300
    assert [saved.link for saved in export.entries if not saved.read] == [f"{LINK}/600"]


def test_a_wrong_token_says_so(miniflux):
    with pytest.raises(InputError, match="refused the token"):
        fetch(miniflux.url("/reader"), "wrong")


@pytest.mark.parametrize("body", [b"<html>", b"{}", json.dumps({"entries": [{"id": 1}]}).encode()])
def test_a_server_that_does_not_page_as_miniflux_does_is_left(miniflux, body):
    miniflux.serve("/reader/v1/entries", body)
    with pytest.raises(InputError, match="does not answer as Miniflux"):
        fetch(miniflux.url("/reader"))
