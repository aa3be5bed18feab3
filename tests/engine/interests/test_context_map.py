import math

import numpy as np
import pytest

from mynews.domain.times import DAY
from mynews.engine.interests.context_map import ContextMap, InterestFactors, MapConfig
from tests.support.documents import about, direction
from tests.support.engines import stored


def vectors(topic, count=5):
    return np.array([each.analysis.vector for each in about(topic, 100 + count)[100:]])


def read(context, documents):
    for each in documents:
        context.learn(each.id, each.analysis.vector)
    return context


def relevance(context, vectors):
    return context.cosines(vectors).max(axis=1)


def reloaded(context):
    other = ContextMap(context.config)
    other.load(stored(context.state()))
    return other


def test_an_empty_map_finds_nothing_relevant():
    context = reloaded(ContextMap(MapConfig()))
    context.show(vectors("chess")[0], at=0)
    assert not context
    assert not relevance(context, vectors("chess")).any()


def test_a_small_interest_survives_beside_a_large_one():
    context = read(ContextMap(MapConfig()), about("opera", 2) + about("chess", 50))
    assert relevance(context, vectors("opera")).min() > relevance(context, vectors("comet")).max()


def test_a_new_interest_finds_room_on_a_full_map():
    context = ContextMap(MapConfig())
    for number in range(300):
        context.learn(str(number), direction(str(number)).astype(np.float32))
    read(context, about("opera", 8))
    assert relevance(context, vectors("opera")).min() > 0.4


def test_impressions_damp_their_own_interest_which_returns_with_time():
    context = read(ContextMap(MapConfig()), about("chess", 1) + about("opera", 1))
    for vector in vectors("chess"):
        context.show(vector, at=0)

    def interest(at):
        units = zip(context.members, context.factors.at(at), strict=True)
        return {members[0]: factor for members, factor in units if members}

    assert interest(0) == pytest.approx({"chess-0": 0.8**5, "opera-0": 1})
    assert interest(0)["chess-0"] < interest(DAY)["chess-0"] < 0.99 < interest(7 * DAY)["chess-0"]


def test_factors_follow_their_formula_and_a_late_impression_counts_at_age_zero():
    factors = InterestFactors(1)
    factors.damp(0, 0.5, at=DAY)
    factors.damp(0, 0.5, at=0)
    assert factors.at(0) == pytest.approx([0.25])
    assert factors.at(3 * DAY) == pytest.approx([1 - 0.75 * math.exp(-2)])


def test_a_restored_map_goes_on_exactly_as_the_original():
    original = read(ContextMap(MapConfig()), about("chess", 9) + about("opera", 3))
    original.show(vectors("chess")[0], at=5)
    restored = reloaded(original)
    for context in (original, restored):
        read(context, about("comet", 30))
    np.testing.assert_equal(restored.state(), original.state())


def test_a_read_that_is_taken_back_leaves_no_trace():
    context = read(ContextMap(MapConfig()), about("chess", 1))
    context.unlearn("chess-0")
    assert not context
    assert not relevance(context, vectors("chess")).any()
