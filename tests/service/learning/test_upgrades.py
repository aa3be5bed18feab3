"""After a change of model, a server answers while it relearns, beside replicas of the old one."""

from contextlib import contextmanager

import pytest
from sqlalchemy import select

from mynews.domain.events import Action, ActionType, RuleEffect
from mynews.engine.engine import STATE_VERSION
from mynews.service import feedback
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.intake.workers import BackgroundWorkers
from mynews.service.learning import archive, checkpoints, follower, learner
from mynews.service.people import accounts, erasing, visitors
from mynews.store import log, states, tables
from tests.support.news import NOON, edition, newsroom, reads

NEXT = STATE_VERSION + 1


@pytest.fixture
def install(install):
    ingest_articles(install, newsroom(), NOON)
    accounts.create(install, "ann", "correct horse")
    feedback.act(install, [Action("ann", ActionType.WORD_RULE, "rugby", NOON, RuleEffect.NEVER)])
    for user, subject in [("ann", "chess"), ("bob", "space"), ("cy", "markets")]:
        feedback.record(install, reads(user, subject, 5))
    return install


@pytest.fixture
def next_version(monkeypatch):
    @contextmanager
    def running():
        with monkeypatch.context() as patch:
            for module in (archive, checkpoints, follower, learner):
                patch.setattr(module, "STATE_VERSION", NEXT)
            yield

    return running


@pytest.fixture
def server(install, monkeypatch):
    """It finds a log that is too long to wait for, and no checkpoint."""
    monkeypatch.setattr(follower, "LONGEST_WAIT", 20)
    monkeypatch.setattr(follower, "PROVISIONAL_TAIL", 7)
    with Install(install.settings) as server:
        server.learner.is_served = True
        yield server


def positions(install):
    with install.database.read() as db:
        return {version: states.position(db, version) for version in states.versions(db)}


def stored_bytes(install):
    with install.database.read() as db:
        targets = db.scalars(select(tables.log.c.target).where(tables.log.c.kind == "merge"))
        return b" ".join([*db.scalars(select(tables.states.c.data)), *map(str.encode, targets)])


def test_provisional_lists_keep_to_each_users_whole_history(server):
    assert server.learner.is_provisional
    for user, subject in [("ann", "chess"), ("bob", "space"), ("cy", "markets")]:
        ids = [id for id, _ in edition(server, user, size=60, variety=False)]
        assert ids[0].startswith(subject)
        assert not {f"{subject}-{number}" for number in range(5)} & set(ids)
        assert any(id.startswith("rugby") for id in ids) == (user != "ann")
        feedback.react(server, user, ids[:1], NOON)
        assert ids[0] not in dict(edition(server, user))


def test_nothing_provisional_is_saved(server):
    edition(server, "ann")
    server.learner.checkpoint()
    server.learner.adopt_checkpoint()
    assert (positions(server), server.learner.is_provisional) == ({}, True)


def test_a_child_process_relearns_and_the_server_then_answers_exactly(install, server):
    with BackgroundWorkers(server) as workers:
        workers.relearn()
    feedback.record(server, reads("bob", "medicine", 2))
    server.learner.adopt_checkpoint()
    assert not server.learner.is_provisional
    for user in ("ann", "bob"):
        assert edition(server, user) == edition(install, user)


def test_two_versions_keep_their_own_checkpoints(install, next_version):
    install.learner.checkpoint()
    head = install.learner.position
    with checkpoints.held(install.leases):
        with next_version(), Install(install.settings) as upgraded:
            assert edition(upgraded, "ann")
            upgraded.learner.checkpoint()
            upgraded.tidy()
        assert positions(install) == {STATE_VERSION: head, NEXT: head}
    with install.database.read() as db:
        assert log.head(db) == head
    with next_version(), Install(install.settings) as upgraded:
        assert positions(upgraded) == {NEXT: head}


def test_erasing_reaches_every_versions_checkpoint(install, next_version):
    feedback.record(install, reads("annabelle", "space", 3))
    install.learner.checkpoint()
    with checkpoints.held(install.leases), next_version(), Install(install.settings) as upgraded:
        erasing.erase(upgraded, "annabelle")
    assert b"annabelle" not in stored_bytes(install)
    assert edition(install, "annabelle") == edition(install, "stranger")


def test_a_visitors_id_goes_when_every_version_has_learned_the_merge(install, next_version):
    feedback.record(install, reads("visitor-1", "rugby", 3))
    install.learner.checkpoint()
    with checkpoints.held(install.leases), next_version(), Install(install.settings) as upgraded:
        visitors.merge(upgraded, "visitor-1", "bob")
        upgraded.learner.checkpoint()
        expected = edition(upgraded, "bob")
    assert edition(install, "bob") == expected
    install.learner.checkpoint()
    assert b"visitor-1" not in stored_bytes(install)
