from urllib.parse import quote

import pytest

from mynews import limits
from mynews.service.articles import every_article


def events_of(api, user, limit=1000):
    found, cursor = [], ""
    while cursor is not None:
        page = api.get(f"/users/{quote(user, '')}/events?limit={limit}&cursor={cursor}").json()
        found, cursor = found + page["items"], page["next"]
    return found


def test_events_are_paged_in_order_of_arrival(api):
    sent = [{"user": "a/b é", "article": str(n), "at": f"2026-03-{20 - n}"} for n in range(6)]
    api.post("/events", json=sent)
    assert [event["article"] for event in events_of(api, "a/b é", limit=3)] == list("012345")


def test_a_retry_counts_once(api):
    batch = [{"user": "ann", "article": "1", "id": "click-1"}]
    receipts = [api.post("/events", json=batch).json() for _ in range(2)]
    assert receipts == [{"accepted": 1, "duplicates": 0}, {"accepted": 0, "duplicates": 1}]
    assert len(events_of(api, "ann")) == 1


def test_a_bad_batch_is_refused_whole_naming_the_row_and_cause(api):
    good = {"user": "ann", "article": "1"}
    refusal = api.post("/events", json=[good, good | {"at": "03/04/2026"}])
    assert refusal.status_code == 422
    assert refusal.headers["content-type"] == "application/problem+json"
    assert refusal.json()["detail"].startswith("Row 2 (index 1): at: '03/04/2026' is ambiguous")
    assert events_of(api, "ann") == []


@pytest.mark.parametrize("body", [b"", b"{", b"{}", b"[1]", b"\xff", b'[{"id": "1"}]'])
def test_a_body_that_holds_no_articles_is_refused(api, body):
    assert api.post("/articles", content=body).status_code == 422


@pytest.mark.parametrize(
    "batch",
    [
        [{"id": "1", "title": "x"}] * (limits.BATCH + 1),
        [{"id": "1", "title": "x", "body": "x" * limits.ARTICLE_CHARACTERS}],
    ],
    ids=["rows", "length"],
)
def test_a_batch_past_a_limit_is_refused(api, install, batch):
    refusal = api.post("/articles", json=batch)
    assert (refusal.status_code, list(every_article(install))) == (413, [])
    assert "limit" in refusal.json()["detail"]


def test_an_article_whose_id_is_an_address_can_be_removed(api, install):
    id = "https://news.example/2026/a?b=1"
    api.post("/articles", json=[{"id": id, "title": "Ferry late"}])
    assert [api.delete(f"/articles/{quote(id, '')}").status_code for _ in range(2)] == [204, 404]
    assert list(every_article(install)) == []


def test_a_user_can_be_exported_and_erased(api):
    api.post("/events", json=[{"user": "ann", "article": "1"}, {"user": "bob", "article": "1"}])
    assert len(api.get("/users/ann/export").json()["events"]) == 1
    assert api.delete("/users/ann").status_code == 204
    assert [len(events_of(api, user)) for user in ("ann", "bob")] == [0, 1]


@pytest.mark.parametrize("name", ["a/b", "100% ?#+", "新闻", "a\nb", "a\n", "a/events"])
def test_any_name_that_can_be_sent_can_be_asked_for_and_erased(api, name):
    api.post("/articles", json=[{"id": name, "title": "Ferry late"}])
    api.post("/events", json=[{"user": name, "article": name}])
    assert [event["user"] for event in events_of(api, name)] == [name]
    for kind in ("users", "articles"):
        assert api.delete(f"/{kind}/{quote(name, '')}").status_code == 204


@pytest.mark.parametrize("time", ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59.9999999Z"])
def test_the_first_and_last_instants_break_nothing(api, time):
    articles = [{"id": "1", "title": "Ferry late", "published": time}, {"id": "2", "title": "Rain"}]
    assert api.post("/articles", json=articles).is_success
    assert api.post("/events", json=[{"user": "ann", "article": "1", "at": time}]).is_success
    for asked in ({}, {"at": time}):
        [item] = api.get("/users/ann/recommendations", params=asked).json()["items"]
        assert item["id"] == "2"


def test_rank_reads_its_body_by_the_rules_of_articles_and_events(api):
    api.post("/articles", json=[{"id": 7, "title": "Ferry late"}])
    body = b'{"user": 1, "articles": [7], "ranker": null}'
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    [item] = api.post("/rank", content=body, headers=form).json()["items"]
    assert (item["id"], item["title"]) == ("7", "Ferry late")
    too_many = {"user": "ann", "articles": ["7"] * (limits.IDS + 1)}
    assert api.post("/rank", json=too_many).status_code == 413


def test_a_zone_whose_plus_was_not_escaped_is_still_a_zone(api):
    api.post("/articles", json=[{"id": "1", "title": "Rain", "published": "2026-03-02T10:00:00Z"}])
    paths = [f"/users/ann/recommendations?at=2026-03-02T12:00:00+0{hours}:00" for hours in (0, 3)]
    assert [len(api.get(path).json()["items"]) for path in paths] == [1, 0]
