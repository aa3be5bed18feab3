import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from mynews.engine.text.tfidf import Frequencies, sketch
from mynews.engine.text.tokens import terms

TEXTS = ["port strike port talks", "port ferry late", "chess final", "strike talks end strike"]


def counted(texts):
    frequencies = Frequencies()
    for text in texts:
        frequencies.add(terms(text))
    return frequencies


def test_weights_equal_scikit_learns():
    theirs = TfidfVectorizer(analyzer=lambda text: terms(text).tolist(), sublinear_tf=True)
    for text, row in zip(TEXTS, theirs.fit_transform(TEXTS).toarray(), strict=True):
        assert counted(TEXTS).weigh(terms(text))[1] == pytest.approx(row[row > 0])


def test_a_text_without_words_has_no_weights():
    assert [len(part) for part in counted(TEXTS).weigh(terms("the"))] == [0, 0]


def test_removing_a_document_undoes_adding_it():
    frequencies, ids = counted(TEXTS), terms(" ".join(TEXTS))
    frequencies.remove(terms(TEXTS[0]))
    assert (frequencies.idf(ids) == counted(TEXTS[1:]).idf(ids)).all()


def test_restored_frequencies_give_the_same_weights():
    frequencies, ids = counted(TEXTS), terms("port chess unseen strike").reshape(2, 2)
    restored = Frequencies()
    restored.load(frequencies.state())
    assert (restored.idf(ids) == frequencies.idf(ids)).all()


def test_sketches_keep_cosines():
    weights = np.full(20, 20**-0.5, np.float32)
    errors = [
        sketch(ids, weights, 384) @ sketch(ids + 20 - shared, weights, 384) - shared / 20
        for shared in range(21)
        for ids in np.arange(0, 1_000_000, 50_000)[:, None] + np.arange(20) + 97 * shared
    ]
    assert abs(np.mean(errors)) < 0.01
    assert np.std(errors) < 384**-0.5
