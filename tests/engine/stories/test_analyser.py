from collections import Counter
from dataclasses import astuple, replace
from importlib.resources import files

import numpy as np
import pytest

from mynews.engine.stories.analyser import Analyser
from mynews.sources.files import read_articles
from tests.support.analysis import (
    DEFAULT,
    ENCODERS,
    LEXICAL,
    analyse,
    analyser_for,
    article,
    built_in,
    document_of,
    encoder,
)

SAMPLE = read_articles(files("mynews") / "data" / "demo" / "articles.jsonl")


def plain(analyses):
    return [[np.asarray(value).tolist() for value in astuple(each)] for each in analyses]


@pytest.fixture(scope="module")
def sample_analyses():
    return analyse(analyser_for(), *SAMPLE)


@pytest.mark.parametrize("name", ENCODERS)
def test_batching_changes_nothing(name):
    analyser = analyser_for(name)
    singly = [analyse(analyser, one)[0] for one in SAMPLE[:40]]
    assert plain(singly) == plain(analyse(analyser_for(name), *SAMPLE[:40]))


@pytest.mark.parametrize("window", [20, 10_000])
def test_a_restart_changes_nothing(window):
    unbroken = analyse(analyser_for(LEXICAL, window=window), *SAMPLE)
    earlier = [document_of(a, analysis=b) for a, b in zip(SAMPLE[:50], unbroken, strict=False)]
    restarted = analyser_for(LEXICAL, window=window)
    restarted.remember(earlier[-window:])
    assert plain(analyse(restarted, *SAMPLE[50:])) == plain(unbroken[50:])


def test_only_the_latest_articles_are_held():
    found = analyse(analyser_for(LEXICAL, window=10), *SAMPLE[:11], replace(SAMPLE[0], id="again"))
    assert found[-1].original == "again"


@pytest.mark.parametrize("name", ENCODERS)
def test_every_article_gets_a_unit_vector(name):
    analyser = analyser_for(name)
    titles = [
        "Ferry late",
        "港口罢工",
        "",
        "the",
        "🎉",
        "word " * 10_000,
        "".join(map(chr, range(20_000, 21_000))),
    ]
    vectors = np.array([found.vector for found in analyse(analyser, *map(article, titles))])
    assert (vectors.shape, vectors.dtype) == ((len(titles), analyser.dimensions), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_a_folder_brings_together_articles_that_share_no_word():
    filed = [
        ("Kampen endte uavgjort", "Fotball"),
        ("Treneren må gå", "Fotball"),
        ("Renten opp", "Penger"),
    ]
    articles = [article(title, tags=(folder,)) for title, folder in filed]
    match, coach, rates = (found.vector for found in analyse(analyser_for(LEXICAL), *articles))
    assert match @ coach > match @ rates + 0.05


class Narrow:
    """Like E5, it gives a cosine of about 0.8 even to unrelated texts."""

    name, dimensions = "narrow", 385

    def encode(self, texts):
        vectors = encoder(DEFAULT).encode(texts)
        return np.pad(vectors, ((0, 0), (0, 1)), constant_values=2) / np.float32(5**0.5)

    def knows(self, text):
        return True


def test_an_encoder_with_high_cosines_finds_nearly_the_same_stories(sample_analyses):
    filed = [replace(one, category="news") for one in SAMPLE]
    found = analyse(Analyser(Narrow(), built_in()), *filed)
    assert sum(a.story != b.story for a, b in zip(found, sample_analyses, strict=True)) <= 4


@pytest.mark.parametrize("subject", ["Port Averly", "Odile", "rent cap", "Halcyon", "Quillon"])
def test_the_demos_running_stories_are_threads(sample_analyses, subject):
    on_subject = [subject in one.title for one in SAMPLE]
    thread = sample_analyses[on_subject.index(True)].thread
    assert [analysis.thread == thread for analysis in sample_analyses] == on_subject


def test_the_demo_is_fiction_with_two_wire_copies_and_every_top_level(sample_analyses):
    assert all(one.extra["fiction"] and ".example/" in one.url for one in SAMPLE)
    assert Counter(Counter(a.original for a in sample_analyses).values())[2] == 2
    tops = {analysis.category.partition("/")[0] for analysis in sample_analyses}
    assert tops == {category.top for category in built_in().categories}
