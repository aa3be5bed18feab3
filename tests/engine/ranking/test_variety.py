from collections import Counter
from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.domain.times import DAY
from mynews.engine.interests.context.map import ContextMap
from mynews.engine.ranking.variety import Shortlist, Variety, select
from tests.support.documents import DIMENSIONS, TOPICS, about, document

NO_DAMPING = Variety(interest=1, source=1, category=1, likeness=1, memory=0, explore_every=0)


def shortlist(documents):
    """Scored in the order given."""

    def codes(names):
        return np.unique(list(names), return_inverse=True)[1]

    return Shortlist(
        -np.arange(len(documents), dtype=float),
        np.array([d.analysis.vector for d in documents], np.float32).reshape(-1, DIMENSIONS),
        codes(d.analysis.story for d in documents),
        codes(d.source for d in documents),
        codes(d.analysis.category.partition("/")[0] for d in documents),
    )


def reader_of(**counts):
    context = ContextMap()
    for topic, count in counts.items():
        for number in range(count):
            context.learn(topic, document(f"read {topic} {number}", topic).analysis.vector)
    return context


def topics(documents, *arguments):
    slots = select(shortlist(documents), 20, *arguments)
    return Counter(documents[slot.lead].id.partition("-")[0] for slot in slots)


def everything(*first):
    return [each for topic in dict.fromkeys([*first, *TOPICS]) for each in about(topic, 30)]


def test_a_story_has_one_slot_with_its_other_reports_beneath():
    documents = [document(name, "chess", story=name[0]) for name in ("a1", "b1", "a2", "a3")]
    slots = select(shortlist(documents), 20)
    assert [(slot.lead, slot.also) for slot in slots] == [(0, (2, 3)), (1, ())]


def test_a_copy_is_folded_and_an_echo_waits():
    overlaps = np.eye(4, dtype=np.float32)
    overlaps[0, 1:3] = overlaps[1:3, 0] = 0.95, 0.7
    slots = select(replace(shortlist(about("chess", 4)), overlaps=overlaps), 20)
    assert [(slot.lead, slot.also) for slot in slots] == [(0, (1,)), (3, ()), (2, ())]


def test_a_cold_start_is_varied():
    assert len(topics(everything())) >= 6


def test_a_chess_fan_gets_mostly_chess_and_some_other_news():
    found = topics(everything("chess"), reader_of(chess=8))
    assert 9 <= found["chess"] <= 15
    assert len(found) >= 5


def test_a_buried_second_interest_comes_back():
    documents = about("chess", 60) + about("rugby", 60)
    assert topics(documents, reader_of(chess=20, rugby=3))["rugby"] >= 4


def test_what_was_shown_a_lot_gives_way_until_interest_returns():
    context = reader_of(chess=5, rugby=5)
    documents = [
        d for pair in zip(about("chess", 40), about("rugby", 40), strict=True) for d in pair
    ]
    before = topics(documents, context, 0)
    for each in about("chess", 20):
        context.show(each.analysis.vector, at=0)
    assert topics(documents, context, 0)["chess"] < before["chess"]
    assert topics(documents, context, 30 * DAY) == before


def test_the_source_with_all_the_best_scores_gets_at_most_half():
    others = [document(f"rugby-{n}", "rugby", source=f"Outlet {n % 5}") for n in range(40)]
    assert topics(about("chess", 100, source="Wire") + others, reader_of(chess=8))["chess"] <= 10


def test_without_damping_the_order_is_the_rankers():
    for context in (None, reader_of(chess=3)):
        slots = select(shortlist(everything()), 50, context, 0, NO_DAMPING)
        assert [slot.lead for slot in slots] == list(range(50))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 15), max_size=30), st.integers(0, 25), st.integers(0, 3))
def test_the_list_is_full_and_holds_each_story_whole_and_once(stories, size, reads):
    documents = [
        document(str(row), list(TOPICS)[story % 8], story=f"story {story}")
        for row, story in enumerate(stories)
    ]
    slots = select(shortlist(documents), size, reader_of(chess=reads))
    assert len({stories[slot.lead] for slot in slots}) == len(slots) == min(size, len(set(stories)))
    for slot in slots:
        reports = [row for row, story in enumerate(stories) if story == stories[slot.lead]]
        assert [slot.lead, *slot.also] == reports
