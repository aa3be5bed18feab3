"""A key sees nothing of readers' feeds, imports and typed interests without the scope for it."""

import httpx2
import pytest

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.domain.scopes import Scope
from mynews.domain.times import iso
from mynews.service import feedback
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import keys
from mynews.service.reading import descriptions
from mynews.store import articles, origins
from tests.support.news import NOON, hours, newsroom
from tests.support.readers import follow, ids_by_title, post, sign_up

MARKER = "zanzibar"
AT = {"at": iso(NOON + hours(1))}


@pytest.fixture
def private(install):
    """The ids of Ann's own articles. All that is hers has the marker in it."""
    sign_up(install, "ann")
    ingest_articles(install, newsroom(3), NOON)
    titles = [f"Zanzibar chess grandmaster gambit {word}" for word in ("opens", "stalls", "ends")]
    follow(install, "ann", MARKER, [post(title) for title in titles])
    imported = Article("import", "Zanzibar rugby scrum lineout")
    with install.database.write() as db:
        articles.put(db, [imported], NOON.timestamp(), origins.of_user("ann"), public=False)
    install.analysis.analyse_pending()
    descriptions.describe(install, "ann", "Zanzibar telescope orbit comet", NOON)
    ids = ids_by_title(install)
    feedback.react(install, "ann", [ids[titles[0]], "markets-0"], NOON)
    feedback.record(install, [Event("ann", "import", NOON, EventType.STAR)])
    return [id for title, id in ids.items() if MARKER in title.lower()]


def answers(api, user, ids):
    public = [article.id for article in newsroom(3)]
    return {
        "list": api.get(f"/users/{user}/recommendations", params=AT),
        "rank": api.post("/rank", json={"user": user, "articles": ids + public} | AT),
        "visitor": api.post("/recommendations", json={"reads": ids} | AT),
        "related": api.get(f"/articles/{ids[0]}/related", params=AT),
        "trending": api.get("/trending", params=AT),
        "events": api.get(f"/users/{user}/events"),
        "profile": api.get(f"/users/{user}/profile", params=AT),
        "export": api.get(f"/users/{user}/export"),
    }


def telling(answered):
    return [name for name, answer in answered.items() if MARKER in answer.text.lower()]


def test_a_default_key_is_told_only_the_public_part_of_an_account(api, private):
    answered = answers(api, "ann", private)
    assert telling(answered) == []
    for name in ("list", "events", "profile"):
        assert not any(id in answered[name].text for id in private)
    assert answered["list"].json()["items"][0]["id"].startswith("markets")
    assert [event["article"] for event in answered["events"].json()["items"]] == ["markets-0"]
    interests = answered["profile"].json()["children"]
    assert [(node["articles"], node["children"]) for node in interests] == [(["markets-0"], [])]
    assert answered["export"].status_code == 403


def test_posting_a_mark_gives_a_key_no_sight_of_an_article(api, private):
    api.post("/events", json=[{"user": "spy", "article": id} | AT for id in [*private, "chess-0"]])
    answered = answers(api, "spy", private)
    assert telling(answered) == []
    assert [article["id"] for article in answered["export"].json()["articles"]] == ["chess-0"]


def test_merging_gives_a_key_no_sight_of_an_account(api, private):
    assert api.post("/users/spy/merge", json={"visitor": "ann"}).status_code == 422
    api.post("/events", json=[{"user": "spy", "article": id} | AT for id in private])
    assert api.post("/users/ann/merge", json={"visitor": "spy"}).json() == {"events": len(private)}
    for user in ("ann", "spy"):
        answered = answers(api, user, private)
        assert telling(answered) == []
        assert not any(id in answered["events"].text for id in private)


def test_a_key_that_names_the_private_scope_sees_what_the_reader_does(address, install, private):
    key = keys.create(install, "mine", [Scope.RECOMMEND, Scope.USERS, Scope.PRIVATE])
    headers = {"Authorization": f"Bearer {key}"}
    with httpx2.Client(base_url=f"{address}/api/v1", headers=headers) as api:
        assert telling(answers(api, "ann", private)) == ["list", "rank", "profile", "export"]


def test_an_embargoed_article_is_named_by_no_route(api):
    secret = {"id": "s", "title": "Zanzibar chess grandmaster gambit", "published": "2999-01-01"}
    api.post("/articles", json=[secret, {"id": "c", "title": "Chess grandmaster gambit"}])
    api.post("/events", json=[{"user": "u", "article": "s"}])
    answered = answers(api, "u", ["s"])
    assert all(answer.is_success for answer in answered.values())
    assert telling(answered) == []
