"""Cosine thresholds hold for an encoder whose vectors all share a large component, as E5's do."""

import numpy as np
import pytest

from mynews.domain.events import ActionType
from mynews.engine.stories.analyser import Analyser
from tests.support.analysis import START, analyse, article, built_in, document_of, encoder
from tests.support.engines import Install

HEADLINES = [
    "England bowl out India to win the third Test cricket match",
    "Bakers revive an old rye bread recipe",
    "Parliament passes the rent cap bill by two votes",
    "Opera house cancels its winter season",
    "Carmaker recalls a million vehicles over faulty brakes",
]


class Narrow:
    """The default encoder, with unrelated texts at a cosine of about 0.75."""

    name, dimensions = "narrow", 384

    def knows(self, text):
        return True

    def encode(self, texts):
        vectors = encoder().encode(texts) + np.float32(np.sqrt(3 / 384))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@pytest.mark.parametrize("make", [encoder, Narrow])
def test_muting_a_typed_interest_leaves_the_other_subjects(make):
    articles = [article(title, id=title.split()[0]) for title in ["Cricket", *HEADLINES]]
    analyses = analyse(Analyser(make(), built_in()), *articles)
    typed, *news = (document_of(a, analysis=b) for a, b in zip(articles, analyses, strict=True))
    install, now = Install([typed, *news]), START.timestamp()
    install.read("Cricket", weight=0, at=now)
    install.act(ActionType.DESCRIBE, "Cricket", "Cricket", at=now)
    install.act(ActionType.MUTE, "//Cricket", at=now)
    assert sorted(install.ids(at=now)) == ["Bakers", "Carmaker", "Opera", "Parliament"]


def test_an_encoder_that_needs_no_calibration_keeps_its_vectors():
    [analysis] = analyse(Analyser(encoder(), built_in()), article(HEADLINES[0]))
    np.testing.assert_array_equal(analysis.vector, encoder().encode(HEADLINES[:1])[0])
