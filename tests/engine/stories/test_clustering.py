import random
from dataclasses import replace

import pytest

from mynews.sources.models.encoders import LEXICAL
from tests.support.analysis import ENCODERS, analyse, analyser_for, article, stories, threads

STRIKE = ("Dockers walk out at Port Averly", "A strike over automated cranes has shut the port.")
TALKS = ("Port Averly dockers begin strike", "Talks on automated cranes broke down overnight.")
TENNIS = ("Qualifier reaches Lindmere final", "Sorrel Vance beat the top seed in three sets.")


@pytest.fixture(params=ENCODERS)
def analyser(request):
    return analyser_for(request.param)


def test_reports_of_one_event_are_one_story(analyser):
    found = analyse(analyser, article(*STRIKE), article(*TENNIS), article(*TALKS, hour=20))
    assert stories(found) == [0, 1, 0]
    assert len({analysis.original for analysis in found}) == 3


def test_what_follows_days_later_is_another_story_of_the_thread(analyser):
    deal = "Port Averly dockers vote for a pay deal", "The cranes will be phased in over ten years."
    early = article(*STRIKE), article(*TALKS, hour=2), article(*TENNIS)
    found = analyse(analyser, *early, article(*deal, hour=96))
    assert (stories(found), threads(found)) == ([0, 0, 1, 2], [0, 0, 1, 0])
    assert found[2].thread == found[2].story


def test_a_hundred_outlets_headlines_on_one_event_are_one_story(analyser):
    chance = random.Random(0)
    parts = (
        ["Dockers", "Port workers", "Union members", "Crane crews", "Thousands of dockers"],
        ["walk out", "go on strike", "begin a strike", "down tools", "stop work"],
        ["at Port Averly", "in Averly", "at Averly's port", "at the Averly docks"],
        ["over automation", "over automated cranes", "as talks collapse", "in row over jobs", ""],
    )
    titles = [" ".join(map(chance.choice, parts)) for _ in range(100)]
    reports = [article(title, hour=n / 20) for n, title in enumerate(titles)]
    found = stories(analyse(analyser, *reports, article(TENNIS[0], hour=5)))
    assert max(map(found.count, found)) >= 95
    assert found.count(found[-1]) == 1


def test_two_countries_case_counts_are_two_stories(analyser):
    counts = [
        ("Varenia reports 471 new measles cases", "Eight more people have died in Varenia."),
        ("Ostmark's measles cases rise by 1,045", "The health institute in Ostmark gave the toll."),
    ]
    assert stories(analyse(analyser, *(article(*each) for each in counts))) == [0, 1]


def test_two_episodes_of_a_podcast_are_two_stories(analyser):
    episodes = [
        ("Deep Water 212: Sorrel Vance on nerves", "This week we talk to Sorrel Vance."),
        ("Deep Water 213: Ida Fenn on trams", "This week we talk to Ida Fenn."),
    ]
    both = [article(*each, source="Deep Water", hour=24 * n) for n, each in enumerate(episodes)]
    assert stories(analyse(analyser, *both)) == [0, 1]


def test_a_report_that_arrives_late_finds_its_story(analyser):
    assert stories(analyse(analyser, article(*TALKS, hour=20), article(*STRIKE))) == [0, 0]


def test_the_same_words_a_year_later_are_another_story(analyser):
    assert stories(analyse(analyser, article(*STRIKE), article(*STRIKE, hour=8760))) == [0, 1]


def test_an_outlets_own_follow_up_joins_its_story(analyser):
    both = article(*STRIKE, source="Herald"), article(*TALKS, source="Herald", hour=20)
    assert stories(analyse(analyser, *both)) == [0, 0]


def test_wire_copies_name_the_first_of_them(analyser):
    wire = article(*STRIKE)
    copies = [article(STRIKE[0], f"{STRIKE[1]} (Meridian)", hour=hour) for hour in (1, 30)]
    assert {analysis.original for analysis in analyse(analyser, wire, *copies)} == {wire.id}


@pytest.mark.parametrize("source", ["Herald", ""])
@pytest.mark.parametrize(
    ("titles", "hours_apart"),
    [
        (["Your morning briefing"] * 3, 24),
        (["Markets at the close"] * 3, 24),
        (["Prize quiz, Monday", "Prize quiz, Tuesday", "Prize quiz, Wednesday"], 0),
        (["Cryptic crossword 1,412", "Cryptic crossword 1,413", "Cryptic crossword 1,414"], 0),
    ],
)
def test_issues_of_a_recurring_column_stay_apart(analyser, titles, hours_apart, source):
    issues = [
        article(title, "All you need to start the day.", source=source, hour=i * hours_apart)
        for i, title in enumerate(titles)
    ]
    assert stories(analyse(analyser, *issues)) == [0, 1, 2]


@pytest.mark.parametrize(
    "titles",
    [
        ["Skerrow flood death toll rises to 12", "Skerrow flood death toll rises to 30"],
        ["Bronze Age boat found beneath supermarket car park"] * 2,
    ],
)
def test_a_headline_that_an_outlet_updates_or_repeats_is_no_column(analyser, titles):
    both = [article(title, source="Herald", hour=20 * i) for i, title in enumerate(titles)]
    assert stories(analyse(analyser, *both)) == [0, 0]


def test_an_outlets_boilerplate_joins_nothing(analyser):
    plea = "Subscribe to the Averly Herald for unlimited access to independent local journalism."
    titles = [STRIKE[0], TENNIS[0], "Otters return to the river"]
    found = analyse(analyser, *(article(title, plea, source="Herald") for title in titles))
    assert stories(found) == [0, 1, 2]


def test_a_day_on_one_subject_is_not_one_story(analyser):
    events = [
        "schools to stay shut until autumn",
        "airline asks for a bailout",
        "vaccine trial begins in volunteers",
        "football season is abandoned",
        "care homes run short of masks",
        "oil price falls below zero",
    ]
    found = analyse(analyser, *(article(f"Coronavirus: {event}") for event in events))
    assert stories(found) == list(range(len(events)))


@pytest.mark.parametrize(
    "titles",
    [
        ["码头工人罢工导致港口停运", "央行宣布下调存款利率", "港口码头工人罢工进入第二天"],
        [
            "Les dockers du port d’Averly sont en grève",
            "La banque centrale baisse ses taux",
            "Deuxième jour de grève pour les dockers d’Averly",
        ],
    ],
)
def test_stories_are_found_in_languages_the_encoder_does_not_know(analyser, titles):
    assert stories(analyse(analyser, *map(article, titles))) == [0, 1, 0]


def test_articles_without_words_share_no_story(analyser):
    assert stories(analyse(analyser, article("…", id="a"), article("…", id="b"))) == [0, 1]


def test_an_edited_article_keeps_its_story(analyser):
    second = article(*TALKS)
    before = analyse(analyser, article(*STRIKE), second)
    edited = replace(second, title=TENNIS[0], summary=TENNIS[1])
    assert stories(before + analyse(analyser, edited)) == [0, 0, 0]


def test_a_readers_own_text_joins_no_story_and_attracts_none(analyser):
    found = analyse(analyser, article(*STRIKE, id="note"), feeds=frozenset())
    found += analyse(analyser, article(*STRIKE))
    found += analyse(analyser, article(*STRIKE, id="another note"), feeds=frozenset())
    assert stories(found) == [0, 1, 2]


def test_a_forgotten_article_attracts_nothing(analyser):
    found = analyse(analyser, article(*STRIKE, id="gone"))
    analyser.forget(["gone", "never seen"])
    assert stories(found + analyse(analyser, article(*STRIKE))) == [0, 1]


def test_a_story_id_does_not_give_away_its_first_article(analyser):
    [found] = analyse(analyser, article(*STRIKE, id="https://private.example/secret"))
    assert found.story.isalnum()
    assert len(found.story) == 16


def test_undated_articles_sent_together_form_the_same_stories_on_a_slow_machine():
    chance = random.Random(0)
    words = ["".join(chance.choices("bdfgklmnprtvz", k=6)) for _ in range(60)]
    titles = [" ".join(chance.sample(words, 5)) for _ in range(300)]

    def placed(seconds_each):
        sent = [
            article(title, id=str(n), hour=n * seconds_each / 3600)
            for n, title in enumerate(titles)
        ]
        return stories(analyse(analyser_for(LEXICAL), *sent, dated=False))

    assert placed(10) == placed(0.1)
