from urllib.parse import quote

import pytest

from mynews import limits
from mynews.service.articles import every_article


def events_of(api, user, limit=1000):
    found, cursor = [], "0"
    while cursor:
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
