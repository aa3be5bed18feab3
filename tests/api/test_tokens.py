"""A browser token reaches one user's own events and lists, and nothing else."""

import json
import re
from datetime import timedelta

import httpx2
import pytest
from sqlalchemy import select

from mynews import limits
from mynews.domain.events import Event
from mynews.domain.scopes import Scope
from mynews.domain.times import now
from mynews.errors import NotFoundError, SetupError
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import browser_tokens, keys, signatures
from mynews.settings import load_settings
from mynews.store.tables import metadata
from tests.support.news import newsroom
from tests.support.readers import follow, ids_by_title, post, sign_up
from tests.support.serving import serving

SECRET = "zanzibar"
"""It is in all that Ann's token must not be told."""
OTHER = f"bob-{SECRET}"
OWN_ROUTES = {
    "GET /api/v1/users/{user}/recommendations",
    "GET /api/v1/users/{user}/events",
    "GET /api/v1/articles/{id}/related",
    "GET /api/v1/trending",
    "POST /api/v1/users/{user}/recommendations",
    "POST /api/v1/rank",
    "POST /api/v1/events",
    "GET /healthz",
}


def token_for(api, user, **options):
    return api.post("/tokens", json={"user": user} | options).raise_for_status().json()["token"]


def bearing(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def ann(api, address, install):
    """Ann's browser, on a site with articles."""
    ingest_articles(install, newsroom(3, now()), now())
    headers = bearing(token_for(api, "ann"))
    with httpx2.Client(base_url=f"{address}/api/v1", headers=headers, timeout=30) as client:
        yield client


@pytest.fixture
def hidden(api, install):
    """The ids of an article in Ann's private feed, and of one under embargo. She has read both."""
    sign_up(install, "ann")
    titles = [f"Zanzibar chess grandmaster gambit {word}" for word in ("opens", "stalls")]
    follow(install, "ann", SECRET, [post(title, now()) for title in titles], at=now())
    body = f"The grandmaster of {SECRET} won the chess final with a rare gambit on Sunday."
    embargoed = {"id": "soon", "title": "Zanzibar chess gambit", "published": "2999-01-01"}
    api.post("/articles", json=[embargoed, {"id": "paid", "title": "Chess final", "body": body}])
    ids = [ids_by_title(install)[titles[0]], "soon"]
    feedback.record(install, [Event("ann", id, now()) for id in ids])
    feedback.record(install, [Event(OTHER, "rugby-0", now(), placement=SECRET)])
    return ids


def walk(browser, address, user, article):
    """Call every route in the OpenAPI document, naming this user wherever one can be named."""
    document = httpx2.get(f"{address}/openapi.json").json()
    values = {"user": user, "visitor": OTHER, "article": article, "id": article}
    values |= {"articles": [article, "paid"], "reads": [article], "title": "Planted"}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            url = re.sub(r"\{(\w+)\}", lambda name: values.get(name[1], "x"), path)
            in_query = (p["name"] for p in operation.get("parameters", []) if p["in"] == "query")
            params, body = {"user": user} if "user" in in_query else {}, None
            if content := operation.get("requestBody", {}).get("content"):
                schema = content["application/json"]["schema"]
                fields = schema.get("items", schema)["properties"].keys() & values.keys()
                body = {name: values[name] for name in fields}
                body = [body] if "items" in schema else body
            names_user = "{user}" in path or params or '"user"' in json.dumps(body)
            answer = browser.request(method, address + url, params=params, json=body)
            yield f"{method.upper()} {path}", bool(names_user), answer


def rows_of(install):
    with install.database.read() as db:
        tables = (table for table in metadata.tables.values() if table.name != "meta")
        return {table.name: db.execute(select(table)).all() for table in tables}


def test_no_route_reads_or_writes_anything_of_another_users(ann, address, install, hidden):
    before = rows_of(install)
    for route, names_user, answer in walk(ann, address, OTHER, "chess-0"):
        assert answer.status_code == (200 if route in OWN_ROUTES and not names_user else 403), route
        assert SECRET not in answer.text.lower(), route
    assert rows_of(install) == before


def test_only_her_lists_and_events_are_open_to_her_and_they_tell_nothing_private(
    ann, address, hidden
):
    answers = {route: answer for route, _, answer in walk(ann, address, "ann", "chess-0")}
    assert {route for route, answer in answers.items() if answer.status_code != 403} == OWN_ROUTES
    assert all(answers[route].status_code == 200 for route in OWN_ROUTES)
    assert "Chess final" in answers["GET /api/v1/users/{user}/recommendations"].text
    assert not [r for r, a in answers.items() if SECRET in a.text.lower() or hidden[0] in a.text]
    for id in hidden:
        assert not [r for r, _, a in walk(ann, address, "ann", id) if SECRET in a.text.lower()]
        assert ann.get(f"/articles/{id}/related").status_code == 404


def test_it_is_no_login_for_pages_apps_or_signed_links(api, address, install, hidden):
    token = token_for(api, "ann")
    assert httpx2.get(f"{address}/feeds", cookies={"mynews": token}).status_code == 303
    login = {"Authorization": f"GoogleLogin auth={token}"}
    assert httpx2.get(f"{address}/reader/api/0/subscription/list", headers=login).status_code == 401
    with pytest.raises(NotFoundError):
        signatures.signer(install, signatures.sign(token, "a link"), "a link")


@pytest.mark.parametrize(
    ("given", "status"), [({"at": "2999-01-02"}, 403), ({"ranker": "pbcf"}, 403), ({"n": 101}, 413)]
)
def test_it_cannot_choose_the_time_the_ranker_or_a_long_list(ann, given, status):
    assert ann.get("/users/ann/recommendations", params=given).status_code == status
    assert ann.post("/rank", json={"user": "ann", "articles": []} | given).status_code == status


def test_its_events_get_the_servers_time_and_count_on_the_next_request(ann):
    click = {"article": "chess-0", "placement": "home", "dwell": 20, "id": "1"}
    for forged in ({"at": "2999-01-01"}, {"type": "shown", "weight": 0}, {"user": "bob"}):
        assert ann.post("/events", json=[click, click | forged]).status_code == 403
    assert ann.post("/events", json=[click | {"pad": "x" * 70_000}]).status_code == 413
    receipt = ann.post("/events", json=[click, click, {"article": "unknown"}]).json()
    assert receipt == {"accepted": 1, "duplicates": 1, "ignored": 1}
    [event] = ann.get("/users/ann/events").json()["items"]
    assert (event["user"], event["placement"], event["dwell"]) == ("ann", "home", 20)
    ids = [
        item["id"] for item in ann.get("/users/ann/recommendations?variety=false").json()["items"]
    ]
    assert ids[0].startswith("chess")
    assert "chess-0" not in ids


def test_a_script_cannot_repeat_or_flood(ann, api, install, monkeypatch):
    types = ["shown", "read", "like", "dislike"]
    flood = [{"article": "chess-0", "type": types[n % 4], "id": n} for n in range(200)]
    assert ann.post("/events", json=flood).json()["accepted"] == 24
    fresh = bearing(token_for(api, "ann"))
    assert ann.post("/events", json=flood, headers=fresh).json()["ignored"] == 200
    monkeypatch.setattr(limits, "TOKEN_EVENTS_AN_HOUR", 24)
    assert ann.post("/events", json=[{"article": "chess-1"}]).status_code == 429
    later = now() + timedelta(minutes=61)
    assert browser_tokens.record(install, "ann", [Event("", "chess-0", later)], later).accepted == 1


def test_it_expires(api, install, key):
    token = token_for(api, "ann", expires_in=60)
    users = [browser_tokens.user_of(install, token, now() + timedelta(0, s)) for s in (30, 61)]
    assert users == ["ann", None]
    old = browser_tokens.issue(install, key, "ann", now() - timedelta(1), timedelta(hours=1))
    assert api.get("/trending", headers=bearing(old)).status_code == 401
    assert api.post("/tokens", json={"user": "ann", "expires_in": 86_401}).status_code == 422


@pytest.mark.parametrize(
    "end",
    [
        lambda api, _: api.delete("/tokens/ann").raise_for_status(),
        lambda api, _: api.delete("/users/ann").raise_for_status(),
        lambda api, _: api.post("/users/bob/merge", json={"visitor": "ann"}).raise_for_status(),
        lambda _, install: keys.revoke(install, "test"),
    ],
    ids=["logout", "erasure", "merge", "key"],
)
def test_it_ends_with_its_user_or_key(ann, api, install, end):
    assert ann.get("/trending").status_code == 200
    end(api, install)
    assert ann.get("/trending").status_code == 401


def test_a_key_cannot_issue_a_token_that_does_more_than_itself(api, install):
    for scope in (Scope.EVENTS, Scope.RECOMMEND):
        narrow = bearing(keys.create(install, scope, [scope]))
        assert api.post("/tokens", json={"user": "ann"}, headers=narrow).status_code == 403


def allowed_origin(address, origin):
    asking = {"Access-Control-Request-Method": "POST", "Origin": origin}
    asking["Access-Control-Request-Headers"] = "authorization,content-type"
    answers = [
        httpx2.options(f"{address}/api/v1/events", headers=asking),
        httpx2.get(f"{address}/api/v1/trending", headers={"Origin": origin}),
    ]
    [allowed] = {answer.headers.get("access-control-allow-origin") for answer in answers}
    return allowed


def test_only_named_origins_may_call_and_none_by_default(address, tmp_path):
    assert allowed_origin(address, "https://news.example") is None
    named = load_settings(home=tmp_path / "named", cors_origins="https://News.example:443/")
    with Install(named) as install, serving(install) as other:
        assert allowed_origin(other, "https://news.example") == "https://news.example"
        for origin in ("http://news.example", "https://news.example.org", "null"):
            assert allowed_origin(other, origin) is None


@pytest.mark.parametrize("origin", ["*", "https://*.example", "news.example", "https://a.b/c"])
def test_an_origin_is_named_in_full(origin):
    with pytest.raises(SetupError, match="cors_origins"):
        load_settings(cors_origins=origin)
