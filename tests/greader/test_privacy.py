"""Every route, as nobody and as a second reader."""

import pytest

from mynews.greader import account, streams, subscriptions
from mynews.greader.app import FRESHRSS
from mynews.service.people import accounts, logins
from tests.support.news import export_of
from tests.support.phones import EDITION, READ, STARRED
from tests.support.readers import follow, post

ROUTES = [
    (method, prefix + route.path)
    for method, prefix in (("GET", ""), ("POST", FRESHRSS))
    for part in (account, streams, subscriptions)
    for route in part.router.routes
    if method in route.methods and route.endpoint is not account.log_in
]
PRIVATE = "https://ann:hunter2@diary.example/feed"


@pytest.fixture
def diary(install, phone):
    feed = follow(install, "ann", PRIVATE, [post("Confidential")], folder="Confidential")
    phone.items(EDITION)
    return f"feed/{feed}"


def walk(client, streams, ids):
    for method, path in ROUTES:
        for stream in streams:
            query = {"s": stream, "i": ids, "a": [READ, STARRED], "ac": "unsubscribe"}
            query |= {"dest": "user/-/label/Taken", "n": 100}
            url = client.address + path.replace("{stream:path}", stream)
            yield client.request(method, url, params=query)


def test_nobody_gets_401_whatever_other_secret_or_cookie_they_hold(install, phone, stranger, diary):
    stranger.cookies.update({"SID": phone.secret, "Auth": phone.secret})
    for secret in ("", logins.start(install, "ann"), logins.new_feed_token(install, "ann")):
        stranger.headers["Authorization"] = f"GoogleLogin auth={secret}"
        assert {answer.status_code for answer in walk(stranger, [diary], ["1"])} == {401}
    assert stranger.get(f"{stranger.address}/reader/edition/{phone.secret}").status_code == 404


def test_a_second_reader_neither_sees_nor_changes_anything(install, phone, stranger, diary):
    ids, before = phone.ids(), export_of(install, "ann")
    stranger.log_in("bob")
    streams = [diary, f"feed/{PRIVATE}", EDITION, "user/ann/label/Confidential", STARRED]
    for answer in walk(stranger, streams, ids):
        assert answer.status_code < 500
        assert "confidential" not in answer.text.lower()
        assert "diary" not in answer.text
    assert stranger.ids() == stranger.ids(READ) == []
    assert export_of(install, "ann") == before


def test_a_new_password_logs_phones_out(install, phone):
    accounts.set_password(install, "ann", "another password")
    assert phone.get("user-info").status_code == 401
