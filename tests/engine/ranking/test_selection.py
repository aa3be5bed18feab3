"""What an edition leaves out and adds, where a publisher's list does not."""

import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.formats import Format
from mynews.domain.reasons import Coverage, Exploring
from mynews.domain.times import DAY
from tests.support.documents import NOON, TOPICS, about, document, newsstand
from tests.support.engines import RANKERS, Install, count


def fan(*extras):
    install = Install([*newsstand(), *extras])
    install.read(*(f"chess-{n}" for n in range(20, 30)))
    return install


def chess(name, **fields):
    return [document(f"{name}-{n}", "chess", **fields) for n in range(12)]


@pytest.mark.parametrize("format", list(Format))
def test_a_format_stays_out_until_some_are_opened(format):
    other = Format.DEAL if format != Format.DEAL else Format.LIVE
    install = fan(*chess("odd", format=format.value), *chess("other", format=other.value))
    assert count("odd", install.ids(size=300)) == 0
    assert count("odd", install.ids(size=300, repeats=True)) == 12
    install.read("odd-0", "odd-1", "odd-2", "odd-3")
    assert count("odd", install.ids()) > 0
    assert count("other", install.ids(size=300)) == 0


@pytest.mark.parametrize("ranker", ["default", "newest"])
def test_a_rare_language_stays_out_until_it_is_opened(ranker):
    english = [document(f"{t}-{n}", t, language="en") for t in TOPICS for n in range(20)]
    install = Install([*english, *chess("finnish", language="fi"), *chess("unknown")])
    install.read("chess-0", "chess-1")
    ids = install.ids(size=300, ranker=ranker)
    assert (count("finnish", ids), count("unknown", ids)) == (0, 12)
    install.read("finnish-0")
    assert count("finnish", install.ids(size=300, ranker=ranker)) > 6


def test_a_common_language_drops_out_once_they_have_read_much_and_none_in_it():
    install = Install(
        document(f"{language}-{t}-{n}", t, language=language)
        for language in ("en", "fr")
        for t in TOPICS
        for n in range(10)
    )
    assert count("fr", install.ids(size=100)) > 0
    install.read(*(f"en-{topic}-{n}" for topic in TOPICS for n in range(6)))
    assert count("fr", install.ids(size=100)) == 0


def big_story(topic):
    return [document(f"big-{topic}-{n}", topic, story=topic, source=f"Paper {n}") for n in range(8)]


def test_the_days_biggest_stories_get_a_few_slots_whatever_the_reader_follows():
    topics = [topic for topic in TOPICS if topic != "chess"]
    edition = fan(*(report for topic in topics for report in big_story(topic))).edition()
    top = [pick for pick in edition if pick.why == Coverage(8, is_top_story=True)]
    assert 2 <= len(top) <= 5
    assert all(pick.id.startswith("big") and len(pick.also) == 7 for pick in top)
    assert count("chess", [pick.id for pick in edition]) >= 6


def test_many_reports_from_one_source_make_no_top_story():
    reports = [document(f"big-{n}", "comet", story="s", source="Wire") for n in range(8)]
    assert not any(isinstance(pick.why, Coverage) for pick in fan(*reports).edition())


def test_a_muted_top_story_stays_out():
    install = fan(*big_story("comet"))
    assert count("big", install.ids()) == 1
    install.act(ActionType.MUTE, "science")
    assert count("big", install.ids()) == 0


def test_on_a_thin_day_the_edition_is_short_and_a_publishers_list_is_not():
    unwanted = [topic for topic in TOPICS if topic != "chess"]
    install = Install([*about("chess", 15), *(d for t in unwanted for d in about(t, 12))])
    install.send(EventType.SHOWN, *(f"{t}-{n}" for t in unwanted for n in range(12)))
    install.read(*(f"chess-{n}" for n in range(15)))
    today = {"hours_old": -23}
    install.add(*(document(f"new-chess-{n}", "chess", **today) for n in range(3)))
    install.add(*(document(f"new-opera-{n}", "opera", **today) for n in range(25)))

    ids = install.ids(at=NOON + DAY)

    assert count("new-chess", ids) == 3
    assert len(ids) < 16
    assert len(install.ids(at=NOON + DAY, repeats=True)) == 20


@pytest.mark.parametrize("ranker", RANKERS)
def test_an_edition_is_empty_rather_than_repeat_itself(ranker):
    install = Install(newsstand(2))
    install.send(EventType.SHOWN, *install.ids(ranker=ranker), weight=0)
    assert install.ids(ranker=ranker) == []
    assert len(install.ids(ranker=ranker, repeats=True)) == 16


@pytest.mark.parametrize("explore", [0, 1, 3])
def test_exploration_can_be_turned_up_or_off(explore):
    edition = fan().edition(explore=explore)
    explored = [pick.id for pick in edition if isinstance(pick.why, Exploring)]
    assert (len(edition), len(explored), count("chess", explored)) == (20, explore, 0)
