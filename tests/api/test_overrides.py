import pytest

from mynews.domain.scopes import Scope
from mynews.domain.times import iso, now
from mynews.service.people import keys
from mynews.service.records import article_record, event_record
from tests.support import ferry
from tests.support.lists import CATALOGUE, LISTS, ask, ids, items, shown
from tests.support.news import NOON, hours, reads

RECORDS = list(map(article_record, CATALOGUE))
SOON, LATER = iso(NOON + hours(1)), iso(NOON + hours(2))


@pytest.fixture
def api(api):
    api.post("/articles", json=RECORDS).raise_for_status()
    api.post("/events", json=[event_record(e) for e in reads("ann", "chess", 5)]).raise_for_status()
    return api


def override(api, action, article, **fields):
    return api.post("/overrides", json=[{"article": article, "action": action, **fields}])


def whole(api, name, **given):
    return ask(api, name, **given, **({} if name == "rank" else {"n": 100}))


def test_a_pin_holds_its_place_in_every_list_until_it_ends(api):
    before = {name: ids(ask(api, name, at=LATER)) for name in LISTS}
    override(api, "pin", "markets-3", position=2, until=SOON).raise_for_status()
    for name in LISTS:
        found = items(ask(api, name))
        assert (found[2].id, found[2].reason) == ("markets-3", "Pinned by the editors."), name
        assert sum("editors" in item.reason for item in found) == 1
        assert ids(ask(api, name, at=LATER)) == before[name]
        assert "editors" not in ask(api, name, promotions=False).text


def test_a_boost_divides_the_place_in_every_list(api):
    for name in LISTS:
        before = ids(ask(api, name))
        override(api, "boost", before[7], factor=4).raise_for_status()
        assert ids(ask(api, name)) == [before[0], before[7], *before[1:7], *before[8:]], name
        api.delete(f"/overrides/boost/{before[7]}").raise_for_status()
        assert ids(ask(api, name)) == before


def test_a_hidden_article_is_nowhere_and_its_headline_is_in_no_reason(api):
    hidden = [f"chess-{number}" for number in range(5)] + ["rugby-1", ferry.REPORTS[0].id]
    titles = [record["title"][:20] for record in RECORDS if record["id"] in hidden[:-1]]
    override(api, "pin", "rugby-1").raise_for_status()
    for id in hidden:
        override(api, "hide", id).raise_for_status()
    for name in LISTS:
        found = whole(api, name)
        assert not shown(found) & set(hidden), name
        assert not any(title in found.text for title in titles), name
    assert api.get("/articles/rugby-1").status_code == 404
    assert api.get("/articles/rugby-1/related").status_code == 404
    api.delete("/overrides/hide/rugby-1").raise_for_status()
    assert ids(ask(api, "user"))[0] == "rugby-1"


def test_a_hide_ends(api):
    override(api, "hide", "rugby-1", until=iso(now() + hours(1)))
    assert api.get("/articles/rugby-1").status_code == 404
    override(api, "hide", "rugby-1", until=SOON)
    assert api.get("/articles/rugby-1").status_code == 200
    assert "rugby-1" not in shown(whole(api, "user"))
    assert "rugby-1" in shown(whole(api, "user", at=LATER))


def test_an_expired_article_leaves_lists_but_can_still_be_opened(api):
    override(api, "expire", "rugby-1", until=SOON).raise_for_status()
    for name in LISTS:
        assert "rugby-1" in shown(whole(api, name))
        assert ("rugby-1" in shown(whole(api, name, at=LATER))) == (name == "rank")
    last = items(ask(api, "rank", at=LATER))[-1]
    assert (last.id, last.reason) == ("rugby-1", "Marked as expired by the editors.")
    assert api.get("/articles/rugby-1").status_code == 200
    assert api.get("/articles/rugby-1/related").status_code == 200
    override(api, "expire", "rugby-1").raise_for_status()
    assert "rugby-1" not in shown(whole(api, "user"))


def test_a_catalogue_sync_undoes_no_override_and_no_takedown(api):
    for action, id in [("pin", "space-1"), ("hide", "space-2"), ("expire", "space-3")]:
        override(api, action, id).raise_for_status()
    api.delete("/articles/space-4").raise_for_status()
    edited = [record | {"title": f"{record['title']} again"} for record in RECORDS]
    receipt = api.post("/articles", json=[*edited, {"id": "space-4", "source": "Wire"}]).json()
    assert receipt == {"added": 0, "updated": len(CATALOGUE) - 1, "skipped": ["space-4"]}
    assert ids(ask(api, "user"))[0] == "space-1"
    assert not {"space-2", "space-3", "space-4"} & shown(whole(api, "user"))

    api.delete("/overrides/remove/space-4").raise_for_status()
    assert api.post("/articles", json=edited).json() == {"added": 1, "updated": 0}
    assert api.delete("/articles/space-2").status_code == 204


def test_overrides_are_listed_latest_first_and_paged(api):
    override(api, "pin", "space-1", until=SOON)
    override(api, "boost", "space-1", factor=3)
    override(api, "hide", "space-2")
    override(api, "boost", "space-1")
    first = api.get("/overrides", params={"limit": 2}).json()
    second = api.get("/overrides", params={"cursor": first["next"]}).json()
    listed = [(o["action"], o["factor"], o["active"]) for o in first["items"] + second["items"]]
    assert listed == [("boost", 2, True), ("hide", None, True), ("pin", None, False)]
    assert second["next"] is None
    assert len(api.get("/overrides?article=space-1").json()["items"]) == 2
    assert len(api.get("/overrides?action=hide").json()["items"]) == 1
    assert api.delete("/overrides/pin/space-2").status_code == 404


def test_a_batch_with_a_bad_override_is_refused_whole(api):
    for fields, status, cause in [
        ({"article": "missing"}, 404, "'missing'"),
        ({"action": "remove"}, 422, "pin, boost, hide, expire"),
        ({"untill": SOON}, 422, "did you mean 'until'"),
        ({"until": "soon"}, 422, "until"),
        ({"until": "0001-01-01T00:00+14:00"}, 422, "until"),
        ({"until": "9999-12-31T23:59:59.999999-12:00"}, 422, "until"),
        ({"factor": 2}, 422, "'factor' is not a field of 'pin'"),
        ({"position": -1}, 422, "position"),
        ({"action": "boost", "factor": 1}, 422, "factor"),
    ]:
        good = {"article": "space-1", "action": "pin"}
        refusal = api.post("/overrides", json=[good, good | fields])
        assert refusal.status_code == status
        assert cause in refusal.json()["detail"]
    assert api.get("/overrides").json()["items"] == []


def test_a_key_for_lists_cannot_override(api, install):
    api.headers["Authorization"] = f"Bearer {keys.create(install, 'lists', [Scope.RECOMMEND])}"
    assert override(api, "pin", "space-1").status_code == 403
    assert api.get("/overrides").status_code == 403
    assert api.delete("/overrides/pin/space-1").status_code == 403


def test_the_last_instant_can_be_an_end_time(api):
    for action in ("hide", "pin"):
        override(api, action, "space-1", until="9999-12-31T23:59:59.999999Z").raise_for_status()
    assert len(api.get("/overrides").raise_for_status().json()["items"]) == 2
    assert "space-1" not in shown(whole(api, "user"))
