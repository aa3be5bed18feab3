from dataclasses import replace

import pytest

from mynews.engine.stories.categories import Category, Taxonomy
from tests.support.analysis import ENCODERS, analyse, analyser_for, article, built_in

FINNISH = "Ilta päättyi ja kaikki lähtivät kotiin myöhään"
HOBBIES = Taxonomy(
    (
        Category("games/chess", ("Grandmaster wins the endgame", "A new opening gambit")),
        Category("games/bridge", ("Bidding a grand slam in spades",)),
        Category("garden", ("When to prune roses", "Sowing tomato seeds")),
    )
)


@pytest.fixture(params=ENCODERS)
def name(request):
    return request.param


def category(name, *text, taxonomy=None, **fields):
    return analyse(analyser_for(name, taxonomy), article(*text, **fields))[0].category


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Second seed loses in three sets at Wimbledon", "sport/tennis"),
        ("Inflation slows as the economy stalls", "business/economy"),
        ("Astronauts prepare for a flight round the Moon", "science/space"),
        ("Voters head to the polls in a snap election", "politics/elections"),
        ("Band’s second album is their best", "entertainment/music"),
        ("Le sélectionneur dévoile son équipe pour la coupe", "sport/general"),
        ("央行下调利率，股市上涨", "business/general"),
    ],
)
def test_an_article_is_filed_by_its_text(name, title, expected):
    assert category(name, title) == expected


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ({"tags": ("Sports",)}, "sport/general"),
        ({"tags": ("News/Tennis",)}, "sport/tennis"),
        ({"tags": ("Wirtschaft & Finanzen",)}, "business/general"),
        ({"url": "https://news.example/health/2026/ilta"}, "health/general"),
        ({"url": "https://news.example/news/technology-5512"}, "technology/general"),
        ({"url": "https://sport.news.example/ilta"}, "sport/general"),
        ({"url": "https://news.example/health-minister?from=/sport/"}, "world/other"),
    ],
)
def test_tags_and_links_carry_an_unknown_language(name, evidence, expected):
    assert category(name, FINNISH, **evidence) == expected


def test_plain_text_outweighs_a_catch_all_folder(name):
    title = "Second seed loses tennis semi-final at Wimbledon"
    assert category(name, title, tags=("World",)) == "sport/tennis"


@pytest.mark.parametrize("title", [FINNISH, "", "2026-03-02", "asdf qwer", "ᚠᚢᚦ ᚨᚱᚲ"])
def test_an_article_that_tells_nothing_goes_to_the_fallback(name, title):
    assert category(name, title) == built_in().fallback


def test_a_given_category_is_kept_and_only_the_subjects_are_encoded(name):
    def encode_examples(*arguments):
        assert "Canada news" in repr(arguments)
        return built_in().encode_examples(*arguments)

    taxonomy = replace(built_in(), encode_examples=encode_examples)
    assert category(name, "Wimbledon final", category="My Desk", taxonomy=taxonomy) == "My Desk"


def test_a_users_taxonomy_replaces_ours(name):
    titles = ["Young grandmaster shines", "Roses that flower all summer", FINNISH]
    found = [category(name, title, taxonomy=HOBBIES) for title in titles]
    assert found == ["games/chess", "garden", "general"]
