from datetime import timedelta

import pytest

from benchmarks.live_replay import Habits, figures, replay, script
from mynews.evaluation.evaluate import evaluate
from mynews.settings import Settings
from tests.support.click_logs import START, click_log

TEST_FROM = START + timedelta(days=2)


def test_a_live_replay_with_restarts_gives_the_figures_of_evaluate():
    log = click_log(impressions=False)
    calls = script(log, TEST_FROM, None, Habits())
    live = figures(calls, list(replay(calls, "lexical", restarts=True)))
    offline = evaluate(log, ["default"], test_from=TEST_FROM, settings=Settings(encoder="lexical"))
    assert live == pytest.approx({name: offline.means()["default"][name] for name in live})


def test_restarts_change_no_list():
    calls = script(click_log(), TEST_FROM, None, Habits(up_front=True))
    steady = list(replay(calls, "lexical", restarts=False))
    assert len(steady) == 24
    assert list(replay(calls, "lexical", restarts=True)) == steady
