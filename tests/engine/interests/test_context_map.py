import math

import numpy as np
import pytest

from mynews.domain.times import DAY
from mynews.engine.interests.context.factors import InterestFactors
from mynews.engine.interests.context.map import ContextMap
from tests.support.documents import about, direction
from tests.support.engines import stored


def vectors(topic, count=5):
    return np.array([each.analysis.vector for each in about(topic, 100 + count)[100:]])


def read(context, documents):
    for each in documents:
        context.learn(each.id, each.analysis.vector)
    return context


def test_an_empty_map_finds_nothing_relevant():
    context = ContextMap.restore(stored(ContextMap().state()))
    context.show(vectors("chess")[0], at=0)
    assert not context
    assert not context.relevance(vectors("chess")).any()


def test_a_small_interest_survives_beside_a_large_one():
    context = read(ContextMap(), about("opera", 2) + about("chess", 50))
    assert context.relevance(vectors("opera")).min() > context.relevance(vectors("comet")).max()


def test_a_new_interest_finds_room_on_a_full_map():
    context = ContextMap()
    for number in range(300):
        context.learn(str(number), direction(str(number)).astype(np.float32))
    read(context, about("opera", 8))
    assert context.relevance(vectors("opera")).min() > 0.4


def test_showings_damp_their_own_interest_which_returns_with_time():
    context = read(ContextMap(), about("chess", 1) + about("opera", 1))
    for vector in vectors("chess"):
        context.show(vector, at=0)

    def interest(at):
        return {u.words[0]: u.interest for u in context.outline(at, list) if u.words}

    assert interest(0) == pytest.approx({"chess-0": 0.8**5, "opera-0": 1})
    assert interest(0)["chess-0"] < interest(DAY)["chess-0"] < 0.99 < interest(7 * DAY)["chess-0"]


def test_factors_follow_their_formula_and_a_late_showing_counts_at_age_zero():
    factors = InterestFactors(1)
    factors.damp(0, 0.5, at=DAY)
    factors.damp(0, 0.5, at=0)
    assert factors.at(0) == pytest.approx([0.25])
    assert factors.at(3 * DAY) == pytest.approx([1 - 0.75 * math.exp(-2)])


def test_a_restored_map_goes_on_exactly_as_the_original():
    original = read(ContextMap(), about("chess", 9) + about("opera", 3))
    original.show(vectors("chess")[0], at=5)
    restored = ContextMap.restore(stored(original.state()))
    for context in (original, restored):
        read(context, about("comet", 30))
    np.testing.assert_equal(restored.state(), original.state())


def test_a_read_that_is_taken_back_leaves_no_trace():
    context = read(ContextMap(), about("chess", 1))
    context.unlearn("chess-0")
    assert not context
    assert not context.relevance(vectors("chess")).any()
