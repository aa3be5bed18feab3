from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from mynews.domain.times import DAY
from mynews.engine.profile import named_tree
from mynews.engine.text.tfidf import Frequencies
from mynews.papers import trees
from mynews.papers.trees import LITERAL, PVA, TUNED, normalise
from tests.support.topics import report
from tests.support.trees import assert_same, equations_2_and_4

EVERY_TREE = pytest.mark.parametrize(
    "variant", [TUNED, LITERAL, PVA], ids=["tuned", "paper", "pva"]
)
CATEGORIES = ["sport/tennis", "sport/golf", "world", "a/b/c/d/e", ""]
READS = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 40)), min_size=1, max_size=80)


def follow(tree, event, day, count=6, category="sport"):
    for number in range(count):
        tree.learn(report(event, f"{day}.{number}", category), day * DAY + number)


def predict(tree, documents, day):
    view = tree.view(day * DAY)
    cosines = np.array([document.analysis.vector for document in documents]) @ view.vectors.T
    paths = [document.analysis.category for document in documents]
    return trees.predict(view, cosines, np.arange(len(paths)), paths)


def scores(tree, events, day, category="sport"):
    return predict(tree, [report(event, "new", category) for event in events], day)


def node_of(tree, event, day, category="sport"):
    view = tree.view(day * DAY)
    cosines = view.vectors @ report(event, "new", category).analysis.vector
    return view.ids[trees.assign(view.layout, cosines[None], np.array([0]), [category])[0]]


def dated(reads):
    return [
        (report(f"event{event}", number, CATEGORIES[event % 5]), day * DAY)
        for number, (event, day) in enumerate(reads)
    ]


def grown(variant, reads, **settings):
    tree = variant.kind(replace(variant.config, **settings))
    for document, at in reads:
        tree.learn(document, at)
    return tree


@EVERY_TREE
@given(READS)
@examples(derandomize=True, deadline=None, max_examples=30)
def test_every_node_follows_equations_2_and_4_whatever_the_order_of_reads(variant, reads):
    view = grown(variant, dated(reads), longest_gap=None).view(45 * DAY)

    assert sum(map(len, view.reads)) == len(reads)
    for held, vector, energy in zip(view.reads, view.vectors, view.energies, strict=True):
        by_period = {}
        for read in held:
            by_period.setdefault(read.at // DAY, []).append(read.analysis.vector.astype(float))
        alpha, beta = variant.config.content_decay, variant.config.energy_decay
        expected = equations_2_and_4(by_period, 45, alpha, beta) if held else (0, 0)
        np.testing.assert_allclose(vector, expected[0], atol=1e-5)
        assert energy == pytest.approx(expected[1], abs=1e-4)


def figure_2(view, document, settings):
    layout, category = view.layout, document.analysis.category
    cosines, threshold = view.vectors @ document.analysis.vector, settings.threshold
    for layer in range(max(layout.layers), 0, -1):
        nodes = [
            node
            for node in range(len(view.ids))
            if layout.layers[node] == layer
            and (not settings.gated or layout.categories[node] == category)
        ]
        if nodes and cosines[nearest := max(nodes, key=lambda node: cosines[node])] > threshold:
            return nearest
        threshold *= 0.8
    while category not in view.ids:
        category = category.rpartition("/")[0]
    return view.ids.index(category)


@pytest.mark.parametrize("gated", [True, False])
def test_a_document_scores_energy_times_cosine_at_the_node_of_figure_2(gated):
    reads = dated([(number**2 % 23, number // 60) for number in range(240)])
    tree = grown(LITERAL, reads, gated=gated, threshold=0.4, split_energy=1, split_diversity=0.95)
    view = tree.view(4 * DAY)
    documents = [report(f"event{n}", "new", c) for n in range(24) for c in [*CATEGORIES, "a/z"]]

    found = predict(tree, documents, 4)

    assert max(view.layout.layers) > 1
    for document, score in zip(documents, found, strict=True):
        cosines = view.vectors @ document.analysis.vector
        node = figure_2(view, document, tree.config)
        assert score == pytest.approx(view.energies[node] * cosines[node], abs=1e-5)
    assert normalise(found).max() == 1


@pytest.mark.parametrize("variant", [TUNED, LITERAL], ids=["tuned", "paper"])
def test_on_day_3_one_sport_event_ends_another_begins_and_the_tree_follows(variant):
    tree, pva = variant.new(), PVA.new()
    for profile in tree, pva:
        for day in 1, 2:
            for number in range(4):
                profile.learn(report(f"minor{day}{number}", 0), day * DAY)
            follow(profile, "final", day, count=4)
        assert np.argmax(scores(profile, ["final", "marathon"], 3)) == 0
        follow(profile, "marathon", 3, count=16)

    assert node_of(tree, "final", 4) not in ("sport", node_of(tree, "marathon", 4))
    # By the paper's rule, a category that one event describes well is not split.
    assert (node_of(tree, "marathon", 4) == "sport") == (variant is LITERAL)
    assert node_of(pva, "marathon", 4) == node_of(pva, "final", 4) == "sport"
    marathon, final, darts = scores(tree, ["marathon", "final", "darts"], 4)
    assert marathon > final > darts


def test_a_faded_event_merges_into_its_category_which_keeps_its_reads():
    tree = TUNED.new()
    follow(tree, "final", 0, count=3)
    assert len(tree.view(0).ids) == 3

    for day in range(1, 100):
        tree.learn(report(f"news{day}", 0, "world"), day * DAY)

    view = tree.view(100 * DAY)
    assert not any(node.startswith("sport//") for node in view.ids)
    assert len(view.documents(view.ids.index("sport"))) == 3


def test_reports_of_one_story_make_one_event_however_they_are_worded_or_filed():
    tree = TUNED.new()
    for number, category in enumerate(["world", "business", "world", "world"]):
        tree.learn(report(f"angle{number}", 0, category, story="strike"), number)
    assert [len(reads) for reads in tree.view(0).reads] == [0, 0, 4]


def test_a_pinned_event_is_never_merged():
    tree = TUNED.new()
    follow(tree, "final", 0, count=3)
    tree.pin(event := node_of(tree, "final", 0))
    for day in range(1, 100):
        tree.learn(report(f"news{day}", 0, "world"), day * DAY)
    assert event in tree.view(100 * DAY).ids


def test_pva_splits_only_along_the_fixed_categories():
    tree = PVA.new()
    follow(tree, "open", 0, count=1, category="sport/tennis")
    assert tree.view(0).ids == ("", "sport")
    for number in range(30):
        tree.learn(report(f"match{number}", 0, "sport/tennis" if number % 4 else "sport/golf"), 0)
    assert tree.view(0).ids[:3] == ("", "sport", "sport/tennis")
    assert not any(tree.view(0).layout.layers)


def test_a_read_counts_at_once():
    tree = TUNED.new()
    follow(tree, "final", 0)
    before = scores(tree, ["chess"], 0, "games")
    follow(tree, "chess", 0, count=1, category="games")
    assert scores(tree, ["chess"], 0, "games") > before + 0.3


def test_a_view_stays_as_it_was_after_later_reads():
    tree = TUNED.new()
    follow(tree, "final", 0)
    vectors = (view := tree.view(0)).vectors.copy()
    follow(tree, "final", 1)
    np.testing.assert_array_equal(view.vectors, vectors)


def test_a_year_away_does_not_erase_an_interest():
    tree = TUNED.new()
    follow(tree, "chess", 0, count=10, category="games")
    follow(tree, "budget", 365, count=1, category="politics")
    assert scores(tree, ["chess"], 365, "games") > scores(tree, ["budget"], 365, "politics")


def test_stars_from_years_ago_count_and_do_not_erase_todays_interests():
    tree = TUNED.new()
    follow(tree, "chess", 5000, count=10, category="games")
    before = tree.view(5000 * DAY).energies.copy()

    for number in range(600):
        tree.learn(report("opera", number, "music"), (4000 - 3 * number) * DAY)

    np.testing.assert_array_equal(tree.view(5000 * DAY).energies[: len(before)], before)
    assert "chess 5000.0" in tree.article_ids()
    assert scores(tree, ["opera"], 5000, "music") > 1


@EVERY_TREE
@given(READS, st.integers(0, 80))
@examples(derandomize=True, deadline=None, max_examples=30)
def test_neither_looking_nor_a_restart_changes_the_tree(variant, reads, stop):
    variant = replace(variant, config=replace(variant.config, max_reads=20, max_nodes=10))
    tree, reads = variant.new(), dated(reads)
    tree.load(
        grown(variant, reads[:stop]).state(), {document.id: document for document, _ in reads}
    )
    for document, at in reads[stop:]:
        tree.view(at + 90 * DAY)
        tree.learn(document, at)
    assert_same(tree, grown(variant, reads), 50 * DAY)


@EVERY_TREE
def test_a_long_history_stays_within_bounds(variant):
    tree = variant.new()
    for number in range(2000):
        category = f"desk{number % 97}/beat{number % 3}"
        tree.learn(report(f"event{number // 3}", number, category), number * DAY / 20)
    assert len(tree.view(0).ids) <= tree.config.max_nodes
    assert len(tree.article_ids()) == tree.config.max_reads


def test_reads_that_are_no_longer_held_still_count():
    reads = [(report("final", number), number * DAY / 3) for number in range(30)]
    assert_same(grown(PVA, reads, max_reads=5), grown(PVA, reads), 10 * DAY)


def test_undoing_a_read_leaves_no_trace():
    tree, untouched = TUNED.new(), TUNED.new()
    for profile in tree, untouched:
        follow(profile, "final", 0)
    tree.learn(mistake := report("gossip", 0, "entertainment/people"), 9)
    tree.unlearn(mistake.id)
    assert_same(tree, untouched, 0)


def test_forgetting_a_category_drops_all_beneath_it():
    tree = TUNED.new()
    follow(tree, "open", 0, category="sport/tennis")
    follow(tree, "budget", 0, count=1, category="politics")
    tree.forget("sport")
    assert tree.view(0).ids == ("", "politics")
    assert tree.article_ids() == ["budget 0.0"]


def test_a_described_interest_lasts():
    tree = TUNED.new()
    tree.describe(report("fusion", "typed", "science"), "Fusion power", 0)
    for day in range(200):
        tree.learn(report(f"news{day}", 0, "world"), day * DAY)
    assert node_of(tree, "fusion", 200, "science") == "//Fusion power"


def test_a_new_reader_sees_named_events_beneath_their_categories():
    tree, frequencies = TUNED.new(), Frequencies()
    follow(tree, "Wimbledon", 0, count=5, category="sport/tennis")
    follow(tree, "Masters", 0, count=3, category="sport/golf")
    frequencies.add(report("budget", 0).terms)

    root = named_tree(tree.view(0), frequencies)

    (sport,) = root.children
    assert [child.name for child in sport.children] == ["Tennis", "Golf"]
    assert [child.children[0].name.lower() for child in sport.children] == ["wimbledon", "masters"]
    assert sport.children[1].children[0].articles == ("Masters 0.2", "Masters 0.1", "Masters 0.0")
    assert root.energy == pytest.approx(tree.view(0).energies.sum())


def test_events_about_one_subject_are_named_by_what_sets_them_apart():
    tree = TUNED.new()
    for event, titles in [
        ("a", ["Virus: masks", "Virus: vaccine"]),
        ("b", ["Virus: jobs", "Virus: rents"]),
    ]:
        for number, title in enumerate(titles):
            tree.learn(replace(report(event, number), title=title), 0)
    (category,) = named_tree(tree.view(0), Frequencies()).children
    assert len({event.name for event in category.children}) == 2


def test_an_empty_tree_scores_nothing():
    tree = TUNED.new()
    found = trees.predict(tree.view(0), np.zeros((2, 0), np.float32), np.zeros(2, int), ["sport"])
    assert found.tolist() == [0, 0]
    assert named_tree(tree.view(0), Frequencies()).children == ()


def test_the_papers_tree_splits_when_the_day_ends_and_looking_ahead_changes_nothing():
    looked_at, left_alone = LITERAL.new(), LITERAL.new()
    for tree in looked_at, left_alone:
        for number in range(6):
            tree.learn(report(f"minor{number}", 0), 0)
        follow(tree, "final", 0, count=4)

    assert max(looked_at.view(0).layout.layers) == 0
    assert max(looked_at.view(DAY).layout.layers) == 1
    assert max(looked_at.view(0).layout.layers) == 0
    for tree in looked_at, left_alone:
        follow(tree, "marathon", 0, count=5)
    ahead = looked_at.view(DAY)
    for tree in looked_at, left_alone:
        tree.learn(report("other", 0, "world"), DAY)
    assert_same(looked_at, left_alone, DAY)
    assert set(ahead.ids) == set(left_alone.view(DAY).ids) - {"world"}
