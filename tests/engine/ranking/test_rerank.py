from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.domain.events import EventType
from mynews.domain.times import DAY
from mynews.engine.ranking.config import DiversityConfig
from mynews.engine.ranking.rerank import Grouping, RerankInput, diversify
from tests.support.documents import NOON, TOPICS, about, document
from tests.support.engines import Install

NO_DAMPING = {
    "interest": 1,
    "source": 1,
    "section": 1,
    "similarity": 1,
    "dealing": 0,
    "cold_start": 1,
}


class InOrder:
    reason = "As listed."

    def __init__(self, documents):
        self.places = {each.id: place for place, each in enumerate(documents)}

    def score(self, request, candidates):
        return [-self.places[each.id] for each in candidates.documents]


def install_of(documents, config=None, **reads):
    """The ranker prefers the documents in the order given."""
    read = [document(f"{topic} {n}", topic) for topic in reads for n in range(reads[topic])]
    install = Install(documents + read, {"default": InOrder(documents)}, **config or {})
    install.read(*(each.id for each in read))
    return install


def topics(install, at=NOON, **query):
    return Counter(id.partition("-")[0] for id in install.ids(at=at, **query))


def everything(*first):
    return [each for topic in dict.fromkeys([*first, *TOPICS]) for each in about(topic, 30)]


def test_a_penalty_delays_a_candidate_and_an_infinite_one_drops_it():
    penalties = np.zeros((4, 4), np.float32)
    penalties[0, 1:3] = np.inf, 2
    given = RerankInput(np.arange(4) / 10, np.eye(4, dtype="f4"), [], None, penalties)
    assert list(diversify(given, 20, DiversityConfig())) == [0, 3, 2]


def test_each_pick_from_a_group_costs_the_rest_of_it_more_than_the_last_did():
    group = Grouping(np.array([-1, -1, -1, -1, 0, 1]), 0.1, convexity=2)
    given = RerankInput(np.array([0, 0, 0, 0, 0.5, 1.3]), np.eye(6, dtype="f4"), [group])
    # The group's cost is 0.2 after one pick, 0.6 after two, and 1.4 after three.
    assert list(diversify(given, 6, DiversityConfig())) == [0, 1, 4, 2, 5, 3]


def test_a_cold_start_is_varied():
    assert len(topics(install_of(everything()))) >= 6


def test_a_chess_fan_gets_mostly_chess_and_some_other_news():
    found = topics(install_of(everything("chess"), chess=8))
    assert 9 <= found["chess"] <= 18
    assert len(found) >= 2


def test_a_buried_second_interest_comes_back():
    documents = about("chess", 60) + about("rugby", 60)
    assert topics(install_of(documents, chess=20, rugby=3))["rugby"] >= 4


def test_what_was_shown_a_lot_gives_way_until_interest_returns():
    pairs = zip(about("chess", 40), about("rugby", 40), strict=True)
    install = install_of([each for pair in pairs for each in pair], chess=5, rugby=5)
    before = topics(install, repeats=True)
    install.send(EventType.SHOWN, *(f"chess-{n}" for n in range(20)))
    assert topics(install, repeats=True)["chess"] < before["chess"]
    assert topics(install, NOON + 30 * DAY, repeats=True) == before


def test_a_damped_source_with_all_the_best_scores_gets_at_most_half():
    others = [document(f"rugby-{n}", "rugby", source=f"Outlet {n % 5}") for n in range(40)]
    install = install_of(about("chess", 100, source="Wire") + others, {"source": 0.7}, chess=8)
    assert topics(install)["chess"] <= 10


def test_without_damping_the_order_is_the_rankers():
    for reads in (0, 3):
        install = install_of(everything(), NO_DAMPING, chess=reads)
        assert install.ids(size=50) == [each.id for each in everything()[:50]]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 15), max_size=30), st.integers(1, 25), st.integers(0, 3))
def test_the_list_is_full_and_holds_each_story_whole_and_once(stories, size, reads):
    documents = [
        document(str(row), list(TOPICS)[story % 8], story=f"story {story}")
        for row, story in enumerate(stories)
    ]
    picks = install_of(documents, chess=reads).edition(size=size)
    assert len(picks) == min(size, len(set(stories)))
    for pick in picks:
        lead, *others = (str(row) for row, s in enumerate(stories) if s == stories[int(pick.id)])
        assert (pick.id, sorted(pick.also)) == (lead, sorted(others))
