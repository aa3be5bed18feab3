"""What holds for any log. The logs are random, and use every kind of entry."""

import pickle
import random
from itertools import product

import pytest

from mynews.domain.events import ActionType, EventType, ThreadStance
from mynews.domain.queries import Query
from tests.support.documents import NOON, TOPICS, document
from tests.support.engines import RANKERS, Install

SEEDS = range(4)
USERS = [f"user {n}" for n in range(7)]
STEP = 3600
STEPS = 350
END = NOON + STEPS * STEP
SMALL = {"fewest_live": 40, "live_window": 50 * STEP, "clicks": 64}


def article(number, **fields):
    own = random.Random(number)
    story = number // 3 if own.random() < 0.5 else -number
    return document(
        str(number),
        random.Random(story).choice(list(TOPICS)),
        story=f"story {story}",
        original=f"wire {story}" if own.random() < 0.2 else None,
        source=f"Outlet {own.randrange(4)}",
        hours_old=-number * 2,
        feeds=frozenset({number % 2}) if own.random() < 0.2 else None,
        **fields,
    )


def play(install, seed, between=lambda at: None):
    chance, removed = random.Random(seed), set()
    for step in range(STEPS):
        at, user, newest = NOON + step * STEP, chance.choice(USERS), step // 2
        # Mostly recent, sometimes long evicted, and sometimes not yet arrived.
        ids = [str(max(newest + 2 - int(chance.expovariate(0.06)), 0)) for _ in range(5)]
        install.add(article(newest) if step % 2 else article(newest, analysis=None))
        match chance.randrange(12):
            case 0:
                install.send(chance.choice(list(EventType)), ids[0], user=user, at=at - 9000)
            case 1:
                act(install, chance, user, ids[0], at)
            case 2 if int(ids[0]) < newest and ids[0] not in removed:
                install.add(article(int(ids[0]), title=f"Edited at step {step}"))
            case 3 if step % 4 == 0 and int(ids[0]) < newest:
                install.remove(ids[0])
                removed.add(ids[0])
            case 4 | 5 | 6:
                install.send(EventType.SHOWN, *ids, user=user, at=at, request_id=str(step))
                install.read(ids[0], user=user, at=at + 5, request_id=str(step))
            case _:
                install.read(ids[0], user=user, at=at, weight=chance.choice([1, 1, 1, 0.3, 0]))
        between(at)
    return install


def act(install, chance, user, id, at):
    kind = chance.choice(list(ActionType))
    if kind in (ActionType.SUBSCRIBE, ActionType.UNSUBSCRIBE):
        install.act(kind, str(chance.randrange(2)), user=user, at=at)
    elif kind in (ActionType.BOOST, ActionType.MUTE, ActionType.RESET, ActionType.FORGET):
        install.act(kind, chance.choice(list(TOPICS.values())), user=user, at=at)
    elif kind == ActionType.THREAD:
        install.act(kind, id, chance.choice(["", *ThreadStance]), user, at)
    else:
        detail = "never" if "rule" in kind else "typed"
        install.act(kind, "opera" if "rule" in kind else id, detail, user, at)


def answers(install):
    engine = install.engine
    return [
        (install.edition(user, END, ranker=ranker), engine.profile(user, END))
        for user in USERS
        for ranker in ("default", "pva", "pbcf", "item-knn", "som")
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_restarts_and_dropped_readers_change_nothing(seed):
    interrupted, chance = Install(most_users=2, **SMALL), random.Random(seed)

    def interrupt(at):
        if chance.random() < 0.1:
            chance.choice([interrupted.restart, interrupted.checkpoint])()

    assert answers(play(interrupted, seed, interrupt)) == answers(play(Install(**SMALL), seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_asking_changes_no_later_answer(seed):
    asked, chance = Install(**SMALL), random.Random(seed)

    def ask(at):
        if chance.random() < 0.2:
            user, ranker = chance.choice(USERS), chance.choice(list(RANKERS))
            asked.edition(user, at - chance.choice([0, 200 * STEP]), ranker=ranker)
            asked.rank(user, ["1", "2", "90"], at)
            asked.engine.recommend_after(["3"], at, Query())

    assert answers(play(asked, seed, ask)) == answers(play(Install(**SMALL), seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_asking_about_archived_articles_writes_nothing_to_the_index(seed):
    install = play(Install(**SMALL), seed)
    articles = install.engine._articles
    old = [d.id for d in install.archive.documents(["1", "2", "3", "4"]) if d.feeds is None]
    assert -1 in articles.index.rows(old)
    install.engine.save()  # which adds up the reads that are waiting to be counted
    articles.index._cache.clear()
    before = pickle.dumps((articles.index, articles.crowd))
    for user in USERS:
        assert len(install.rank(user, old, END)) == len(old)
        assert install.edition(user, NOON + 20 * STEP, repeats=True)
        install.engine.related(old[0], user, END, Query())
        install.engine.read_next(old[0], user, END, Query())
    articles.index._cache.clear()
    assert pickle.dumps((articles.index, articles.crowd)) == before


@pytest.mark.parametrize("seed", SEEDS)
def test_a_list_has_each_story_once_and_nothing_read_or_hidden(seed):
    install = play(Install(**SMALL), seed)
    readers = install.engine.save().readers
    for user in USERS:
        marks, feeds = readers[user]["history"]["marks"], set(readers[user]["feeds"])
        for ranker, repeats in product(RANKERS, (True, False)):
            edition = install.edition(user, END, ranker=ranker, repeats=repeats)
            ids = [id for pick in edition for id in (pick.id, *pick.also)]
            documents = install.archive.documents(ids)
            stories = [
                d.analysis.story
                for d in install.archive.documents([pick.id for pick in edition])
                if d.id not in readers[user]["separated"]
            ]
            assert len(edition) == 20 if repeats else 0 < len(edition) <= 20
            assert len(documents) == len(set(ids))
            assert len(stories) == len(set(stories))
            assert not set(ids) & set(marks)
            assert all(d.feeds is None or d.feeds & feeds for d in documents)
            assert all(pick.reason.endswith(".") for pick in edition)


@pytest.mark.parametrize("ranker", RANKERS)
def test_neither_arrival_nor_input_order_breaks_a_tie(ranker):
    def orders(seed):
        twins = [document(str(n), "chess") for n in range(30)]
        random.Random(seed).shuffle(twins)
        install = Install(twins)
        ranked = install.rank("ann", [twin.id for twin in twins], NOON, ranker)
        return [pick.id for pick in ranked], install.ids(ranker=ranker, variety=False, size=5)

    assert orders(1) == orders(2)
