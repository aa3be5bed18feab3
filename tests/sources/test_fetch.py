import asyncio
import gzip
import socket
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler

import pytest

from mynews.errors import LimitError
from mynews.limits import FEED_BYTES
from mynews.sources.fetch import Fetcher, FetchError
from mynews.sources.fetch.limiter import CONNECTIONS_PER_HOST, LONGEST_PAUSE
from tests.support.feeds import LOOPBACK, FeedServer, Response
from tests.support.tls import secure_server

MONDAY = "Mon, 20 Apr 2026 09:30:00 GMT"


@pytest.fixture
def server():
    with FeedServer() as server:
        server.serve("/feed", b"news")
        yield server


@pytest.fixture
def other():
    with FeedServer() as server:
        yield server


@pytest.fixture
def secure(monkeypatch):
    with secure_server(monkeypatch) as server:
        yield server


def run(work, allow=(LOOPBACK,), timeout=10):
    async def with_fetcher():
        async with Fetcher(allow, timeout) as fetcher:
            return await work(fetcher)

    return asyncio.run(with_fetcher())


def get(url, allow=(LOOPBACK,), timeout=10, **options):
    return run(lambda fetcher: fetcher.get(url, **options), allow, timeout)


def with_password(url):
    return url.replace("://", "://ann:p%40ss@")


def drip():
    for _ in range(100):
        yield b" "
        time.sleep(0.05)


def test_validators_are_echoed_verbatim(server):
    url = server.serve("/feed", b"news", headers={"ETag": 'W/"a"', "Last-Modified": MONDAY})
    first = get(url)
    second = get(url, etag=first.etag, last_modified=first.last_modified)
    assert (first.body, second.body) == (b"news", None)
    sent = server.requests[1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('W/"a"', MONDAY)


def test_a_200_has_its_body_even_if_the_validator_is_the_same(server):
    url = server.serve("/feed", b"news", headers={"Last-Modified": MONDAY})
    assert get(url, etag='"old"', last_modified=MONDAY).body == b"news"


@pytest.mark.parametrize(
    ("statuses", "moved"),
    [((301, 308), True), ((301, 302), False), ((307, 301), False), ((), False)],
)
def test_only_a_permanent_chain_is_a_move(server, statuses, moved):
    path = "/feed"
    for number, status in enumerate(statuses):
        server.redirect(f"/{number}", path, status)
        path = f"/{number}"
    fetched = get(server.url(path))
    assert (fetched.body, fetched.url) == (b"news", server.url("/feed"))
    assert fetched.moved_to == (fetched.url if moved else "")


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("/loop", "more than 10 times"),
        ("file:///feed.xml", "not a valid"),
        ("http://[", "not a valid"),
    ],
)
def test_a_redirect_to_nowhere_fails(server, target, message):
    with pytest.raises(FetchError, match=message):
        get(server.redirect("/loop", target))


def test_credentials_stay_with_their_origin(server):
    fetched = get(with_password(server.redirect("/old", server.url("/feed"))))
    assert [request.headers["Authorization"] for request in server.requests] == [
        "Basic YW5uOnBAc3M="
    ] * 2
    assert (fetched.url, fetched.moved_to) == (server.url("/feed"), with_password(fetched.url))


def test_no_secret_follows_a_redirect_to_another_origin(server, other):
    url = with_password(other.redirect("/old", server.url("/feed")))
    assert get(url, headers={"X-Auth-Token": "secret"}).moved_to == server.url("/feed")
    assert other.requests[0].headers["X-Auth-Token"] == "secret"
    assert not {"Authorization", "X-Auth-Token", "Referer"} & set(server.requests[0].headers)


def test_credentials_follow_a_move_to_https_on_the_same_host(server, secure):
    new = secure.serve("/feed", b"news")
    fetched = get(with_password(server.redirect("/old", new)))
    assert secure.requests[0].headers["Authorization"] == "Basic YW5uOnBAc3M="
    assert (fetched.url, fetched.moved_to) == (new, with_password(new))


def test_credentials_do_not_follow_a_move_to_plain_http(server, secure):
    fetched = get(with_password(secure.redirect("/old", server.url("/feed"))))
    assert "Authorization" not in server.requests[0].headers
    assert fetched.moved_to == server.url("/feed")


def test_credentials_do_not_follow_a_move_to_https_on_another_host(server, secure):
    new = secure.serve("/feed", b"news")
    old = server.redirect("/old", new).replace(LOOPBACK, "localhost")
    assert get(with_password(old)).moved_to == new
    assert "Authorization" not in secure.requests[0].headers


def test_another_server_cannot_choose_where_credentials_go(server, other):
    away = other.redirect("/back", server.url("/feed"))
    assert get(with_password(server.redirect("/old", away))).moved_to == server.url("/feed")
    assert "Authorization" not in server.requests[1].headers


def test_an_unchanged_feed_still_reports_its_move(server):
    new = server.serve("/feed", b"news", headers={"ETag": '"1"'})
    fetched = get(with_password(server.redirect("/old", "/feed")), etag='"1"')
    assert (fetched.body, fetched.moved_to) == (None, with_password(new))


@pytest.mark.parametrize(
    "path",
    ["/a%2Fb?to=https%3A%2F%2Fa.example%2F", "/%7e%41//b?sig=a%2bb%3D+c&&x", "/a;b?c[]=1|2&d=100%"],
)
def test_an_address_is_sent_as_it_was_written(server, path):
    url = server.serve(path, b"news")
    assert (get(url).url, get(url).moved_to) == (url, "")
    assert get(server.redirect("/absolute", url)).moved_to == url
    assert get(server.redirect("/relative", path)).moved_to == url
    assert [request.path for request in server.requests].count(path) == 4


def test_what_a_request_cannot_hold_is_escaped(server):
    server.serve("/caf%C3%A9%20news", b"news")
    assert get(server.url("/café news?q=é b#top")).body == b"news"
    assert server.requests[0].path == "/caf%C3%A9%20news?q=%C3%A9%20b"


@pytest.mark.parametrize("host", [LOOPBACK, "localhost"])
def test_a_cookie_lasts_for_one_fetch(server, host):
    def answer(request):
        if request.headers["Cookie"] == "seen=a/b=":
            return Response(b"news")
        return Response(status=302, headers={"Set-Cookie": "seen=a/b=", "Location": "/gate"})

    url = server.route("/gate", answer).replace(LOOPBACK, host)

    async def twice(fetcher):
        return [(await fetcher.get(url)).body for _ in range(2)]

    assert run(twice) == [b"news"] * 2
    assert [request.headers["Cookie"] for request in server.requests] == [None, "seen=a/b="] * 2


def test_a_cookie_goes_to_no_other_host(server, other):
    elsewhere = server.url("/feed").replace(LOOPBACK, "localhost")
    get(other.serve("/a", status=302, headers={"Set-Cookie": "id=1", "Location": elsewhere}))
    assert "Cookie" not in server.requests[0].headers


def test_no_proxy_is_used(server, other, monkeypatch):
    monkeypatch.setenv("http_proxy", other.url())
    monkeypatch.setenv("no_proxy", "")
    assert get(server.url("/feed")).body == b"news"
    assert other.requests == []


@pytest.mark.parametrize("status", [200, 304])
@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 0),
        ({"Cache-Control": "public, s-maxage=9, Max-Age=3600"}, 3600),
        ({"Cache-Control": "max-age=3600", "Age": "600"}, 3000),
        ({"Cache-Control": "max-age=60", "Age": "600"}, 0),
        ({"Cache-Control": "max-age=60", "Expires": "Fri, 01 Jan 2100 00:00:00 GMT"}, 60),
        ({"Cache-Control": "max-age=3600, no-cache"}, 0),
        ({"Cache-Control": "max-age=soon"}, 0),
        ({"Cache-Control": "max-age=" + "9" * 400}, 2**31),
        ({"Expires": "Mon, 20 Apr 2026 11:30:00 GMT"}, 7200),
        ({"Expires": "Mon, 20 Apr 2026 08:30:00 GMT"}, 0),
        ({"Expires": "-1"}, 0),
    ],
)
def test_an_answer_says_how_long_it_stays_fresh(server, monkeypatch, status, headers, seconds):
    monkeypatch.setattr(BaseHTTPRequestHandler, "date_time_string", lambda _: MONDAY)
    url = server.serve("/feed", status=status, headers=headers)
    assert get(url, etag='"1"').fresh_for == seconds


@pytest.mark.parametrize(
    "host", [LOOPBACK, "localhost", "127.1", "2130706433", "0x7f.0.0.1", "[::ffff:127.0.0.1]"]
)
def test_loopback_is_refused_unless_allowed(server, host):
    with pytest.raises(FetchError, match="MYNEWS_FETCH_ALLOW"):
        get(f"http://{host}:{server.port}/feed", allow=[])
    assert server.requests == []


@pytest.mark.parametrize("host", [LOOPBACK, "localhost"])
def test_an_allowed_host_cannot_redirect_to_a_private_one(server, other, host):
    url = other.redirect("/old", f"http://{host}:{server.port}/feed")
    with pytest.raises(FetchError, match="private address"):
        get(url, allow=[f"{LOOPBACK}:{other.port}"])
    assert server.requests == []


@pytest.mark.parametrize(
    ("answer", "message", "status"),
    [
        ({"status": 410}, "answered HTTP 410 Gone", 410),
        ({"status": 304}, "HTTP 304", 304),
        ({"status": 302}, "HTTP 302", 302),
        ({"body": b"a", "headers": {"Content-Length": "99"}}, "cut short", None),
        ({"body": b"plain text", "headers": {"Content-Encoding": "gzip"}}, "compressed", None),
        ({"body": b"plain text", "headers": {"Content-Encoding": "x-gzip"}}, "compressed", None),
        ({"headers": {"Content-Length": "many"}}, "not valid HTTP", None),
    ],
)
def test_a_failure_names_its_cause_and_no_secret(server, answer, message, status):
    with pytest.raises(FetchError, match=message) as caught:
        get(with_password(server.serve("/hidden?token=hidden", **answer)))
    assert caught.value.status == status
    assert not any(secret in str(caught.value) for secret in ("hidden", "ann", "p@ss"))


def test_a_refused_connection_says_so():
    with socket.socket() as deaf:
        deaf.bind((LOOPBACK, 0))
        with pytest.raises(FetchError, match="could not connect"):
            get(f"http://{LOOPBACK}:{deaf.getsockname()[1]}/")


@pytest.mark.parametrize("encoding", ["gzip", "GZIP", "x-gzip", "X-Gzip"])
def test_gzip_is_decoded_up_to_the_size_limit(server, encoding):
    packed = {"Content-Encoding": encoding}
    assert get(server.serve("/small", gzip.compress(b"news"), headers=packed)).body == b"news"
    with pytest.raises(LimitError, match="32 MB"):
        get(server.serve("/large", gzip.compress(bytes(FEED_BYTES + 1), 1), headers=packed))


def test_the_time_limit_covers_all_redirects(server):
    url = server.serve("/loop", status=302, headers={"Location": "/loop"}, delay=0.1)
    with pytest.raises(FetchError, match="timed out"):
        get(url, timeout=0.3)


def test_a_host_gets_few_connections_at_once(server):
    url = server.serve("/feed", b"news", delay=0.05)
    run(lambda fetcher: asyncio.gather(*(fetcher.get(url) for _ in range(20))), timeout=60)
    assert 1 < server.most_at_once <= CONNECTIONS_PER_HOST


def test_waiting_for_a_connection_uses_none_of_the_time(server):
    url = server.serve("/feed", b"news", delay=0.1)
    count = 13 * CONNECTIONS_PER_HOST
    answers = run(lambda each: asyncio.gather(*(each.get(url) for _ in range(count))), timeout=1)
    assert [fetched.body for fetched in answers] == [b"news"] * count


def test_endless_feeds_hold_up_no_other(server):
    urls = [server.serve(f"/{n}", drip()) for n in range(CONNECTIONS_PER_HOST + 1)]

    async def work(fetcher):
        endless = [asyncio.create_task(fetcher.get(url)) for url in urls]
        await asyncio.sleep(0)
        assert (await fetcher.get(server.url("/feed"))).body == b"news"
        assert not any(task.done() for task in endless)
        return await asyncio.gather(*endless, return_exceptions=True)

    assert all("timed out after 1 " in str(error) for error in run(work, timeout=1))


@pytest.mark.parametrize(
    ("status", "header", "seconds"),
    [
        (429, "120", 120),
        (503, timedelta(hours=1), 3600),
        (429, "9" * 400, LONGEST_PAUSE),
        (429, "", 60),
    ],
    ids=["seconds", "date", "ceiling", "no header"],
)
def test_a_host_that_asks_for_a_pause_gets_one(server, other, status, header, seconds):
    if isinstance(header, timedelta):
        header = format_datetime(datetime.now(UTC) + header, usegmt=True)
    busy = server.serve("/busy", status=status, headers={"Retry-After": header})

    async def work(fetcher):
        for url in (busy, server.url("/feed")):
            with pytest.raises(FetchError) as caught:
                await fetcher.get(url)
            assert caught.value.status == status
            assert caught.value.retry_after == pytest.approx(seconds, abs=10)
        return await fetcher.get(other.serve("/feed", b"news"))

    assert run(work).body == b"news"
    assert len(server.requests) == 1


def test_one_unavailable_feed_pauses_no_other(server):
    async def work(fetcher):
        with pytest.raises(FetchError, match="503"):
            await fetcher.get(server.serve("/down", status=503))
        return await fetcher.get(server.url("/feed"))

    assert run(work).body == b"news"
