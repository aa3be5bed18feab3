"""Every route, as a second reader and as nobody. Routes come from the app, so none is missed."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from mynews.domain.times import iso, now
from mynews.service.intake import subscribe
from mynews.service.people import logins
from mynews.service.reading import editions
from mynews.store.tokens import TokenKind
from tests.support.feeds import item, rss
from tests.support.news import export_of
from tests.support.pages import PASSWORD, Visitor, parsed, text

SECRET = "zanzibar"
"""It is in everything of Ann's, and in nothing that the others send."""
PUBLIC = {"/login", "/setup", "/worker.js", "/static/{version}/{name}"}


@pytest.fixture
def hers(install, ann, publisher):
    """Give Ann one of everything, and return a value for every field that any route takes."""
    private = item(f"{SECRET} merger", link=publisher.url(f"/{SECRET}"), summary=SECRET)
    address = publisher.serve(f"/paid?token={SECRET}", rss(private, title=f"{SECRET} weekly"))
    ann.submit("/feeds", address=address, folder=f"{SECRET} folder")
    ann.submit("/interests/describe", sentence=f"Holidays in {SECRET}")
    ann.submit("/interests/rules", kind="word-rule", text=SECRET, effect="always")
    install.analysis.analyse_pending()
    edition = editions.make(install, "ann", now())
    [id] = [item.article.id for item in edition.items if SECRET in item.article.title]
    for verb in ("open", "star"):
        ann.submit("/feedback", id=id, verb=verb)
    logins.start(install, "ann", TokenKind.CLIENT, f"{SECRET} phone")
    logins.new_feed_token(install, "ann")
    return {
        "id": id,
        "feed": subscribe.subscription_at(install, "ann", address).number,
        "number": edition.number,
        "edition": edition.number,
        "digest": logins.clients(install, "ann")[0].digest,
        "address": publisher.url("/missing"),
        "before": iso(now()),
        "q": "merger",
        "name": "ann",
        "password": "not her password",
        "new_password": "a new password",
        "token": "not the token",
        "sentence": "Gardening",
        "kind": "word-rule",
        "text": "merger",
        "ranker": "newest",
        "time_zone": "Europe/Paris",
        "size": 5,
        "full": 1,
        "stance": "follow",
        "account": parsed(ann.get("/settings")).get("data-account"),
        "at": now().timestamp(),
    }


def requests(visitor):
    for route in iter_route_contexts(visitor.app.routes):
        for method in sorted(route.methods - {"HEAD"}):
            yield method, route.path


def attempt(visitor, method, path, values):
    address = path.format_map(values | {"name": "mynews.css", "version": "0"})
    if method == "GET":
        return visitor.get(address, params=values, headers={"Sec-Fetch-Site": "same-origin"})
    verb = "unstar" if path in ("/feedback", "/offline/marks") else "forget"
    if path == "/folders":
        values = values | {"folder": "Local"}
    files = dict.fromkeys(("file", "documents"), ("notes.txt", b"Roses need pruning"))
    return visitor.submit(address, files, verb=verb, **values)


def everything_of(install, user):
    export = export_of(install, user)
    del export["profile"]  # its energies fade by the second
    tokens = logins.clients(install, user), logins.feed_token(install, user)
    subscriptions = [(s.title, s.folders, s.never_miss) for s in subscribe.listing(install, user)]
    return export, tokens, subscriptions, editions.past(install, user)


def test_her_own_walk_finds_her_things(ann, hers):
    """Without this, the tests below could pass by requesting addresses that do not exist."""
    answers = {path: attempt(ann, "GET", path, hers) for m, path in requests(ann) if m == "GET"}
    assert {answer.status_code for answer in answers.values()} == {200}
    assert sum(SECRET in answer.text for answer in answers.values()) >= 12


def test_nobody_gets_past_the_login(install, ann, hers):
    before, nobody = everything_of(install, "ann"), Visitor(install)
    nobody.get("/login")
    for method, path in requests(nobody):
        answer = attempt(nobody, method, path, hers)
        assert SECRET not in answer.text.lower(), path
        assert path in PUBLIC or answer.url.path == "/login", path
    assert everything_of(install, "ann") == before


def test_a_second_reader_reaches_nothing_of_hers(install, ann, hers, publisher):
    before, bob = everything_of(install, "ann"), Visitor(install).signed_up("bob")
    bob.submit("/feeds", address=publisher.url("/harbour"))
    # Once with her numbers, and once without, so that pages that refuse those are also drawn.
    for values in (hers, hers | {"feed": 0, "edition": 0}):
        for method, path in requests(bob):
            answer = attempt(bob.logged_in("bob"), method, path, values)
            assert SECRET not in answer.text.lower(), path
            assert "Field required" not in answer.text, f"give {path} its fields in `hers`"
            assert answer.status_code < 500, path
    assert everything_of(install, "ann") == before
    assert ann.get("/").url.path == "/"


def test_her_things_look_to_him_like_missing_ones(install, ann, hers):
    bob = Visitor(install).signed_up("bob")
    missing = hers | {"id": "none", "feed": 999, "number": 999, "edition": 999, "digest": "0"}
    refused = set()
    for method, path in requests(bob):
        answers = [attempt(bob.logged_in("bob"), method, path, v) for v in (hers, missing)]
        if 404 in (answer.status_code for answer in answers):
            refused.add(path)
            assert len({(a.status_code, text(parsed(a))) for a in answers}) == 1, path
    numbered = {path for _, path in requests(bob) if re.search(r"{(feed|number)}", path)}
    assert refused >= numbered | {"/article", "/story", "/why", "/feedback", "/latest"}
    assert refused >= {"/thread", "/following"}


def test_no_form_is_taken_without_its_token(ann, hers):
    for method, path in requests(ann):
        if method != "GET":
            answer = ann.request(method, path.format_map(hers), data={"password": PASSWORD})
            assert answer.status_code == 403, path
