"""Each quick structure against its slow, obvious version."""

import numpy as np
import pytest

from mynews.engine.state.clicks import Arrival, ClickSequence
from mynews.engine.state.counters import DecayedCounts
from tests.support.documents import NOON


def test_decayed_counts_equal_the_sum_over_events_in_any_order():
    random, half_lives = np.random.default_rng(0), np.array([600.0, 86_400.0])
    counts, expected = DecayedCounts(half_lives), np.zeros((2, 3))
    counts.make_room(3)
    for row, age in zip(random.integers(3, size=200), random.random(200) * 9000, strict=True):
        if row:
            counts.add(row, NOON - age)
        else:
            counts.add_each(np.array([row]), NOON - age, np.ones(1, np.float32))
        expected[:, row] += 0.5 ** (age / half_lives)
    assert counts.at(np.arange(3), NOON) == pytest.approx(expected, rel=1e-4)


def test_an_event_later_than_now_counts_at_age_zero():
    counts = DecayedCounts([600])
    counts.make_room(1)
    counts.add(0, NOON)
    assert counts.at(np.array([0]), NOON - 9000) == 1


def test_the_clicks_follow_each_user_after_their_older_half_is_dropped():
    clicks = ClickSequence(30)
    for row in range(40):
        clicks.append("ab"[row % 2], row, NOON, Arrival.DIRECT)
    walks = clicks.walk(clicks.latest_reads(36, 1, 30), 2)
    assert clicks.rows[walks].ravel().tolist() == [38, -1, 34, 32]
    assert clicks.size < 30


def test_co_reading_equals_cosines_from_the_whole_matrix():
    read = np.random.default_rng(0).random((20, 12)) < 0.3
    clicks = ClickSequence(1_000)
    for user, row in np.argwhere(read):
        clicks.append(str(user), row, NOON, Arrival.DIRECT)
    columns = read / np.sqrt(read.sum(axis=0) + 3)
    expected = (columns.T @ columns)[[2, 5]].sum(axis=0)
    shared = clicks.co_reads(np.array([2, 5]), np.ones(2), 12, 1_000)
    assert shared * clicks.scales(12) == pytest.approx(expected)
