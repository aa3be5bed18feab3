"""Wrong dates, ahead and back, by hours and by years. Each log is compared with a sound twin."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.queries import Query
from mynews.domain.times import DAY, HOUR
from mynews.engine.ranking.config import TrainingConfig
from mynews.engine.ranking.training import TrainingBudget
from mynews.engine.state import counters
from mynews.papers.baselines import Popular
from tests.support.documents import NOON, about, document, newsstand
from tests.support.engines import Install

YEAR = 365 * DAY
AHEAD = [3 * HOUR, 8 * HOUR, 3 * DAY, YEAR, 60 * YEAR]
BACK = [-error for error in AHEAD[:-1]] + [-40 * YEAR]
SEEDS = range(6)


def popularity(install, id, at):
    return install.rank("nobody", [id], at, "popular")[0].score


def energies(install, at):
    """By the topic of the read that each interest began with."""
    found = Counter()
    for node in install.engine.profile("ann", at).children:
        found[node.id.partition("//")[2].partition("-")[0]] += node.energy
    return dict(found)


def least_interest(install, at):
    return min(unit.interest for unit in install.engine.context_map("ann", at))


def order_read(install, at):
    seen = []

    class Spy:
        reason = ""

        def score(self, request, candidates):
            seen.extend(read.document.id for read in request.reader.history.reads)
            return candidates.times

    install.rankers["spy"] = Spy()
    install.restart()
    install.edition(at=at, ranker="spy", variety=False)
    return seen


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("errors", [AHEAD, BACK], ids=["ahead", "back"])
def test_a_burst_of_wrong_dates_neither_wipes_nor_freezes_popularity(seed, errors, monkeypatch):
    monkeypatch.setattr(counters, "JOURNAL", 20_000 if seed % 2 else 80)
    chance, install = (
        random.Random(seed),
        Install(about("chess", 2), rankers={"default": Popular()}),
    )
    burst, place = chance.randint(1, 3), chance.choice([0, 50, 99])
    times = [NOON + 20 * n for n in range(200)]
    for n, at in enumerate(times):
        if n == place:
            for wrong in range(burst):
                install.read("chess-0", user=f"wrong {wrong}", at=at + chance.choice(errors))
        install.read("chess-0", user=str(n), at=at)
        if n in (99, 199):
            for now in (at, at + HOUR):
                sound = sum(0.5 ** ((now - time) / HOUR) for time in times[: n + 1])
                most = sound + burst * 0.5 ** ((now - at) / HOUR)
                assert sound - 0.01 <= popularity(install, "chess-0", now) <= most + 0.01
            install.restart()


@pytest.mark.parametrize("error", AHEAD)
def test_a_wrong_date_that_nothing_has_followed_counts_as_one_read(error):
    install = Install(about("chess", 1))
    for n in range(100):
        install.read("chess-0", user=str(n))
    install.read("chess-0", user="wrong", at=NOON + error)
    assert popularity(install, "chess-0", NOON) == pytest.approx(101)
    assert popularity(install, "chess-0", NOON + HOUR) == pytest.approx(51)
    install.act(ActionType.UNREAD, "chess-0", user="wrong")
    assert popularity(install, "chess-0", NOON) == pytest.approx(100)


@pytest.mark.parametrize("error", AHEAD + BACK)
def test_a_wrongly_dated_list_leaves_an_articles_appeal(error):
    def appeal(error):
        install = Install(about("chess", 3), rankers={"default": Popular()})
        for n in range(60):
            at, user = NOON + (error if n == 50 else 0), str(n)
            install.send(EventType.SHOWN, "chess-0", "chess-1", "chess-2", user=user, at=at)
            install.read("chess-0", user=user, at=at)
        return popularity(install, "chess-0", NOON)

    assert appeal(error) == pytest.approx(appeal(0), rel=0.05)


def fortnight(seed, errors):
    """Ann reads chess for a week and opera for another. One burst has wrong dates."""
    chance, install = random.Random(seed), Install(newsstand(), rankers={"default": Popular()})
    wrong_day = chance.choice([0, 3, 6])
    for day in range(14):
        at, topic = NOON + day * DAY, "chess" if day < 7 else "opera"
        for n in range(chance.randint(1, 4) if day == wrong_day else 0):
            wrong, id = at + errors[chance.randrange(5)], f"budget-{n}"
            kind = chance.choice([EventType.READ, EventType.STAR, EventType.SHOWN, None])
            if kind:
                install.send(kind, id, at=wrong)
            else:
                install.act(ActionType.DESCRIBE, id, "typed", at=wrong)
            install.read(f"budget-{n + 10}", at=wrong)
        for n in range(2):
            install.read(f"{topic}-{2 * day + n}", at=at + 60 + n * 60)
            install.send(EventType.SHOWN, f"{topic}-29", at=at + 200, request_id=f"{day} {n}")
        if chance.random() < 0.3:
            install.restart()
        yield install, at + HOUR


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("errors", [AHEAD, BACK], ids=["ahead", "back"])
def test_a_burst_of_wrong_dates_leaves_a_readers_decay_order_and_map(seed, errors):
    twins = zip(fortnight(seed, errors), fortnight(seed, [0] * 5), strict=True)
    for (wrong, now), (sound, _) in twins:
        for at in (now, now + 30 * 60):
            for topic in energies(sound, at).keys() & {"chess", "opera"}:
                expected = energies(sound, at)[topic]
                assert energies(wrong, at)[topic] == pytest.approx(expected, rel=0.02)
        assert order_read(wrong, now)[-2:] == order_read(sound, now)[-2:]
    assert least_interest(wrong, now) == pytest.approx(least_interest(sound, now), abs=0.01)
    later = now + 5 * DAY
    assert energies(wrong, later)["chess"] == pytest.approx(energies(sound, later)["chess"])


@pytest.mark.parametrize("kind", list(EventType))
def test_interests_fade_as_usual_while_the_last_event_is_dated_ahead(kind):
    install = Install(newsstand())
    install.read("chess-0", "chess-1")
    install.send(EventType.SHOWN, "chess-2", "chess-3")
    before = energies(install, NOON + 3 * DAY)["chess"], least_interest(install, NOON + HOUR)
    install.send(kind, "chess-9" if kind == EventType.SHOWN else "opera-0", at=NOON + YEAR)
    assert energies(install, NOON + 3 * DAY)["chess"] == pytest.approx(before[0])
    assert least_interest(install, NOON + HOUR) == pytest.approx(before[1])
    assert least_interest(install, NOON + 9 * DAY) > 0.75


@pytest.mark.parametrize("away", [3 * DAY, 200 * DAY])
@pytest.mark.parametrize("start", [NOON - 20 * YEAR, NOON, NOON + 200 * YEAR])
def test_a_lone_reader_who_comes_back_counts_at_once_in_any_century(start, away):
    install = Install([replace(d, time=start - HOUR) for d in newsstand(2)])
    install.read("chess-0", at=start)
    install.read("opera-0", at=start + away)
    faded = 0.9 ** min(away / DAY, 7)
    assert energies(install, start + away) == pytest.approx({"chess": faded, "opera": 1})
    assert popularity(install, "opera-0", start + away + HOUR) == pytest.approx(0.5)


def test_a_quiet_install_earns_examples_after_an_event_dated_ahead():
    budget = TrainingBudget(TrainingConfig())
    for _ in range(100_000):
        budget.earn(NOON)
    budget.earn(NOON + YEAR)
    while budget.spend(shown=True):
        pass
    for hour in (1, 2):
        budget.earn(NOON + hour * HOUR)
    assert sum(budget.spend(shown=True) for _ in range(20)) == 6


def test_a_burst_of_articles_dated_ahead_evicts_nothing():
    ahead = about("comet", 20, hours_old=-9000)
    assert Install([*ahead, *about("chess", 300)], fewest_live=100).engine.live == 320


def test_a_read_dated_ahead_does_not_stop_a_replay_from_reviving_articles():
    install = Install([*about("opera", 5, hours_old=2000), *about("chess", 100)], fewest_live=10)
    then = NOON - 1999 * HOUR
    install.read("opera-0", "opera-1", at=then)
    install.read("chess-0", user="wrong", at=NOON + YEAR)
    install.read("opera-3", at=then)
    assert popularity(install, "opera-3", then) == 1


def test_an_undated_article_that_arrived_under_a_fast_clock_grows_old():
    install = Install([document("wrong", "chess", hours_old=-9000, dated=False)])
    install.add(document("next", "opera", hours_old=30), document("latest", "comet"))
    assert install.ids(ranker="newest", variety=False)[0] == "latest"


def test_an_event_dated_far_back_does_not_age_an_undated_article():
    install = Install([document("undated", "chess", dated=False), *about("opera", 1, hours_old=5)])
    install.read("opera-0", user="bob")
    install.send(EventType.SHOWN, "undated", user="wrong", at=NOON - YEAR)
    assert install.ids(ranker="newest") == ["undated", "opera-0"]


def test_a_read_report_that_is_dated_ahead_does_not_hold_back_updates():
    install = Install([document("wrong", "comet", story="s", hours_old=-9000)])
    install.read("wrong", at=NOON - DAY)
    install.add(replace(document("later", "opera", story="s"), title="Later"))
    assert [pick.update for pick in install.edition(repeats=True)] == [True]


def replayed(seed, arrival, pace):
    """An old log is replayed over undated articles, which were all sent first, in batches."""
    chance, documents = random.Random(seed), newsstand(10)
    chance.shuffle(documents)
    install = Install(
        replace(each, time=arrival + place // 10 * pace, dated=False)
        for place, each in enumerate(documents)
    )
    ids, answers = [each.id for each in documents], []
    for step in range(30):
        user, at, shown = str(chance.randrange(6)), NOON + step * HOUR, chance.sample(ids, 4)
        answers.append(install.rank(user, shown, at))
        if step % 2:
            install.send(EventType.SHOWN, *shown, user=user, at=at)
        install.read(shown[0], user=user, at=at)
        answers += [
            install.edition(user, at, k_anonymous=k_anonymous) for k_anonymous in (False, True)
        ]
        answers.append(install.engine.trending(user, at, Query()))
    return answers


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("arrival", "pace"), [(NOON + 2 * YEAR, 1), (NOON + YEAR, 60)])
def test_a_replay_gives_the_same_answers_whenever_and_however_fast_it_is_run(seed, arrival, pace):
    assert replayed(seed, arrival, pace) == replayed(seed, NOON + YEAR, 1)
