from dataclasses import replace

import pytest

from mynews.domain.articles import Article
from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.queries import Query
from mynews.errors import NotFoundError
from mynews.service import feedback, recommend
from mynews.service.intake import subscribe
from mynews.service.intake.ingest import ingest_articles
from mynews.service.reading import descriptions, editions
from mynews.store import articles, origins
from tests.support.news import NOON, hours, newsroom, reads
from tests.support.readers import follow, post, sign_up

TITLE = "Chess grandmaster gambit"


def lists(install, user):
    ids = [article.id for article in newsroom()]
    return [
        *(recommend.edition(install, user, NOON, Query(ranker=r)) for r in ("default", "popular")),
        recommend.rank(install, user, ids, NOON),
        recommend.related(install, "rugby-0", user, NOON, Query()),
        recommend.explained_edition(install, user, NOON, Query()),
    ]


def test_a_lone_read_counts_for_a_publishers_user_but_for_no_account(install):
    sign_up(install, "ann", "bob")
    ingest_articles(install, newsroom(), NOON)
    for user in ("ann", "bob", "u1", "u2", "u3", "u4"):
        feedback.record(install, reads(user, "chess", 3, NOON - hours(0.05)))
    ann, visitor = lists(install, "ann"), lists(install, "u1")
    trending = recommend.trending(install, None, NOON, Query())
    feedback.record(install, [Event("bob", "rugby-7", NOON)])
    assert lists(install, "ann") == ann
    assert recommend.trending(install, None, NOON, Query()) == trending
    assert lists(install, "u1")[1][0].article.id == "rugby-7" != visitor[1][0].article.id


def imported_star(install):
    with install.database.write() as db:
        articles.put(
            db, [Article("old", TITLE)], NOON.timestamp(), origins.of_user("ann"), public=False
        )
    feedback.record(install, [Event("ann", "old", NOON, EventType.STAR)])
    return "old"


def analysed_import(install):
    install.analysis.analyse([id := imported_star(install)])
    return id


def dropped_feed(install):
    feed = follow(install, "ann", "club", [post(TITLE)])
    with install.database.read() as db:
        [id] = (article.id for article in articles.every(db) if article.title == TITLE)
    feedback.react(install, "ann", [id], NOON, EventType.STAR)
    subscribe.unsubscribe(install, "ann", feed, NOON)
    return id


def typed_interest(install):
    descriptions.describe(install, "ann", TITLE, NOON)
    return articles.description_id("ann", TITLE, TITLE)


@pytest.mark.parametrize("own", [imported_star, analysed_import, dropped_feed, typed_interest])
def test_any_article_that_a_reader_may_see_has_related_ones_and_a_why_not(install, own):
    sign_up(install, "ann", "bob")
    ingest_articles(install, [replace(a, title=TITLE + a.title[:9]) for a in newsroom(1)], NOON)
    id = own(install)
    assert recommend.related(install, id, "ann", NOON, Query())
    feedback.act(install, [Action("ann", ActionType.UNSTAR, id, NOON)])
    for user in ("ann", "bob"):
        assert editions.make(install, user, NOON).items
    assert "not among the recent articles of your feeds" in editions.why_not(
        install, "ann", id, NOON
    )
    with pytest.raises(NotFoundError):
        recommend.related(install, id, "bob", NOON, Query())
    with pytest.raises(NotFoundError):
        editions.why_not(install, "bob", id, NOON)
