import pytest

from mynews.sources.language import foreign_share
from tests.support.analysis import DEFAULT, encoder

ENGLISH = [
    "Dockers walk out over automated cranes",
    "Djokovic outlasts Tsitsipas",
    "Los Angeles and Des Moines vie for El Niño study",
    "Beyoncé’s café tour",
    "Die Hard star at MIT",
    "What 加油 means to the people of Hong Kong",
]
FOREIGN = [
    "Les dockers se mettent en grève",
    "Hafenarbeiter streiken gegen neue Kräne",
    "Los estibadores van a la huelga",
    "Havenarbeiders staken voor meer loon",
    "Dokerzy strajkują w porcie i nie chcą się poddać",
    "Забастовка докеров",
    "码头工人罢工",
    "बंदरगाह पर हड़ताल",
]


@pytest.mark.parametrize("text", ENGLISH + FOREIGN)
def test_the_default_encoder_knows_only_english(text):
    assert encoder(DEFAULT).knows(text) == (text in ENGLISH)


def test_the_vocabulary_settles_a_headline_without_function_words():
    assert not encoder(DEFAULT).knows("Gobierno aprueba nuevos presupuestos generales")


def test_foreign_headlines_are_counted_without_a_model():
    assert [foreign_share(titles) for titles in (ENGLISH, FOREIGN, [])] == [0, 1, 0]
