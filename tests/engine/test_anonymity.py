"""What fewer than five have read changes nothing for another account."""

import random

import numpy as np
import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.queries import Query
from mynews.domain.times import HOUR
from tests.support.documents import NOON, TOPICS, document, newsstand
from tests.support.engines import RANKERS, Install

STEPS = 160
SMALL = {"fewest_live": 30, "live_window": 40 * HOUR}


def article(number):
    own = random.Random(number)
    story = number // 3
    return document(
        str(number),
        random.Random(story).choice(list(TOPICS)),
        story=f"story {story}",
        source=f"Outlet {own.randrange(4)}",
        hours_old=-number,
        dated=own.random() < 0.7,
    )


def world(seed, *, lone):
    """Yields after each hour. Everyone reads every fourth article; the rest have one reader."""
    common, secret = random.Random(seed), random.Random(-seed - 1)
    install = Install(**(SMALL if seed % 2 else {}))
    accounts = ["ann", *(f"account {n}" for n in range(common.randint(1, 9)))]
    install.archive.accounts = set(accounts)
    everyone = accounts + [f"visitor {n}" for n in range(common.choice([0, 3, 12]))]
    for step in range(STEPS):
        at = NOON + step * HOUR
        install.add(article(step))
        for user in common.sample(everyone, min(len(everyone), 4)):
            number = max(step - int(common.expovariate(0.2)), 0) // 4 * 4
            if common.random() < 0.4:
                shown = map(str, range(max(number - 5, 0), number + 1))
                install.send(EventType.SHOWN, *shown, user=user, at=at + 1, request_id=str(step))
            install.read(str(number), user=user, at=at + 5, request_id=str(step))
        number = secret.randrange(step + 1)
        if lone and number % 4:
            # A newcomer may be the one who would make up a quorum.
            user = random.Random(number).choice([*everyone[1:], f"newcomer {number}"])
            when = at + secret.choice([0, 0, 9, -3 * HOUR, -30 * HOUR, 8 * HOUR, 9000 * HOUR])
            install.send(EventType.SHOWN, str(step), str(number), user=user, at=when)
            install.send(secret.choice(list(EventType)), str(number), user=user, at=when)
            if secret.random() < 0.2:
                install.act(ActionType.UNREAD, str(number), user=user, at=when)
        if step % 40 == 39:
            yield install, at + 60, step
            install.restart()


def told(install, now, step):
    """The words and the scores of all that Ann can ask for."""
    engine, picks, whys = install.engine, [], []
    for ranker in RANKERS:
        for variety in (True, False):
            query = Query(size=2 + 6 * variety, ranker=ranker, variety=variety, k_anonymous=True)
            edition, left_out = engine.edition("ann", now, query)
            picks += edition
            whys.append(left_out)
        picks += engine.recommend("ann", now, Query(8, ranker, repeats=True, k_anonymous=True))
    picks += engine.related(str(step), "ann", now, Query(k_anonymous=True))
    picks += engine.trending(None, now, Query(size=2, k_anonymous=True))
    return [(p.id, p.why, p.also, p.update) for p in picks] + whys, [p.score for p in picks]


@pytest.mark.parametrize("seed", range(6))
def test_one_readers_own_reads_change_no_list_of_another_account(seed):
    for one, other in zip(world(seed, lone=True), world(seed, lone=False), strict=True):
        (words, scores), (same_words, same_scores) = told(*one), told(*other)
        assert words == same_words
        assert scores == pytest.approx(same_scores, abs=1e-4)


@pytest.mark.parametrize("ranker", ["default", "popular", "item-knn", "pbcf", "cbcf", "mbcf"])
def test_others_reads_count_from_the_fifth_and_stop_when_it_is_taken_back(ranker):
    install = Install(newsstand(), learn=False)
    install.read("chess-0")

    def standing():
        picks = install.edition(ranker=ranker, k_anonymous=True, variety=False, size=300)
        return next(pick.score for pick in picks if pick.id == "opera-9")

    for n in range(6):
        install.read("chess-0", user=str(n))
    before = standing()
    for n in range(4):
        install.read("opera-9", user=str(n))
    assert standing() == before
    install.read("opera-9", user="4")
    assert standing() > before
    install.act(ActionType.UNREAD, "opera-9", user="4")
    assert standing() == before


def test_an_account_learns_its_weights_as_a_lone_reader_does():
    def scores(accounts):
        install = Install(newsstand())
        install.archive.accounts = accounts
        for n in range(15):
            install.read(f"opera-{29 - n}", at=NOON + n * HOUR)
        install.restart()
        return [p.score for p in install.edition(at=NOON + 15 * HOUR, k_anonymous=bool(accounts))]

    assert scores({"ann"}) == pytest.approx(scores(set()), abs=1e-4)


def test_imported_stars_change_no_score_of_another_account():
    install = Install(newsstand())
    install.read("chess-0", "opera-0")
    before = install.edition(k_anonymous=True)
    for n in range(30):
        install.add(document(f"import-{n}", "chess", hours_old=900, feeds=frozenset()))
        install.send(EventType.STAR, f"import-{n}", user="bob")
    after = install.edition(k_anonymous=True)
    assert [pick.id for pick in after] == [pick.id for pick in before]
    assert np.allclose([pick.score for pick in after], [pick.score for pick in before])
