"""A visitor's history becomes their account's."""

import random
from dataclasses import replace

import pytest

from mynews.domain.events import Event, EventType
from mynews.domain.selections import Selection
from mynews.errors import InputError, NotFoundError
from mynews.service import feedback, recommend
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import erasing, visitors
from mynews.service.reading import browse
from mynews.service.upkeep import backups
from mynews.store import copy, marks
from tests.support.commands import run_json
from tests.support.news import NOON, edition, export_of, hours, newsroom, reads
from tests.support.readers import follow, ids_by_title, post, sign_up
from tests.support.traces import MARKER, traces

VISITOR = f"visitor-{MARKER}"


@pytest.fixture(autouse=True)
def _articles(install):
    ingest_articles(install, newsroom(6), NOON)


def history(install, user):
    return [(event["type"], event["article"]) for event in export_of(install, user)["events"]]


def interests(install, user):
    def flat(node):
        return [(node.id, round(node.energy, 4)), *(n for c in node.children for n in flat(c))]

    return flat(recommend.profile(install, user, NOON))


def crowd_reads(install):
    def total(engine):
        clicks = engine.save().shared["articles"]["crowd"]["clicks"]
        return int((clicks["rows"] >= 0).sum()), len(clicks["latest"])

    return install.learner.ask(total)


def test_the_user_gets_the_profile_that_reading_it_all_would_have_given(install):
    theirs, own = reads(VISITOR, "chess", 4, NOON - hours(3)), reads("ann", "rugby", 2)
    feedback.record(install, theirs + own + [replace(e, user="twin") for e in own + theirs])
    assert visitors.merge(install, VISITOR, "ann") == 4
    assert interests(install, "ann") == interests(install, "twin")
    assert history(install, "ann") == [("read", event.article) for event in theirs + own]
    assert not {event.article for event in theirs} & dict(edition(install, "ann")).keys()
    assert edition(install, VISITOR) == edition(install, "nobody")
    assert history(install, VISITOR) == []


def test_an_article_that_both_read_counts_once_in_the_crowd(install):
    feedback.record(install, reads(VISITOR, "chess", 3) + reads("ann", "chess", 2))
    assert crowd_reads(install) == (5, 2)
    visitors.merge(install, VISITOR, "ann")
    assert crowd_reads(install) == (3, 1)


def test_a_repeat_moves_only_what_came_since_and_a_retried_event_still_counts_once(install):
    click = Event(VISITOR, "chess-0", NOON, id="1")
    feedback.record(install, [click, Event("ann", "rugby-0", NOON, id="1"), replace(click, id="2")])
    assert [visitors.merge(install, VISITOR, "ann") for _ in range(2)] == [2, 0]
    assert feedback.record(install, [replace(click, user="ann", id="2")]) == 0
    feedback.record(install, reads(VISITOR, "space", 1))
    assert visitors.merge(install, VISITOR, "ann") == 1
    assert len(history(install, "ann")) == 4


def test_a_read_that_came_before_its_article_teaches_the_user(install):
    feedback.record(install, [Event(VISITOR, "chess-11", NOON)])
    visitors.merge(install, VISITOR, "ann")
    ingest_articles(install, newsroom(12), NOON)
    assert len(interests(install, "ann")) > len(interests(install, VISITOR))
    assert crowd_reads(install) == (1, 1)


@pytest.mark.parametrize("seed", range(3))
def test_every_process_and_a_rebuild_agree_whenever_checkpoints_fall(install, settings, seed):
    rng, names, ids = random.Random(seed), list("abcdef"), [a.id for a in newsroom(3)]

    def seen_by(process):
        return [(edition(process, name), interests(process, name)) for name in names]

    with Install(settings) as replica:
        for step in range(60):
            at, user = NOON - hours(1 - step / 60), rng.choice(names)
            listed = rng.sample(ids, 3)
            events = [Event(user, id, at, EventType.SHOWN, str(step)) for id in listed]
            kind = rng.choice([*[EventType.READ] * 4, EventType.LIKE, EventType.DISLIKE])
            dwell = rng.choice([None, 1, 60])
            feedback.record(install, [*events, Event(user, listed[0], at, kind, dwell=dwell)])
            if step % 6 == 5:
                visitors.merge(install, *rng.sample(names, 2))
            if rng.random() < 0.2:
                rng.choice([install, replica]).learner.checkpoint()
            if rng.random() < 0.1:
                replica.learner.catch_up()
        live = seen_by(install)
        assert seen_by(replica) == live
    for _ in range(2):  # the first rebuild meets visitors' ids, and the second random ones
        install.learner.rebuild()
        assert seen_by(install) == live
    assert not install.learner.skipped
    for name in names:
        with install.database.read() as db:
            stored = dict(marks.of(db, name, ids))
        learned = install.learner.ask(lambda engine, name=name: engine._readers.get(name))
        assert stored == learned.history.marks


def test_the_next_checkpoint_leaves_nothing_of_the_visitors_id(install, settings, tmp_path):
    feedback.record(install, [*reads(VISITOR, "chess", 3), Event(VISITOR, "to-come", NOON)])
    install.learner.checkpoint()
    backups.backup(install, tmp_path / "backup.db")
    backups.restore(install, tmp_path / "backup.db")
    with Install(settings) as replica:
        assert traces(install)
        visitors.merge(install, VISITOR, "ann")
        replica.learner.catch_up()
        with pytest.raises(NotFoundError):
            erasing.erase(install, VISITOR)
        install.learner.checkpoint(least_tail=1_000)
    install.tidy()
    assert traces(install) == []


def test_the_command_leaves_nothing_when_it_ends(install, settings):
    feedback.record(install, reads(VISITOR, "chess", 3))
    install.learner.checkpoint()
    assert run_json(settings, "users", "merge", VISITOR, "--into", "ann") == {"events": 3}
    assert traces(install) == []
    assert "chess-0" not in dict(edition(install, "ann"))


def test_erasing_the_user_erases_what_was_merged_even_from_a_backup_under_way(
    install, tmp_path, monkeypatch
):
    feedback.record(install, reads(VISITOR, "chess", 3) + reads(MARKER, "rugby", 1))
    install.learner.checkpoint()

    def copy_then_merge_and_erase(*connections, replace_all=copy.replace_all):
        replace_all(*connections)
        visitors.merge(install, VISITOR, MARKER)
        erasing.erase(install, MARKER)

    monkeypatch.setattr(erasing, "SCRUB_SECONDS", 0)
    monkeypatch.setattr(copy, "replace_all", copy_then_merge_and_erase)
    backups.backup(install, tmp_path / "backup.db")
    assert traces(install, tmp_path) == []
    assert crowd_reads(install) == (0, 0)


def test_an_account_takes_a_visitor_but_is_never_merged_away(install):
    sign_up(install, "ann")
    follow(install, "ann", "harbour", [post("Ferry crews walk out"), post("Otters are back")])
    ferry = ids_by_title(install)["Ferry crews walk out"]

    def unread():
        return {a.id for a in browse.page(install, "ann", Selection(unread=True), size=99).articles}

    assert {ferry, "chess-0"} <= unread()
    feedback.record(install, [Event(VISITOR, ferry, NOON), Event(VISITOR, "chess-0", NOON)])
    visitors.merge(install, VISITOR, "ann")
    assert not {ferry, "chess-0"} & unread()
    for visitor, user in (("ann", "spy"), ("bob", "bob")):
        with pytest.raises(InputError):
            visitors.merge(install, visitor, user)
    for user in (VISITOR, "spy"):
        assert edition(install, user) == edition(install, "nobody")
