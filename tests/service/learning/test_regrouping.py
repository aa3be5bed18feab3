"""Stories that a later report shows to be one are merged, for every process and every reader."""

from dataclasses import replace

import pytest
from sqlalchemy import update

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.domain.queries import Query
from mynews.service import feedback, recommend
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.store import documents, log, threads
from mynews.store.tables import articles
from tests.support.news import NOON, edition, hours, newsroom
from tests.support.readers import follow, post, sign_up


def report(id, title, hours_ago):
    return replace(post(title, NOON - hours(hours_ago), source=f"The {id}"), id=id)


WALKOUT = report("walkout", "Averly dockers walk out over automated cranes and pay", 40)
QUEUE = report("queue", "Ships queue in the bay as Averly dockers leave cranes idle", 1)
BOTH = report("both", "Ships queue in the bay as Averly dockers walk out over cranes and pay", 0)


def groups(install):
    found = {a.title: (a.story, a.thread) for a in every_article(install)}
    return [found.get(each.title) for each in (WALKOUT, QUEUE, BOTH)]


def slots(install):
    items = recommend.edition(install, "ann", NOON, Query(size=100))
    return [{article.id for article in (item.article, *item.also)} for item in items]


@pytest.fixture
def apart(install):
    ingest_articles(install, [*newsroom(3), WALKOUT, QUEUE], NOON)
    walkout, queue, _ = groups(install)
    assert walkout[0] != queue[0]
    return install


def test_a_report_of_both_makes_two_stories_one_under_the_older_id(apart):
    older = groups(apart)[0]
    assert {"queue"} in slots(apart)
    ingest_articles(apart, [BOTH], NOON)
    assert groups(apart) == [older] * 3
    assert {"walkout", "queue", "both"} in slots(apart)
    with apart.database.read() as db:
        [found] = threads.reports(db, "ann", "thread", [older[1]], NOON.timestamp(), 2).values()
    assert [article.id for article in found] == ["queue", "both"]


def test_one_batch_gives_the_same_ids_as_several(apart, tmp_path):
    ingest_articles(apart, [BOTH], NOON)
    elsewhere = apart.settings.model_copy(update={"home": tmp_path / "other", "database_url": ""})
    with Install(elsewhere) as other:
        ingest_articles(other, [*newsroom(3), WALKOUT, QUEUE, BOTH], NOON)
        assert groups(other) == groups(apart)


def test_another_process_and_a_rebuild_agree(apart):
    feedback.record(apart, [Event("ann", id, NOON) for id in ("walkout", "queue", "chess-0")])
    before = edition(apart, "ann")
    with apart.database.read() as db:
        position, stories = log.head(db), [story for story, _ in groups(apart)[:2]]
    with Install(apart.settings) as other:
        assert edition(other, "ann") == before
        ingest_articles(other, [BOTH], NOON)
        merged = edition(other, "ann")
    assert edition(apart, "ann") == merged
    apart.learner.rebuild()
    assert edition(apart, "ann") == merged
    with apart.database.read() as db:
        replayed = documents.load(db, ["walkout", "queue"], position)
    assert [document.analysis.story for document in replayed] == stories

    ingest_articles(apart, [replace(QUEUE, id="copy", source="Wire")], NOON)
    assert {a.story for a in every_article(apart) if "Averly" in a.title} == {groups(apart)[0][0]}


@pytest.mark.parametrize("known", ["walkout", "queue"])
@pytest.mark.parametrize("type", [EventType.SHOWN, EventType.DISLIKE])
def test_a_story_that_was_shown_or_disliked_does_not_come_back(apart, known, type):
    feedback.record(apart, [Event("ann", known, NOON, type)])
    ingest_articles(apart, [BOTH], NOON)
    assert not {"walkout", "queue", "both"} & set().union(*slots(apart))


def test_a_separated_report_stays_apart(apart):
    feedback.act(apart, [Action("ann", ActionType.SEPARATE, "queue", NOON)])
    ingest_articles(apart, [BOTH], NOON)
    assert {"queue"} in slots(apart)
    assert {"walkout", "both"} in slots(apart)


@pytest.mark.parametrize(("subscriber", "is_merged"), [("ann", True), ("bob", False)])
def test_only_a_report_that_a_reader_can_see_changes_their_stories(install, subscriber, is_merged):
    sign_up(install, "ann", "bob")
    follow(install, "ann", "wire", [WALKOUT, QUEUE])
    before = groups(install)[:2]
    follow(install, subscriber, "insider", [BOTH])
    assert (groups(install)[:2] != before) == is_merged


def test_stories_from_before_threads_keep_their_ids_and_gain_a_thread(apart):
    stories = [story for story, _ in groups(apart)[:2]]
    with apart.database.write() as db:
        db.execute(update(articles).values(thread=articles.c.story, pending=True))
    with Install(apart.settings) as upgraded:
        upgraded.analysis.analyse_pending()
    assert groups(apart)[:2] == [(story, stories[0]) for story in stories]
