import numpy as np
import pytest

from mynews.filtering.document_map import DocumentMap, Texts
from mynews.papers.word_space import Corpus


def test_texts_compare_by_words_and_meaning_or_by_words_where_meaning_is_unknown():
    corpus = Corpus(["oil", "petrol", "нефть", "нефть"])
    texts = Texts.of(corpus.tfidf, np.array([[1, 0], [1, 0], [0, 0], [0, 0]], np.float32))
    expected = [[1, 0.5, 0, 0], [0.5, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]]
    np.testing.assert_allclose(texts.cosines(texts), expected, atol=1e-6)


@pytest.mark.parametrize("copies", [1, 2, 50])
def test_a_subject_keeps_its_unit_however_many_documents_another_has(copies):
    corpus = Corpus(["wheat harvest", *["oil tanker"] * copies])
    texts = Texts.of(corpus.tfidf)
    interests = DocumentMap(texts, np.ones(1 + copies))
    np.testing.assert_allclose(np.linalg.norm(interests.units, axis=1), 1, atol=1e-5)
    assert interests.cosines(texts).max(axis=1).min() > 0.95
