import math

import numpy as np
import pytest

from mynews.evaluation.beyond_accuracy import BeyondAccuracy, Past
from mynews.evaluation.comparison import compare
from mynews.evaluation.summary import record, summarise
from mynews.papers.rankers import RANKERS
from tests.support.click_logs import click_log, timeline_of

VECTORS = {
    "read": np.array([1.0, 0, 0]),
    "alike": np.array([0.6, 0.8, 0]),
    "apart": np.array([0, 0, 1.0]),
}


def test_each_measure_is_its_definition():
    past = Past(["read", "not listed"], {"alike": 3, "apart": 0}, users=7)
    found = BeyondAccuracy(past, VECTORS, frozenset(["alike"])).measure(["alike", "apart"])
    assert found == pytest.approx(
        {
            "diversity@5": 1,
            "novelty@5": (1 + 3) / 2,
            "unexpectedness@5": (0.4 + 1) / 2,
            "serendipity@5": 0.4 / 2,
        }
    )


def test_what_has_no_meaning_is_left_out_rather_than_zero():
    found = BeyondAccuracy(Past([], {"read": 0}, 0), VECTORS, frozenset()).measure(["read"])
    assert [name for name, value in found.items() if not math.isnan(value)] == ["novelty@5"]


@pytest.fixture(scope="module")
def comparison():
    rankers = {name: RANKERS[name] for name in ["random", "centroid", "popular"]}
    return compare(timeline_of(click_log(users=24, impressions=False)), rankers, 0)


def test_a_centroid_is_narrow_and_expected_and_popularity_is_not_novel(comparison):
    assert comparison.estimate("centroid", "diversity@5", minus="random").high < 0
    assert comparison.estimate("centroid", "unexpectedness@5", minus="random").high < 0
    assert comparison.estimate("popular", "novelty@5", minus="random").high < 0


def test_trials_are_split_by_the_reads_that_came_before_them(comparison):
    groups = record(comparison)["by_history"]

    # Each of 24 users reads eight articles, and the first is no trial.
    assert {name: group["trials"] for name, group in groups.items()} == {"1-4": 96, "5-19": 72}
    total = sum(g["trials"] * g["intervals"]["random"]["hr@20"]["mean"] for g in groups.values())
    assert total / 168 == pytest.approx(comparison.means()["random"]["hr@20"])


def test_the_report_and_the_json_take_differences_from_one_baseline(comparison):
    (section,), figures = summarise(comparison), record(comparison)
    tables = [b for b in section.blocks if getattr(b, "caption", "").startswith("Paired")]

    assert figures["baseline"] == "random"
    assert len(tables) == 3
    assert all("from random" in table.caption for table in tables)
    for ranker, hit_rate, *_ in tables[0].rows:
        assert hit_rate._asdict() == figures["differences"][ranker]["hr@20"]
