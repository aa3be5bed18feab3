import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mynews.engine.text.labels import label
from mynews.engine.text.tfidf import Frequencies

NONE = Frequencies()


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        (
            [
                "Five passes from Tom Brady lift Buccaneers",
                "Why the Buccaneers still need Tom Brady",
                "Brady’s late drive saves the day for Buccaneers",
            ],
            "Tom Brady, Buccaneers",
        ),
        (["Bank Holds Interest Rates Again", "Why interest rates may fall"], "Interest rates"),
        (["New iPhone goes on sale", "Is the iPhone too dear?"], "iPhone"),
        (["Queues for Covid-19 jabs", "What Covid-19 did to us"], "Covid-19"),
        (["La grève à l’aéroport continue", "L'aéroport fermé lundi"], "Aéroport"),
        (["昆明火车站发生袭击", "探访昆明火车站"], "昆明火车站"),
        (["House prices fall for a third month"], "House prices"),
    ],
)
def test_a_label_is_what_the_headlines_share_in_their_own_spelling(titles, expected):
    assert label(titles, NONE) == expected


def test_a_stock_word_is_no_label_even_if_it_is_all_they_share():
    assert "year" not in label(["A good year for otters", "Chess had a bad year"], NONE).lower()


def test_an_outlets_name_is_no_label():
    titles = ["Otters are back in the river - Parallax", "Why we all love the otters - Parallax"]
    assert label(titles, NONE) == "Otters"


@pytest.mark.parametrize("titles", [[], [""], ["It is what it is", "!!!"]])
def test_headlines_without_words_have_no_label(titles):
    assert label(titles, NONE) == ""


@settings(derandomize=True, max_examples=300)
@given(st.lists(st.text() | st.text("abAİ's’-. 1港口น้ำ", max_size=20), max_size=4))
def test_any_headlines_can_be_labelled_briefly(titles):
    assert label(titles, NONE).count(", ") <= 1
