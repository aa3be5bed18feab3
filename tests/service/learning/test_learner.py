"""What is learned depends on the log alone: not on restarts, checkpoints or other processes."""

import pytest
from sqlalchemy import delete, update

from mynews.domain.events import Action, ActionType, Event
from mynews.service import feedback, recommend
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.learning import checkpoints, learner
from mynews.service.upkeep.doctor import examine
from mynews.store import states
from mynews.store.tables import log as log_table
from mynews.store.tables import states as states_table
from tests.support.news import NOON, edition, newsroom, reads


@pytest.fixture
def install(install):
    ingest_articles(install, newsroom(), NOON)
    feedback.record(install, reads("ann", "chess", 5) + reads("bob", "space", 5))
    return install


def after_restart(install, user):
    with Install(install.settings) as restarted:
        return edition(restarted, user)


def test_a_restart_from_the_log_changes_nothing(install):
    assert after_restart(install, "ann") == edition(install, "ann")


def test_a_restart_from_a_checkpoint_and_a_tail_changes_nothing(install):
    install.learner.checkpoint()
    feedback.record(install, reads("ann", "rugby", 3))
    assert after_restart(install, "ann") == edition(install, "ann")
    assert after_restart(install, "bob") == edition(install, "bob")


def test_a_read_in_one_process_counts_in_another_at_once(install):
    first = edition(install, "ann")[0][0]
    with Install(install.settings) as other:
        feedback.react(other, "ann", [first], NOON)
    assert first not in dict(edition(install, "ann"))


def test_a_process_that_lags_behind_a_checkpoint_counts_nothing_twice(install):
    install.learner.catch_up()
    with Install(install.settings) as other:
        feedback.record(other, reads("cy", "rugby", 4))
        other.learner.checkpoint()
        assert edition(install, "cy") == edition(other, "cy")


@pytest.mark.parametrize("user", [states.SHARED, "ann"])
@pytest.mark.parametrize("damage", [{"data": b"\x00junk"}, {"position": 3}])
def test_a_damaged_checkpoint_is_made_again_from_the_log(install, user, damage):
    expected = edition(install, "ann")
    install.learner.checkpoint()
    with install.database.write() as db:
        db.execute(update(states_table).where(states_table.c.user == user).values(damage))
    assert after_restart(install, "ann") == expected


def test_profiles_without_their_shared_state_are_made_again_from_the_log(install):
    expected = edition(install, "ann")
    install.learner.checkpoint()
    with install.database.write() as db:
        db.execute(delete(states_table).where(states_table.c.user == states.SHARED))
    assert after_restart(install, "ann") == expected


def test_a_long_tail_is_checkpointed_as_it_is_replayed(install, monkeypatch):
    expected = edition(install, "ann")
    monkeypatch.setattr(learner, "PAGE", 7)
    monkeypatch.setattr(checkpoints, "LONGEST_TAIL", 20)
    assert after_restart(install, "ann") == expected
    with install.database.read() as db:
        assert install.learner.position - states.earliest_position(db) < 27


def test_an_event_that_comes_twice_counts_once(install):
    before = edition(install, "ann")
    retry = Event("ann", "rugby-9", NOON, id="click-1")
    assert feedback.record(install, reads("ann", "chess", 5)) == 0
    assert edition(install, "ann") == before
    assert feedback.record(install, [retry, retry]) == 1


def test_reads_that_come_before_their_articles_count_once_they_arrive(settings):
    with Install(
        settings.model_copy(update={"home": settings.home / "other", "database_url": ""})
    ) as install:
        feedback.record(install, reads("ann", "chess", 5))
        install.learner.checkpoint()
        ingest_articles(install, newsroom(), NOON)
        ranked = [id for id, _ in edition(install, "ann")]
        assert ranked[0].startswith("chess")
        assert "chess-0" not in ranked
        assert after_restart(install, "ann") == edition(install, "ann")


@pytest.mark.parametrize(
    "damage",
    [{"type": "word-rule", "detail": "sometimes"}, {"type": "wink"}, {"type": "subscribe"}],
    ids=["unknown effect", "unknown type", "no number"],
)
def test_an_entry_that_raises_is_skipped_and_reported(install, damage):
    ingest_articles(install, newsroom(), NOON)
    feedback.act(install, [Action("ann", ActionType.BOOST, t, NOON) for t in ("x", "science")])
    with install.database.write() as db:
        db.execute(update(log_table).where(log_table.c.target == "x").values(damage))
    feedback.record(install, reads("ann", "rugby", 3))
    assert edition(install, "ann")
    profile = recommend.profile(install, "ann", NOON)
    assert [child.id for child in profile.children if child.stance == "boosted"] == ["science"]
    held = {id for node in profile.walk() for id in node.articles}
    assert held >= {"chess-0", "rugby-0", "rugby-2"}
    assert [f.part for f in examine(install.settings) if not f.ok] == ["learning"]
