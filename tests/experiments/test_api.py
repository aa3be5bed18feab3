from collections import Counter

import httpx2
import pytest

from mynews.domain.scopes import Scope
from mynews.service.experiments.assignment import assign
from mynews.service.install import Install
from mynews.service.people import accounts, keys

pytestmark = pytest.mark.usefixtures("stocked")

VARIANTS = [{"ranker": "newest", "share": 3}, {"ranker": "random", "share": 1, "name": "dice"}]
USERS = [f"u{number}" for number in range(40)]


@pytest.fixture
def started(api):
    return api.post("/experiments", json={"name": "front", "variants": VARIANTS}).json()


def listed(api, user, **params):
    return api.get(f"/users/{user}/recommendations", params=params).json()


def ids(ranking):
    return [item["id"] for item in ranking["items"]]


def report(api, user, ranking, clicks=1):
    place = {"user": user, "request_id": ranking["request_id"]}
    shown = [place | {"article": id, "type": "shown", "placement": "home"} for id in ids(ranking)]
    read = [place | {"article": id} for id in ids(ranking)[:clicks]]
    api.post("/events", json=shown + read).raise_for_status()


def totals(api):
    rows = api.get("/experiments/front").json()["overall"]
    return [sum(row[name] for row in rows) for name in ("users", "impressions", "clicks")]


def test_a_list_is_ranked_by_the_variant_that_it_names(api, started):
    rankers = {variant["name"]: variant["ranker"] for variant in started["variants"]}
    at, articles, seen = started["started"], ids(listed(api, "u0")), set()
    for user in (f"u{number}" for number in range(200)):
        ranking = listed(api, user, at=at)
        if ranking["variant"] in seen:
            continue
        seen.add(ranking["variant"])
        ranker = rankers[ranking["variant"]]
        assert ranking["experiment"] == "front"
        assert ids(ranking) == ids(listed(api, user, at=at, ranker=ranker))
        body = {"user": user, "articles": articles, "at": at}
        ranked = api.post("/rank", json=body).json()
        assert ranked["variant"] == ranking["variant"]
        assert ids(ranked) == ids(api.post("/rank", json=body | {"ranker": ranker}).json())
        if len(seen) == 2:
            break
    assert seen == {"newest", "dice"}


def test_another_replica_gives_each_user_the_same_variant(api, started, settings):
    with Install(settings) as replica:
        theirs = [assign(replica, user, None).variant for user in USERS]
    assert [listed(api, user, n=1)["variant"] for user in USERS] == theirs


def test_results_count_what_each_variant_served(api, started):
    served = Counter()
    for user in USERS[:12]:
        report(api, user, ranking := listed(api, user, n=4))
        served[ranking["variant"]] += 1
    results = api.get("/experiments/front").json()
    assert (results["status"], results["winner"]) == ("too-few-users", None)
    assert [part["placement"] for part in results["placements"]] == ["home"]
    for row in results["overall"] + results["placements"][0]["variants"]:
        users = served[row["name"]]
        assert (row["users"], row["impressions"], row["clicks"]) == (users, 4 * users, users)
        assert row["click_through"] == (0.25 if users else None)


def test_named_rankers_accounts_and_lists_without_a_user_stay_out(api, started, install):
    accounts.create(install, "ann", "correct horse")
    outside = [
        ("u1", listed(api, "u1", ranker="default")),
        ("u1", api.post("/rank", json={"user": "u1", "articles": ["a"], "ranker": "tree"}).json()),
        ("u1", api.get("/trending").json()),
        ("u1", api.post("/recommendations", json={"reads": []}).json()),
        ("ann", listed(api, "ann")),
    ]
    for user, ranking in outside:
        assert (ranking["experiment"], ranking["variant"]) == (None, None)
        report(api, user, ranking)
    assert totals(api) == [0, 0, 0]


def test_stopping_ends_the_split_but_late_events_count(api, started):
    ranking = listed(api, "u1", n=3)
    stopped = api.post("/experiments/front/stop").json()
    assert stopped["stopped"] is not None
    assert api.post("/experiments/front/stop").json() == stopped
    assert listed(api, "u1")["variant"] is None
    report(api, "u1", ranking)
    assert totals(api) == [1, 3, 1]


def test_one_runs_at_a_time_and_a_retry_changes_nothing(api, started):
    assert [variant["share"] for variant in started["variants"]] == [0.75, 0.25]
    assert api.post("/experiments", json={"name": "front", "variants": VARIANTS}).json() == started
    second = {"name": "second", "variants": VARIANTS}
    assert "Stop it first" in api.post("/experiments", json=second).json()["detail"]
    assert api.delete("/experiments/front").status_code == 422
    api.post("/experiments/front/stop")
    assert api.post("/experiments", json=second | {"name": "front"}).status_code == 422
    assert api.post("/experiments", json=second).status_code == 200
    assert [each["name"] for each in api.get("/experiments").json()["items"]] == ["second", "front"]


def test_a_deleted_experiment_leaves_nothing_to_the_next_of_its_name(api, started):
    report(api, "u1", listed(api, "u1"))
    late = listed(api, "u2")
    api.post("/experiments/front/stop")
    assert api.delete("/experiments/front").status_code == 204
    assert api.get("/experiments/front").status_code == 404
    api.post("/experiments", json={"name": "front", "variants": VARIANTS})
    report(api, "u2", late)
    assert totals(api) == [0, 0, 0]


def test_a_user_is_exported_with_their_counts_and_erased_from_results(api, started):
    report(api, "u1", ranking := listed(api, "u1", n=3))
    report(api, "u2", listed(api, "u2", n=5), clicks=2)
    counts = {"placement": "home", "impressions": 3, "clicks": 1}
    assert api.get("/users/u1/export").json()["experiments"] == [
        {"experiment": "front", "variant": ranking["variant"], **counts}
    ]
    api.delete("/users/u1")
    assert totals(api) == [1, 5, 2]


def test_bad_definitions_are_refused_with_their_cause(api):
    tree = {"ranker": "tree"}
    for change, status, cause in [
        ({"name": "a/b"}, 422, "letters, digits"),
        ({"name": "a\n"}, 422, "letters, digits"),
        ({"name": "a" * 65}, 422, "1 to 64"),
        ({"variants": [tree]}, 422, "at least 2"),
        ({"variants": [tree] * 11}, 413, "at most 10"),
        ({"variants": [tree, tree]}, 422, "Two variants are named 'tree'"),
        ({"variants": [tree, {"ranker": "tre"}]}, 422, "There is no ranker 'tre'"),
        ({"variants": [tree, {"ranker": "som", "share": 0}]}, 422, "share"),
        ({"variants": [tree | {"share": 1}, {"ranker": "som", "share": "inf"}]}, 422, "share"),
        ({"variants": [tree | {"share": 1}, {"ranker": "som", "share": 1e-9}]}, 422, "under 0.1%"),
        ({"variants": [tree, {"ranker": "som", "share": 0.1}]}, 422, "every variant a share"),
        ({"variants": [tree, {"ranker": "som", "weight": 9}]}, 422, "weight"),
        ({"variants": [tree, {"ranker": "som", "name": "\x1b"}]}, 422, "printable"),
    ]:
        answer = api.post("/experiments", json={"name": "a", "variants": VARIANTS} | change)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    assert api.get("/experiments").json() == {"items": []}


def test_a_key_for_results_cannot_change_an_experiment(address, started, install):
    headers = {"Authorization": f"Bearer {keys.create(install, 'editor', [Scope.RESULTS])}"}
    with httpx2.Client(base_url=f"{address}/api/v1", headers=headers) as editor:
        assert editor.get("/experiments/front").status_code == 200
        assert editor.post("/experiments/front/stop").status_code == 403
        assert editor.post("/experiments", json={}).status_code == 403
        assert editor.delete("/experiments/front").status_code == 403


def test_a_browser_token_takes_part_but_sees_no_results(api, address, started):
    token = api.post("/tokens", json={"user": "u1"}).json()["token"]
    headers = {"Authorization": f"Bearer {token}"}
    with httpx2.Client(base_url=f"{address}/api/v1", headers=headers) as browser:
        report(browser, "u1", listed(browser, "u1", n=3))
        assert browser.get("/experiments/front").status_code == 403
    assert totals(api) == [1, 3, 1]
