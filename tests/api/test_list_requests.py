"""What every list takes: parameters, `ranker`, conditions and cursors."""

from dataclasses import replace
from uuid import UUID

import pytest

from mynews.service.records import article_record, event_record
from tests.support import ferry
from tests.support.lists import AT, CATALOGUE, LISTS, PAGED, ask, ids, shown
from tests.support.news import reads


def with_extra(article, number):
    extra = {"paywall": number % 2 == 0, "tier": number % 3, "tags": ["all", f"t{number % 4}"]}
    return replace(article, extra=extra if number % 7 else None)


ARTICLES = [with_extra(a, n) for n, a in enumerate(CATALOGUE)]
EXTRA = {article.id: article.extra or {} for article in ARTICLES}


@pytest.fixture
def api(api):
    api.post("/articles", json=list(map(article_record, ARTICLES))).raise_for_status()
    api.post("/events", json=[event_record(e) for e in reads("ann", "chess", 5)]).raise_for_status()
    return api


def refusal(response, status=422):
    assert response.status_code == status
    assert response.headers["content-type"] == "application/problem+json"
    return response.json()["detail"]


def test_an_unknown_parameter_or_field_is_refused_by_name(api):
    for name in LISTS:
        assert "'offset' is not a" in refusal(ask(api, name, offset=20))
    assert "did you mean 'category'" in refusal(ask(api, "trending", categories="sport"))
    assert "'n'" in refusal(api.post("/recommendations?n=3", json={"reads": []}))
    assert "only once" in refusal(api.get("/trending?n=3&n=4"))


def test_a_bad_query_parameter_is_refused_by_name(api):
    assert refusal(api.get("/users/ann/recommendations?n=0")).startswith("query.n: ")
    assert refusal(api.get("/trending?source=a&source=")).startswith("query.source.1: ")
    assert refusal(api.get(f"/trending?ranker={'a' * 2000}"), 413).startswith("query.ranker: ")


def test_no_route_ignores_an_unknown_query_parameter(api, address):
    paths = api.get(f"{address}/openapi.json").json()["paths"]
    routes = [(m, p) for p, methods in paths.items() for m in methods if p.startswith("/api/v1")]
    assert len(routes) > 15
    for method, path in routes:
        assert "'surplus'" in refusal(api.request(method, f"{address}{path}?surplus=1")), path


def test_every_list_uses_the_ranker_that_is_asked_for(api):
    for name in LISTS:
        assert "centroid" in refusal(ask(api, name, ranker="best"))
        plain = {} if name == "rank" else {"variety": False}
        items = ask(api, name, ranker="newest", **plain).json()["items"]
        dates = [item["published"] for item in items]
        assert len(dates) >= 20
        assert dates == sorted(dates, reverse=True), name


def test_a_ranker_on_related_is_given_the_article_as_the_one_read(api):
    for subject in ("rugby", "space"):
        found = ids(api.get(f"/articles/{subject}-0/related", params=AT | {"ranker": "centroid"}))
        assert found[0].startswith(subject)
        assert f"{subject}-0" not in found


CONDITIONS = [
    ({"where": ["paywall:true"]}, lambda e: e.get("paywall") is True),
    ({"where_not": ["paywall:true"]}, lambda e: e.get("paywall") is not True),
    ({"where": ["tier:1", "tier:2.0"]}, lambda e: e.get("tier") in (1, 2)),
    ({"where": ["tags:t1", "tier:1"]}, lambda e: "t1" in e.get("tags", ()) and e["tier"] == 1),
    (
        {"where": ["tags:all"], "where_not": ["tier:0", "tags:t2"]},
        lambda e: e and e["tier"] and "t2" not in e["tags"],
    ),
]


def test_conditions_hold_for_items_folded_reports_and_briefs_of_every_list(api):
    for name in LISTS:
        size = {} if name == "rank" else {"n": 100}
        everything = shown(ask(api, name, **size))
        for conditions, holds in CONDITIONS:
            wanted = {id for id in everything if holds(EXTRA[id])}
            assert wanted
            assert shown(ask(api, name, **size, **conditions)) == wanted, (name, conditions)


def test_a_posted_list_takes_conditions_as_an_object_or_in_its_address(api):
    body = {"reads": ["chess-0"]} | AT
    expected = ids(api.post("/recommendations", json=body | {"where": ["paywall:false"]}))
    assert not any(EXTRA[id]["paywall"] for id in expected)
    assert ids(api.post("/recommendations", json=body | {"where": {"paywall": False}})) == expected
    assert ids(api.post("/recommendations?where=paywall:false", json=body)) == expected
    assert "both" in refusal(api.post("/recommendations?where=a:b", json=body | {"where": "c:d"}))


def test_an_unknown_id_fails_where_and_passes_where_not(api):
    given = {"articles": ["missing", "rugby-0", "markets-0"]}
    assert ids(ask(api, "rank", **given, where=["paywall:true"])) == ["markets-0"]
    assert ids(ask(api, "rank", **given, where_not=["paywall:true"])) == ["rugby-0", "missing"]


def test_a_change_of_extra_counts_on_the_next_request(api):
    assert ids(ask(api, "trending", where="tier:9")) == []
    api.post("/articles", json=[{"id": "space-3", "extra": {"tier": 9}}])
    assert ids(ask(api, "trending", where="tier:9")) == ["space-3"]
    api.post("/articles", json=[{"id": "space-3", "extra": ""}])
    assert ids(ask(api, "trending", where="tier:9")) == []


def test_a_bad_condition_or_cursor_is_refused(api):
    for text in ("paywall", ":true", ""):
        assert "KEY:VALUE" in refusal(ask(api, "trending", where=text))
    assert "no value" in refusal(ask(api, "visitor", where={"region": []}))
    assert "100" in refusal(ask(api, "trending", where=[f"a:{n}" for n in range(101)]), 413)
    cursor = ask(api, "trending").json()["next"]
    for bad in (cursor[:-8], "é", "20", "A" * 60_000):
        assert "cursor" in refusal(ask(api, "trending", cursor=bad))


def test_pages_hold_every_story_once_while_the_ranking_changes(api):
    for name in PAGED:
        whole = [item["story"] for item in ask(api, name, n=100).json()["items"]]
        stories, cursor = [], ""
        while cursor is not None:
            page = ask(api, name, n=7, cursor=cursor).json()
            stories += [item["story"] for item in page["items"]]
            cursor = page["next"]
            seen = [{"user": "ann", "article": i["id"], "type": "shown"} for i in page["items"]]
            api.post("/events", json=[event | AT for event in seen]).raise_for_status()
        assert sorted(stories) == sorted(whole), name


def test_excluding_a_report_leaves_out_its_story_unless_nothing_is_folded(api):
    first, *others = (report.id for report in ferry.REPORTS)
    assert not {first, *others} & shown(ask(api, "user", n=100, exclude=first))
    assert set(others) <= shown(ask(api, "user", n=100, exclude=first, variety=False))


def test_thousands_of_long_ids_can_be_excluded_in_a_body(api):
    top = ids(ask(api, "user"))
    exclude = [*top, *(str(UUID(int=number)) for number in range(5_000))]
    found = ids(ask(api, "posted", exclude=exclude))
    assert len(found) == 20
    assert not set(found) & set(top)


def test_one_article_can_be_looked_up(api):
    later = {"id": "later", "title": "Later", "published": "2999-01-01"}
    api.post("/articles", json=[{"id": "a/b", "title": "Slashed", "extra": {"x": 1}}, later])
    found = api.get("/articles/a%2Fb").json()
    assert (found["title"], found["extra"]) == ("Slashed", {"x": 1})
    assert [api.get(f"/articles/{id}").status_code for id in ("later", "missing")] == [404, 404]
