"""The product's tree, whose top level is the reader's own interests."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.domain.times import DAY
from mynews.engine.interests.nodes import TreeConfig
from mynews.engine.interests.tree import InterestTree
from mynews.engine.profile import named_tree
from mynews.engine.text.tfidf import Frequencies
from tests.support.documents import TOPICS, about, between, document
from tests.support.trees import assert_same, equations_2_and_4

READS = st.lists(st.tuples(st.integers(0, 23), st.integers(0, 40)), min_size=1, max_size=80)


def dated(reads):
    """Three stories on each topic, and two subjects that cut across the topics."""
    return [
        (
            document(
                str(n),
                list(TOPICS)[story % 8],
                story=f"story {story}",
                subject=["Canada", "Mexico", None][story % 3],
            ),
            day * DAY,
        )
        for n, (story, day) in enumerate(reads)
    ]


def grown(reads, **config):
    tree = InterestTree(TreeConfig(**config))
    for each, at in reads:
        tree.learn(each, at)
    return tree


def tree_of(*documents):
    return grown((each, number) for number, each in enumerate(documents))


def interests(tree, now=0):
    return named_tree(tree.view(now), Frequencies()).children


def held(node):
    return {id for each in node.walk() for id in each.articles}


def converging(tree):
    """Reads that draw the interests of east and west together."""
    for number in range(12):
        tree.learn(between(f"both-{number}", east=1.1, west=1), 10 + number)
    return tree


@given(READS)
@settings(derandomize=True, deadline=None, max_examples=30)
def test_every_node_follows_equations_2_and_4_whatever_the_order_of_reads(reads):
    view, config = grown(dated(reads), longest_gap=None).view(45 * DAY), TreeConfig()

    assert sum(map(len, view.reads)) == len(reads)
    assert all(parent < node for node, parent in enumerate(view.layout.parents))
    for own, vector, energy in zip(view.reads, view.vectors, view.energies, strict=True):
        by_period = {}
        for read in own:
            topics = read.analysis.topics().astype(float)
            by_period.setdefault(read.at // DAY, []).append(topics / np.linalg.norm(topics))
        decays = config.content_decay, config.energy_decay
        expected = equations_2_and_4(by_period, 45, *decays) if own else (0, 0)
        np.testing.assert_allclose(vector, expected[0], atol=1e-5)
        assert energy == pytest.approx(expected[1], abs=1e-4)


@given(READS, st.integers(0, 80))
@settings(derandomize=True, deadline=None, max_examples=30)
def test_neither_looking_nor_a_restart_changes_the_tree(reads, stop):
    limits, reads = {"max_reads": 20, "max_nodes": 10}, dated(reads)
    tree = grown([], **limits)
    tree.load(grown(reads[:stop], **limits).state(), {each.id: each for each, _ in reads})
    for each, at in reads[stop:]:
        tree.view(at + 90 * DAY)
        tree.learn(each, at)
    assert_same(tree, grown(reads, **limits), 50 * DAY)


def test_a_long_history_stays_within_bounds():
    tree = grown((document(str(n), f"desk{n % 197}"), n * DAY / 20) for n in range(1000))
    assert len(tree.view(0).ids) <= tree.config.max_nodes
    assert len(tree.article_ids()) == tree.config.max_reads


def test_an_interest_gathers_its_reads_from_any_category_and_is_named_for_its_subject():
    desks = ["budget", "comet", "opera", "harbour"]
    china = [document(f"china-{desk}", desk, subject="China") for desk in desks]
    found = interests(tree_of(*china, *about("chess", 3)))
    assert {node.name: held(node) for node in found} == {
        "China": {each.id for each in china},
        "Chess": {"chess-0", "chess-1", "chess-2"},
    }


def test_an_interest_in_one_club_has_the_clubs_name():
    titles = ["Late goal saves Averly Town", "Injury hits Averly Town", "Can Averly Town win?"]
    [club] = interests(tree_of(*(document(title, "rugby", title=title) for title in titles)))
    assert club.name == "Averly Town"


def test_reports_of_one_story_split_off_beneath_their_interest():
    final = [document(f"final-{n}", "chess", story="final") for n in range(3)]
    [chess] = interests(tree_of(*about("chess", 4), *final))
    assert [held(child) for child in chess.children] == [{each.id for each in final}]


def test_two_interests_that_come_close_join_under_the_older_id():
    tree = tree_of(between("west", west=1), between("east", east=1))
    assert len(interests(tree)) == 2
    [joined] = interests(converging(tree))
    assert (joined.id, len(held(joined))) == ("interest//west", 14)
    assert tree.resolve("interest//east") == joined.id


@pytest.mark.parametrize("pinned", [["west"], ["east"], ["east", "west"]], ids=str)
def test_a_pinned_interest_keeps_its_id_through_a_join(pinned):
    tree = tree_of(between("west", west=1), between("east", east=1))
    for name in pinned:
        tree.pin(f"interest//{name}")
    found = sorted(node.id for node in interests(converging(tree)))
    assert found == [f"interest//{name}" for name in pinned]


@pytest.mark.parametrize("pinned", [False, True])
def test_an_interest_fades_unless_it_is_pinned(pinned):
    tree = tree_of(*about("chess", 3))
    tree.pin("interest//chess-0", pinned)
    for day in range(1, 60):
        tree.learn(document(str(day), "opera"), day * DAY)
    assert ("interest//chess-0" in tree.view(60 * DAY).ids) == pinned


def test_a_typed_interest_lasts_and_what_splits_off_from_it_is_not_typed():
    tree = tree_of()
    tree.describe(document("note", "chess"), "Board games", 0)
    for each in [*about("chess", 3), *(document(f"f{n}", "chess", story="f") for n in range(3))]:
        tree.learn(each, 0)
    [typed] = interests(tree)
    [child] = typed.children
    assert (typed.id, typed.name) == ("//Board games", "Board games")
    assert not child.id.startswith("//")
    assert child.name.lower().startswith("chess")
    assert child.energy < tree.config.typed_energy
    for day in range(1, 60):
        tree.learn(document(str(day), "opera"), day * DAY)
    assert {node.id: node for node in interests(tree, 60 * DAY)}[typed.id].children == ()


def test_undoing_a_read_leaves_no_trace():
    tree = tree_of(*about("chess", 6), document("mistake", "opera"))
    tree.unlearn("mistake")
    assert_same(tree, tree_of(*about("chess", 6)), 0)


@pytest.mark.parametrize("seed", range(8))
def test_no_two_interests_share_a_name_and_no_node_has_its_parents(seed):
    chance, tree = random.Random(seed), tree_of()
    tree.describe(document("note", "opera"), "canada", 0)
    for number in range(80):
        topic, story = chance.randrange(12), chance.randrange(3)
        title = chance.choice(
            ["", "Ferry late", "Rain over Averly", "Ferry late again"][seed % 4 :]
        )
        fields = {"story": f"{topic} {story}", "title": title if seed else ""}
        each = document(str(number), f"desk{topic}/general", **fields)
        tree.learn(each, number)

    names = [node.name.casefold() for node in interests(tree)]
    assert len(names) == len(set(names)) > 5
    for node in named_tree(tree.view(0), Frequencies()).walk():
        assert node.name not in ["", "General", *(child.name for child in node.children)]
