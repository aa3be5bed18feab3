"""A profile is learned when it is used, and ends as if it had kept up."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from math import inf

import pytest
from sqlalchemy import select

from mynews.domain.events import Action, ActionType, Event, EventType
from mynews.engine import engine
from mynews.engine.stories.groups import Merge
from mynews.service import feedback, recommend
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.people import erasing, visitors
from mynews.store import regrouping
from mynews.store.tables import states
from tests.support.engines import configured
from tests.support.news import NOON, edition, newsroom, reads

USERS = [f"u{number}" for number in range(7)]
NO_TRAINING = {"head_start": 0, "events_per_example": inf, "idle_per_example": inf}
LATER = NOON + timedelta(hours=2)


@pytest.fixture
def configure(monkeypatch):
    def configure(**settings):
        config = configured(engine.EngineConfig(), **settings)
        monkeypatch.setattr(engine, "EngineConfig", lambda: config)

    return configure


@pytest.fixture
def untrained(configure, install):
    """As busy as to train on no read."""
    configure(**NO_TRAINING)
    ingest_articles(install, newsroom(), NOON)
    return install


def in_memory(install):
    return install.learner.ask(lambda engine: engine.active)


def saved_users(install):
    with install.database.read() as db:
        return set(db.scalars(select(states.c.user))) - {""}


def test_events_count_for_the_crowd_and_load_no_profile(untrained):
    feedback.record(untrained, [Event(user, "space-3", NOON) for user in USERS])
    untrained.learner.checkpoint()
    assert (in_memory(untrained), saved_users(untrained)) == (0, set())
    assert edition(untrained, "stranger", ranker="popular")[0][0] == "space-3"


def test_a_click_counts_on_the_next_request_whether_or_not_the_profile_is_in_memory(untrained):
    feedback.record(untrained, reads("ann", "chess", 5))
    for _ in range(2):
        first = edition(untrained, "ann")[0][0]
        assert first.startswith("chess")
        feedback.react(untrained, "ann", [first], NOON)
        assert first not in dict(edition(untrained, "ann"))


def test_a_profile_is_saved_once_it_has_caught_up_on_much(untrained):
    feedback.record(untrained, reads("ann", "chess", 12) + reads("ann", "rugby", 12))
    feedback.record(untrained, reads("bob", "chess", 3))
    untrained.learner.checkpoint()
    assert edition(untrained, "ann") != edition(untrained, "bob")
    untrained.learner.checkpoint()
    assert saved_users(untrained) == {"ann"}


def test_a_user_whose_profile_was_never_learned_is_erased_from_the_checkpoint(untrained):
    feedback.record(untrained, reads("annabelle", "chess", 5))
    untrained.learner.checkpoint()
    erasing.erase(untrained, "annabelle")
    with untrained.database.read() as db:
        assert not any(b"annabelle" in data for data in db.scalars(select(states.c.data)))
    assert edition(untrained, "annabelle") == edition(untrained, "stranger")


def test_a_read_counts_once_after_the_crowd_has_dropped_the_users_activity(configure, install):
    configure(**NO_TRAINING, most_entries=1, trim_every=1)
    ingest_articles(install, newsroom(), NOON)
    for minutes in range(4):
        at = NOON - timedelta(minutes=minutes)
        feedback.record(install, [Event(user, "space-3", at) for user in USERS])
    clicks = install.learner.ask(lambda engine: engine._articles.crowd.clicks.size - 1)
    assert clicks == len(USERS)


def test_lists_are_made_while_other_threads_learn_and_save(untrained):
    def visit(user):
        for _ in range(25):
            first = edition(untrained, user)[0][0]
            feedback.record(untrained, [Event(user, first, NOON)])
            untrained.learner.checkpoint(least_tail=10)
        return dict(edition(untrained, user, size=100))

    with ThreadPoolExecutor(4) as pool:
        lists = list(pool.map(visit, USERS[:4]))
    assert [len(each) for each in lists] == [len(newsroom()) - 25] * 4


def step(install, rng, number, late):
    user, at = rng.choice(USERS), NOON + timedelta(seconds=20 * number)
    ids, roll = [article.id for article in rng.sample(newsroom(), 4)], rng.random()
    if roll < 0.3:
        fields = {"type": EventType.SHOWN, "request_id": f"r{number}"}
        shown = [Event(user, id, at, position=n, **fields) for n, id in enumerate(ids)]
        feedback.record(install, [*shown, Event(user, ids[1], at, request_id=f"r{number}")])
    elif roll < 0.85:
        type = rng.choice([*[EventType.READ] * 5, EventType.STAR, EventType.DISLIKE])
        dwell = rng.choice([None, None, 2.0, 60.0])
        events = [Event(rng.choice(USERS), id, at, type, dwell=dwell) for id in ids]
        feedback.record(install, events)
    elif roll < 0.9:
        feedback.act(install, [Action(USERS[0], ActionType.UNREAD, id, at) for id in ids])
    elif roll < 0.95:
        visitor = rng.choice(USERS[1:])
        visitors.merge(install, visitor, rng.choice([u for u in USERS if u != visitor]))
    elif late:
        ingest_articles(install, [late.pop()], at)


def join_two_stories(install, rng):
    subject = rng.choice(["chess", "rugby", "space"])
    with install.database.write() as db:
        found = regrouping.assignments(db, [f"{subject}-{number}" for number in range(10)])
        old, new = rng.sample(sorted({each.story for each in found.values()}), 2)
        regrouping.apply(db, [Merge("story", old, new)])


@pytest.mark.parametrize("seed", range(3))
def test_replicas_agree_with_a_full_replay_whichever_of_them_was_asked(configure, settings, seed):
    configure(
        head_start=3, events_per_example=12, most_credit=2, most_users=2, entries_worth_saving=8
    )
    rng, articles = random.Random(seed), newsroom()
    with Install(settings) as one, Install(settings) as two:
        late = articles[-4:]
        ingest_articles(one, articles[:-4], NOON)
        for number in range(70):
            step(rng.choice([one, two]), rng, number, late)
            if number % 8 == 7:
                join_two_stories(one, rng)
            if rng.random() < 0.4:
                edition(rng.choice([one, two]), rng.choice(USERS), LATER)
            if rng.random() < 0.1:
                rng.choice([one, two]).learner.checkpoint()

        def answers(install):
            return [
                (edition(install, u, LATER), recommend.profile(install, u, LATER)) for u in USERS
            ]

        expected = answers(one)
        assert answers(two) == expected
        with Install(settings) as restarted:
            assert answers(restarted) == expected
            restarted.learner.rebuild()
            assert answers(restarted) == expected
