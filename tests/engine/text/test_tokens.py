import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.domain.articles import Article
from mynews.engine.text.tokens import TERM_SPACE, article_terms, headline, stems, terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The dockers’ strike isn’t over", ["dockers", "strike"]),
        ("WHO warns US, who told us", ["who", "warns", "us", "told"]),
        ("Rates at 3.75% in Q3", ["rates", "3.75", "q3"]),
        ("L’été à Paris", ["paris"]),
        ("हिंदी समाचार की ख़बर", ["हिंदी", "समाचार", unicodedata.normalize("NFKC", "ख़बर")]),
        ("إضراب في الميناء", ["إضراب", "الميناء"]),
        ("Забастовка в порту", ["забастовка", "порту"]),
        ("항만 파업", ["항만", "파업"]),
        ("iPhone发布会。涨", ["iphone", "发布", "布会", "涨"]),
        ("スト中", ["スト", "ト中"]),
        ("น้ำท่วม", ["น้ํา", "าท่", "ท่ว", "วม"]),
        ("🎉 — …", []),
    ],
)
def test_words_are_found_in_any_script(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Dockers striking", "DOCKER strikes"),
        ("Société Générale", "societe generale"),
        ("café", unicodedata.normalize("NFD", "café")),
        ("Straße", "STRASSE"),
        ("İstanbul", "istanbul"),
        ("U.S. envoy", "US envoy"),
        ("Brady’s", "Brady"),
        ("ＮＨＫ", "nhk"),
        ("забастовка", "забастовки"),
        ("مُحَمَّد", "محمد"),
    ],
)
def test_spellings_of_one_word_are_one_term(one, other):
    assert terms(one).tolist() == terms(other).tolist() != []


def test_the_vowel_signs_of_hindi_tell_words_apart():
    assert terms("दिल").tolist() != terms("दाल").tolist()


def test_terms_never_change_because_they_are_stored():
    assert terms("port strike").tolist() == [89548, 468928]


@settings(derandomize=True, max_examples=300)
@given(st.text(st.characters()))
def test_words_stems_and_terms_match_one_for_one(text):
    found = terms(text)
    assert len(words(text)) == len(stems(text)) == len(found)
    assert ((found >= 0) & (found < TERM_SPACE)).all()


def test_an_article_is_its_title_and_then_its_lead():
    expected = terms("ferry late fog").tolist()
    assert article_terms(Article("a", "Ferry late", "Fog", body="Ignored")).tolist() == expected
    assert article_terms(Article("a", "Ferry late", body="Fog")).tolist() == expected


def test_a_long_article_has_few_terms():
    assert len(article_terms(Article("a", "word " * 50_000, body="word " * 50_000))) < 200


def test_chinese_articles_that_share_only_a_character_have_a_term_in_common():
    assert set(article_terms(Article("a", "股市"))) & set(article_terms(Article("b", "炒股")))


@pytest.mark.parametrize("title", ["Review - Night Ferry", "Dockers walk out at last - and why"])
def test_only_an_outlets_name_is_taken_off_a_title(title):
    assert headline(title) == title
