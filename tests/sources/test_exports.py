import asyncio
import io
import json
import zipfile
from datetime import UTC, datetime
from urllib.parse import parse_qs, urlsplit

import pytest

from mynews.domain.feeds import Outline
from mynews.errors import InputError, LimitError
from mynews.sources.exports import export_file, fetch_miniflux, read_export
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
    monkeypatch.setattr(export_file, "EXPORT_BYTES", 10_000)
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


def read_json(document):
    return read_export(json.dumps(document).encode())


def test_of_freshrss_starred_and_labelled_items_only_the_stars_are_stars():
    state, label = "user/-/state/com.google/", "user/-/label/Later"
    held = {
        "Starred": [f"{state}unread", f"{state}starred"],
        "Both": [f"{state}read", f"{state}starred", label],
        "Labelled": [f"{state}unread", label],
        "Labelled and read": [f"{state}read", label],
        "Read": [f"{state}read"],
        "From an early version": ["the publisher's own tag"],
    }
    items = [ITEM | {"title": title, "categories": states} for title, states in held.items()]
    export = read_json({"id": "user/ann/state/org.freshrss/starred", "items": items})
    starred = [saved.article.title for saved in export.entries if saved.starred]
    assert starred == ["Starred", "Both", "From an early version"]
    assert len(export.entries) == len(held)


def test_an_inoreader_star_in_a_folder_is_a_star_and_a_feedly_board_is_not():
    in_folder = INOREADER | {"categories": ["user/1005/label/Local"]}
    [star] = read_json({"id": "user/-/state/com.google/starred", "items": [in_folder]}).entries
    [pin] = read_json([FEEDLY | {"tags": [{"id": "user/1/tag/8f2c", "label": "Boats"}]}]).entries
    assert (star.starred, pin.starred, pin.labels) == (True, False, ("Boats",))


def test_a_feed_is_kept_once_in_each_of_its_folders():
    files = {
        f"{number}.opml": write_opml([Outline(FEED, "Harbour Times", folder)])
        for number, folder in enumerate(["Local", "Boats", "Local"])
    }
    assert [feed.folder for feed in read_export(zipped(files)).feeds] == ["Local", "Boats"]


def test_the_files_of_a_zip_that_were_not_read_are_named():
    files = {"feeds.opml": write_opml([Outline(FEED)]), "boards/Boats.html": "<p>", ".DS_Store": ""}
    [note] = read_export(zipped(files)).notes
    assert note.endswith(": 'boards/Boats.html'.")


# An entry's copy of its feed has no credentials, and does not say that the feed is disabled.
MEMBERS = {"feed_url": "https://harbour.example/@members", "category": {"title": "Sea / Air"}}
DORMANT = {"feed_url": "https://harbour.example/old?token=s3cret", "title": "Old news"}
LISTED = [MEMBERS | {"username": "ann", "password": "p@w"}, DORMANT | {"disabled": True}]


def entries_of(feeds):
    return [MINIFLUX | {"id": n, "url": f"{LINK}/{n}", "feed": f} for n, f in enumerate(feeds, 1)]


def from_the_api():
    def page(request):
        first = request.path.endswith("after_entry_id=0")
        return Response(json.dumps({"entries": entries_of([MEMBERS, DORMANT] * first)}).encode())

    with FeedServer() as server:
        server.serve("/v1/feeds", json.dumps(LISTED).encode())
        server.route("/v1/entries", page)
        return fetch(server.url())


def from_saved_entries():
    return read_json({"entries": entries_of([MEMBERS, *LISTED])})


def from_saved_feeds():
    return read_json(LISTED)


def from_a_zip_of_both():
    entries = {"entries": entries_of([MEMBERS, DORMANT])}
    return read_export(zipped({"a.json": json.dumps(entries), "b.json": json.dumps(LISTED)}))


@pytest.mark.parametrize(
    "read", [from_the_api, from_saved_entries, from_saved_feeds, from_a_zip_of_both]
)
def test_miniflux_gives_a_protected_feed_once_and_names_a_disabled_one(read):
    export = read()
    assert export.feeds == [Outline("https://ann:p%40w@harbour.example/@members", "", "Sea / Air")]
    [note] = export.notes
    assert note.startswith("'Old news' (https://harbour.example/old?token=***) is disabled")
    assert all(saved.starred for saved in export.entries)


def test_a_token_that_no_header_can_hold_is_refused_unsent(miniflux):
    with pytest.raises(InputError, match="not a Miniflux token"):
        fetch(miniflux.url("/reader"), "sec\nret")
    assert miniflux.requests == []
