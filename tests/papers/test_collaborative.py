import statistics
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from mynews.domain.events import Event
from mynews.domain.times import DAY, moment
from mynews.engine.engine import Engine
from mynews.evaluation.replay import MemoryArchive
from mynews.papers.collaborative import CBCF, MBCF, PBCF
from mynews.papers.ogm import ogm, shared_layers
from mynews.papers.rankers import LITERAL_RANKERS, RANKERS
from mynews.papers.trees import LITERAL, CategoryTree, CategoryTreeConfig, predict
from tests.support.topics import report

NOW = 9 * DAY
CATEGORIES = ["sport/tennis", "sport/golf", "world", "business/banks/loans"]
NEWS = [report(f"event{n % 10}", n, CATEGORIES[n % 10 % 4]) for n in range(60)]
NEIGHBOURS = 4


def histories(users, count=12):
    random = np.random.default_rng(0)
    tastes = random.dirichlet(np.full(10, 0.6), users)
    return {
        f"u{user}": [NEWS[n] for n in random.choice(60, count, False, np.tile(taste, 6) / 6)]
        for user, taste in enumerate(tastes)
    }


def engine_with(reads, news=NEWS, rankers=RANKERS):
    engine = Engine(MemoryArchive(), rankers)
    engine.add(news)
    for user, documents in reads.items():
        engine.observe([Event(user, d.id, moment(n * DAY / 2)) for n, d in enumerate(documents)])
    return engine


def view_of(documents, settings):
    tree = CategoryTree(settings)
    for number, document in enumerate(documents):
        tree.learn(document, number * DAY / 2)
    return tree.view(NOW)


def leaves(view, stories):
    for category, energy, reads in zip(
        view.layout.categories, view.energies, view.reads, strict=True
    ):
        if stories:
            for read in reads:
                yield [*read.analysis.category.split("/"), read.analysis.story], energy / len(reads)
        elif energy:
            yield category.split("/"), energy


def slow_ogm(one, other, stories):
    paths = [path for path, _ in leaves(other, stories)]
    similarities, energies = [], []
    for leaf, energy in leaves(one, stories):
        depths = [d for d in range(len(leaf) + 1) if any(p[:d] == leaf[:d] for p in paths)]
        similarities.append(max(depths) / len(leaf))
        energies.append(energy)
    return np.average(similarities, weights=energies)


def pseudo_ratings(documents, predicted):
    return [
        1 if d in documents else p / max(predicted) for d, p in zip(NEWS, predicted, strict=True)
    ]


def tree_ratings(documents, settings):
    view = view_of(documents, settings)
    predicted = [
        predict(
            view, (view.vectors @ d.analysis.vector)[None], np.array([0]), [d.analysis.category]
        )
        for d in NEWS
    ]
    return pseudo_ratings(documents, [float(scores[0]) for scores in predicted])


def slow_equation_5(ratings, likeness, weight, self_weight):
    """`likeness` chooses the neighbours; `weight` multiplies their correlations."""
    own, *others = ratings
    mean = {user: statistics.mean(ratings[user]) for user in ratings}
    pearson = {u: max(statistics.correlation(ratings[own], ratings[u]), 0) for u in others}
    likeness = likeness or pearson
    nearest = sorted(others, key=lambda u: (round(likeness[u], 5), u))[-NEIGHBOURS:]
    w = {user: weight(user) * pearson[user] for user in nearest}
    return [
        mean[own]
        + (
            self_weight * (ratings[own][d] - mean[own])
            + sum(w[u] * (ratings[u][d] - mean[u]) for u in w)
        )
        / (self_weight + sum(w.values()))
        for d in range(len(NEWS))
    ]


def served(ranker, reads):
    engine = engine_with(reads, rankers={"tested": ranker})
    ids, scores = engine.scores("u0", [d.id for d in NEWS], NOW, "tested")
    return pytest.approx([scores[ids.index(d.id)] for d in NEWS], abs=1e-5)


@pytest.mark.parametrize("paper", [True, False])
def test_pbcf_is_equation_5_over_the_neighbours_by_ogm(paper):
    reads, settings = histories(9), LITERAL.config if paper else CategoryTreeConfig()
    views = {user: view_of(documents, settings) for user, documents in reads.items()}
    likeness = {user: slow_ogm(views["u0"], view, not paper) for user, view in views.items()}
    ratings = {user: tree_ratings(documents, settings) for user, documents in reads.items()}

    base = LITERAL_RANKERS["pbcf-literal"] if paper else PBCF()
    expected = slow_equation_5(ratings, likeness, likeness.get, base.self_weight * 12 / 50)

    assert expected == served(replace(base, neighbours=NEIGHBOURS), reads)


def test_cbcf_is_equation_5_with_melvilles_weights():
    reads, ratings = histories(9), {}
    for user, documents in reads.items():
        centroid = np.mean([document.analysis.vector for document in documents], axis=0)
        ratings[user] = pseudo_ratings(
            documents, [float(centroid @ d.analysis.vector) for d in NEWS]
        )

    def weight(user):
        co_read = len(set(reads["u0"]) & set(reads[user]))
        return statistics.harmonic_mean([12 / 50, 12 / 50]) + co_read / 50

    assert slow_equation_5(ratings, None, weight, 2 * 12 / 50) == served(CBCF(NEIGHBOURS), reads)


def test_mbcf_is_equation_5_on_real_reads_without_the_self_term():
    reads = histories(9)
    ratings = {user: [float(d in documents) for d in NEWS] for user, documents in reads.items()}
    assert slow_equation_5(ratings, None, lambda _: 1, 0) == served(MBCF(NEIGHBOURS), reads)


def test_two_readers_of_one_story_meet_below_the_category():
    one, same, other = (
        view_of([report(event, number) for number in numbers], CategoryTreeConfig())
        for event, numbers in [("final", [1, 2]), ("final", [3, 4]), ("derby", [1, 2])]
    )
    for stories, expected in [(False, [1, 1]), (True, [1, 0.5])]:
        own, *theirs = (shared_layers(view, stories=stories) for view in (one, same, other))
        assert [ogm(own, each) for each in theirs] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["pbcf", "cbcf", "mbcf"])
def test_what_like_minded_readers_read_comes_first(name):
    chess, golf = ([report(e, n, e) for n in range(8)] for e in ("chess", "golf"))
    opera, ballet = report("opera", 0, "music"), report("ballet", 0, "music")
    reads = {"me": chess}
    for number in range(3):
        reads |= {f"player{number}": [*chess, opera], f"golfer{number}": [*golf, ballet]}
    engine = engine_with(reads, [*chess, *golf, opera, ballet])
    assert engine.scores("me", [ballet.id, opera.id], NOW, name)[0][0] == opera.id


@pytest.mark.parametrize("name", ["pbcf", "cbcf", "mbcf"])
@pytest.mark.parametrize("users", [0, 1, 3])
def test_strangers_lone_readers_and_unanalysed_articles_get_finite_scores(name, users):
    bare = replace(report("new", 0), analysis=None)
    for news in [*NEWS, bare], [bare]:
        engine = engine_with(histories(users), news)
        for user in "u0", "stranger":
            ids, scores = engine.scores(user, [document.id for document in news], NOW, name)
            assert len(ids) == len(news)
            assert np.isfinite(scores).all()
            assert engine.scores(user, [], NOW, name)[0] == []


def test_pbcfs_memory_is_about_the_same_with_ten_times_the_users():
    peaks = []
    for users in 110, 1100:
        engine = engine_with(histories(users, count=4))
        tracemalloc.start()
        engine.scores("u0", None, NOW, "pbcf")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
