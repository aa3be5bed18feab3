"""The paper's map against its equations, written out slowly."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from wordfreq import word_frequency

from mynews.papers.ngram_map import LITERAL, REPAIRED, NgramMap, points, prepare
from mynews.papers.som_training import train
from mynews.papers.word_space import Context, Corpus
from tests.support.newswire import stories

TEXTS = ["oil price fall oil price fall", "wheat price price rally", "oil price fall", "wheat"]
WEIGHTS = [1.0, 0.5, 3.0, 2.0]
BOTH = pytest.mark.parametrize("settings", [LITERAL, REPAIRED], ids=["literal", "repaired"])


def small_context():
    return Context(Corpus([*TEXTS, "chess price"]), np.arange(4), np.array(WEIGHTS))


def wire_context():
    articles = stories(oil=4, grain=4) + stories(100, oil=20, grain=20, chess=20)
    return Context(Corpus(f"{a.title} {a.body}" for a in articles), np.arange(8), np.ones(8))


@pytest.mark.parametrize("general", [True, False])
def test_weights_follow_equations_2_to_6(general):
    context = small_context()
    pf = Counter()
    for text, weight in zip(TEXTS, WEIGHTS, strict=True):
        words = text.split()
        for start in range(max(len(words) - 2, 1)):
            pf[tuple(words[start : start + 3])] += weight

    def rarity(word):
        if general:
            return -math.log(word_frequency(word, "en"))
        return context.corpus.idf[context.corpus.words.index(word)]

    raw = {gram: count * sum(map(rarity, gram)) for gram, count in pf.items()}
    expected = sorted(
        (sorted(set(gram)), (w / max(raw.values())) ** 0.7) for gram, w in raw.items()
    )

    cloud = points(context, n=3, alpha=0.7, general_english=general)
    names = np.array(context.corpus.words)[cloud.axes]
    grams = [sorted(names[row > 0]) for row in cloud.grams.toarray()]
    found = sorted(zip(grams, cloud.weights, strict=True))
    assert [gram for gram, _ in found] == [gram for gram, _ in expected]
    assert [w for _, w in found] == pytest.approx([w for _, w in expected], rel=1e-3)


def test_a_literal_point_has_its_weight_on_each_of_its_words():
    _, _, inputs, _ = prepare(small_context(), LITERAL)
    weights = points(small_context(), LITERAL.n, LITERAL.alpha, general_english=True).weights
    assert [set(row[row > 0]) for row in inputs.toarray()] == [{weight} for weight in weights]


@BOTH
@pytest.mark.parametrize("rate", [0.1, 0.95], ids=["usual", "scales underflow"])
def test_lazy_training_equals_equation_7_and_the_adaptation_rule(settings, rate):
    _, start, inputs, schedule = prepare(wire_context(), replace(settings, side=4, rate=rate))
    # Units that start from the same point would tie, and rounding would then choose the winner.
    start += np.random.default_rng(0).random(start.shape) / 100
    units, dense = start.copy(), inputs.toarray()
    grid = np.array([(row, column) for row in range(4) for column in range(4)])
    for point, zeta, sigma in zip(schedule.order, schedule.rates, schedule.sigmas, strict=True):
        best = np.linalg.norm(dense[point] - units, axis=1).argmin()
        h = np.exp(-((grid - grid[best]) ** 2).sum(axis=1) / (2 * sigma**2))
        units += zeta * h[:, None] * (dense[point] - units)
    np.testing.assert_allclose(train(start, inputs, schedule), units, atol=1e-9)


@BOTH
def test_similarity_is_the_cosine_between_a_document_and_a_unit(settings):
    grams = NgramMap(wire_context(), settings)
    document = grams.documents[[9]].toarray()[0]
    expected = [document @ m / np.linalg.norm(document) / np.linalg.norm(m) for m in grams.units]
    np.testing.assert_allclose(grams.cosines(np.array([9]))[0], expected, atol=1e-6)


def test_the_map_is_nearer_to_both_its_topics_than_to_another():
    scores = NgramMap(wire_context()).cosines(np.arange(8, 68)).max(axis=1)
    assert scores[:40].min() > scores[40:].max()


def test_figures_and_stop_words_are_no_axes_and_forms_of_a_word_share_one():
    assert Corpus(["The 1,200 Farmers and a farmer", "", "G7"]).words == ["farmers", "g7"]
