import pytest

from mynews.api.schemas import Ranking
from mynews.domain.times import iso
from mynews.service.records import article_record, event_record
from tests.support import ferry
from tests.support.news import NOON, hours, newsroom, reads

AT = {"at": iso(NOON)}


@pytest.fixture
def api(api):
    api.post("/articles", json=[article_record(a) for a in newsroom()]).raise_for_status()
    api.post("/events", json=[event_record(e) for e in reads("ann", "chess", 5)]).raise_for_status()
    return api


def items(response):
    return Ranking.model_validate(response.raise_for_status().json()).items


def ids(response):
    return [item.id for item in items(response)]


def recommended(api, user="ann", **query):
    return api.get(f"/users/{user}/recommendations", params=AT | query)


def test_recommendations_follow_the_reader_and_hold_nothing_read(api):
    ranked = ids(recommended(api))
    assert ranked[0].startswith("chess")
    assert not {f"chess-{number}" for number in range(5)} & set(ranked)


def test_asking_teaches_nothing(api):
    first = items(recommended(api))
    recommended(api, at=iso(NOON + hours(500)))
    assert items(recommended(api)) == first


def test_an_unknown_user_gets_a_full_list(api):
    assert len(ids(recommended(api, "stranger", n=10))) == 10


def test_a_new_article_and_a_new_read_count_on_the_very_next_request(api):
    new = {"id": "new", "title": "Chess grandmaster gambit", "published": iso(NOON)}
    api.post("/articles", json=[new])
    assert "new" in ids(recommended(api, variety=False))
    api.post("/events", json=[{"user": "ann", "article": "new"} | AT])
    assert "new" not in ids(recommended(api, variety=False))


@pytest.mark.parametrize("error", [hours(8), hours(9000), hours(-9000)])
def test_a_read_with_a_wrong_date_leaves_popularity_and_later_reads_count(api, error):
    def read(users, at):
        events = [{"user": f"u{n}", "article": "rugby-0", "at": iso(at)} for n in users]
        api.post("/events", json=events).raise_for_status()

    def popularity(at):
        return items(recommended(api, "stranger", ranker="popular", at=iso(at)))[0].score

    read(range(100), NOON)
    read([100], NOON + error)
    assert popularity(NOON) == pytest.approx(100.5, abs=0.6)
    read(range(200, 220), NOON + hours(1))
    assert popularity(NOON + hours(2)) == pytest.approx(35, abs=0.6)


def test_filters_narrow_the_list(api):
    assert {item.category for item in items(recommended(api, category="science"))} == {
        "science/space"
    }
    assert {item.source for item in items(recommended(api, source="Outlet 1"))} == {"Outlet 1"}
    recent = items(recommended(api, max_age_hours=2))
    assert recent
    assert all(item.published >= NOON - hours(2) for item in recent)
    top = ids(recommended(api))[:2]
    assert not set(top) & set(ids(recommended(api, exclude=top)))


def test_rank_returns_each_id_once_with_unknown_ones_last(api):
    asked = ["missing", "markets-1", "chess-9", "chess-0", "chess-9"]
    ranked = ids(api.post("/rank", json={"user": "ann", "articles": asked} | AT))
    assert sorted(ranked) == sorted(set(asked))
    assert ranked[-2:] == ["markets-1", "missing"]


def test_a_visitor_is_served_from_their_reads_and_leaves_no_trace(api, install):
    position = install.learner.position
    visited = ["space-0", "space-1", "space-2"]
    ranked = ids(api.post("/recommendations", json={"reads": visited} | AT))
    assert ranked[0].startswith("space")
    assert not set(visited) & set(ranked)
    assert install.learner.position == position


def test_related_articles_share_the_subject(api):
    ranked = ids(api.get("/articles/rugby-0/related", params=AT | {"n": 2}))
    assert {id.partition("-")[0] for id in ranked} == {"rugby"}
    assert "rugby-0" not in ranked
    assert api.get("/articles/missing/related").status_code == 404


def test_trending_follows_the_crowd(api):
    api.post("/events", json=[{"user": f"u{n}", "article": "medicine-3"} | AT for n in range(30)])
    assert ids(api.get("/trending", params=AT))[0] == "medicine-3"


def test_an_unknown_ranker_is_told_the_choices(api):
    refusal = recommended(api, ranker="best")
    assert refusal.status_code == 422
    assert "centroid" in refusal.json()["detail"]


def test_a_profile_names_the_interests(api):
    profile = api.get("/users/ann/profile", params=AT).json()
    assert "chess" in profile["children"][0]["name"].lower()
    assert all(id.startswith("chess") for child in profile["children"] for id in child["articles"])


def test_a_recommended_story_has_a_thread_and_a_brief_that_cites_its_reports(api):
    api.post("/articles", json=list(map(article_record, ferry.REPORTS))).raise_for_status()
    (story,) = (item for item in items(recommended(api, n=100)) if "Averly" in item.title)
    assert {story.thread} == {other.thread for other in story.also} != {""}
    assert {(each.article, each.text, each.new) for each in story.brief} == {
        (report.id, report.summary, False) for report in ferry.REPORTS
    }


def test_related_leaves_out_what_a_user_has_read(api):
    first = ids(api.get("/articles/rugby-0/related", params=AT))[0]
    api.post("/events", json=[{"user": "bo", "article": first} | AT])
    for user, is_offered in (("bo", False), ("cy", True)):
        offered = ids(api.get("/articles/rugby-0/related", params=AT | {"user": user}))
        assert (len(offered), first in offered) == (20, is_offered)
