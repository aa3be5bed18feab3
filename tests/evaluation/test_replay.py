import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pytest

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.domain.times import DAY
from mynews.engine.engine import Engine, EngineConfig
from mynews.engine.state.user_cache import UserCacheConfig
from mynews.errors import InputError
from mynews.evaluation.comparison import compare, compare_apart
from mynews.evaluation.logs import Log
from mynews.evaluation.replay import Replay
from mynews.evaluation.trials import Trial
from mynews.service.rankers import available_rankers
from mynews.store.states import pack
from tests.support.click_logs import START, click_log, timeline_of

DAY_3 = START + timedelta(days=2)
EITHER_PROTOCOL = pytest.mark.parametrize("impressions", [True, False], ids=["shown", "all"])


RANKERS = available_rankers({})


def named(*names):
    return {name: RANKERS[name] for name in names}


class Constant:
    reason = "No reason."

    def score(self, request, candidates):
        return np.zeros(len(candidates))


def every_score(log, before):
    replay, found = Replay(timeline_of(log), RANKERS), []
    for trial in replay:
        if trial.at <= before.timestamp():
            for name in RANKERS:
                ids, scores = replay.engine.scores(trial.user, trial.candidates, trial.at, name)
                found.append((name, ids, scores.tolist()))
    return found


def at(minutes):
    return START + timedelta(minutes=minutes)


def small_log(*events, histories=None):
    articles = [Article(name, f"Report {name}", published=START) for name in "abc"]
    return Log("small", [*articles, Article("undated", "No date")], list(events), histories or {})


@EITHER_PROTOCOL
def test_changing_all_that_follows_a_moment_changes_no_score_before_it(impressions):
    log, chance = click_log(users=8, days=3, impressions=impressions), random.Random(1)
    moment = START + timedelta(days=1, hours=14)
    other = replace(
        log,
        articles=[
            replace(a, title="chess loan") if a.published > moment else a for a in log.articles
        ],
        events=[
            replace(e, user=f"u{chance.randrange(8)}", article=chance.choice(log.articles).id)
            if e.at > moment
            else e
            for e in log.events
        ],
    )
    scores = every_score(log, moment)
    assert len(scores) > 100
    assert scores == every_score(other, moment)


def test_a_list_is_ranked_before_its_own_clicks_are_known():
    log = click_log(users=8, days=2)
    last = max(log.events, key=lambda event: event.at)
    listed = [event for event in log.events if event.request_id == last.request_id]
    unread = listed[0] if listed[0].article not in {e.article for e in listed[-2:]} else listed[2]
    # Even when the log puts the click first, at the very moment of the showing.
    early_click = replace(unread, type=EventType.READ)
    other = replace(log, events=[early_click, *log.events])
    assert every_score(log, last.at) == every_score(other, last.at)


@EITHER_PROTOCOL
def test_rankers_that_know_the_reader_find_the_planted_taste(impressions):
    timeline = timeline_of(click_log(impressions=impressions))
    personal = ["default", "tree", "pva", "centroid", "pbcf", "cbcf"]
    comparison = compare(timeline, named(*personal, "random"), DAY_3.timestamp())
    for name in personal:
        assert (
            comparison.estimate(name, "hr@20" if not impressions else "auc", minus="random").low > 0
        )


def test_random_is_one_half_within_noise_and_ties_are_exactly_one_half():
    timeline = timeline_of(click_log(users=100, days=3))
    comparison = compare(timeline, named("random") | {"constant": Constant()}, 0)
    estimate = comparison.estimate("random", "auc")
    assert 0.44 < estimate.low < 0.5 < estimate.high < 0.56
    assert set(comparison.values["constant"]["auc"]) == {0.5}


def test_the_order_of_a_logs_rows_lifts_no_ranker():
    log = click_log(users=8, days=3)
    reads = {(e.user, e.article) for e in log.events if e.type is EventType.READ}
    clicked_first = sorted(log.events, key=lambda e: (e.user, e.article) not in reads)
    other = replace(log, articles=log.articles[::-1], events=clicked_first)

    one, two = (compare(timeline_of(each), RANKERS, 0).means() for each in (log, other))

    for name in RANKERS:
        assert one[name] == pytest.approx(two[name])


def test_sharing_a_replay_changes_no_rankers_figures():
    timeline = timeline_of(click_log(users=8, days=3))
    together = compare(timeline, RANKERS, DAY_3.timestamp()).means()
    with ThreadPoolExecutor(1) as executor:
        apart = compare_apart(
            executor, timeline, {name: name for name in RANKERS}, DAY_3.timestamp()
        )
    assert apart.means() == together


def test_first_reads_repeats_retries_and_marking_as_read_are_not_trials():
    log = small_log(
        Event("ann", "a", at(1)),
        Event("ann", "a", at(2)),
        Event("ann", "b", at(3), id="once"),
        Event("ann", "c", at(4), id="once"),
        Event("ann", "c", at(5), weight=0),
    )
    assert timeline_of(log).trials() == [Trial("ann", at(3).timestamp(), None, frozenset("b"))]


def test_an_article_that_is_not_out_yet_is_a_miss_only_for_its_first_reader():
    log = small_log(
        Event("ann", "undated", at(1)),
        Event("bob", "undated", at(2)),
        Event("bob", "missing", at(3)),
        histories={"ann": ["a"], "bob": ["a"]},
    )
    assert compare(timeline_of(log), named("newest"), 0).values["newest"]["hr@20"].tolist() == [
        0,
        1,
        0,
    ]


def test_a_read_without_a_request_id_joins_the_list_that_showed_it():
    shown = [Event("ann", article, at(1), EventType.SHOWN) for article in "cab"]
    (trial,) = timeline_of(small_log(*shown, Event("ann", "b", at(9)))).trials()
    assert trial == Trial("ann", at(1).timestamp(), ("a", "b", "c"), frozenset("b"))


def test_a_history_without_times_is_not_what_is_popular_now():
    fans = {f"fan{number}": ["a"] for number in range(9)}
    events = [Event(fan, "c", at(1)) for fan in fans] + [Event("bob", "b", at(2))]
    replay = Replay(timeline_of(small_log(*events, histories=fans)), RANKERS)
    list(replay)
    assert replay.engine.scores("new", "abc", at(3).timestamp(), "popular")[0] == ["c", "b", "a"]
    assert replay.engine.profile("fan0", at(3).timestamp()).energy > 1


def test_nothing_is_replayed_past_the_end_that_was_asked_for():
    timeline = timeline_of(click_log(), until=DAY_3.timestamp())
    assert DAY_3.timestamp() - DAY < timeline.steps[-1].at < DAY_3.timestamp()
    assert len(timeline.documents()) == 48


def test_a_test_period_outside_the_log_is_refused_with_the_logs_own_dates():
    with pytest.raises(InputError, match=r"between 2026-03-02T.* and 2026-03-05T"):
        compare(timeline_of(click_log()), named("random"), 2e9)


@EITHER_PROTOCOL
def test_a_frozen_ranker_is_told_of_no_event_of_the_test(impressions):
    log = click_log(users=8, impressions=impressions)
    events = [event for event in log.events if event.at < DAY_3]
    told_nothing = Replay(timeline_of(replace(log, events=events)), RANKERS)
    list(told_nothing)
    frozen = Replay(timeline_of(log), RANKERS, frozen_from=DAY_3.timestamp())
    trial = list(frozen)[-1]

    saved, expected = frozen.engine.save(), told_nothing.engine.save()
    assert pack(saved.readers) == pack(expected.readers)
    assert pack(saved.shared["rankers"]) == pack(expected.shared["rankers"])
    # The test period's articles still arrive.
    assert trial.wanted <= set(frozen.engine.scores(trial.user, trial.wanted, trial.at)[0])


def test_a_frozen_history_does_not_grow_here_or_on_other_machines():
    timeline, start = timeline_of(click_log()), DAY_3.timestamp()
    with ThreadPoolExecutor(1) as executor:
        frozen = compare_apart(executor, timeline, {"tree": "tree"}, start, freeze=True)
    assert set(frozen.history_lengths) == {4}
    assert set(compare(timeline, named("tree"), start).history_lengths) == {4, 6}


def test_keeping_readers_on_disk_changes_no_figure(monkeypatch):
    timeline = timeline_of(click_log(users=8, days=3))
    in_memory = compare(timeline, RANKERS, 0).means()
    few = EngineConfig(user_cache=UserCacheConfig(most_users=1))
    monkeypatch.setattr("mynews.evaluation.replay.MOST_UNSAVED_READERS", 2)
    monkeypatch.setattr("mynews.evaluation.replay.Engine", partial(Engine, config=few))

    replay = Replay(timeline, RANKERS)
    assert max(replay.engine.active for _ in replay) <= 3
    for name, means in compare(timeline, RANKERS, 0).means().items():
        assert means == pytest.approx(in_memory[name])


def test_articles_that_arrive_at_once_get_the_same_stories_in_any_batches(monkeypatch):
    log = click_log(days=6)
    log = replace(log, articles=[replace(a, published=START) for a in log.articles])

    def stories():
        (first, *_) = timeline_of(log).steps
        assert not first.regrouped
        return [(d.id, d.analysis.story, d.analysis.thread) for d in first.documents]

    whole = stories()
    monkeypatch.setattr("mynews.evaluation.timeline._BATCH", 7)
    assert stories() == whole
    assert len({story for _, story, _ in whole}) < len(whole) == 144
