"""An edition's sections, the report that leads each story, and the share of each thread."""

from dataclasses import replace
from itertools import groupby

import pytest

from mynews.domain.events import ActionType
from mynews.domain.queries import Query
from mynews.domain.reasons import FollowedThread
from tests.support.documents import NOON, document, newsstand
from tests.support.engines import RANKERS, Install, count

FULL = "The harbour board met on Monday and voted to keep the port closed for repairs. " * 2


def fan(*extras):
    install = Install([*newsstand(), *extras])
    install.read(*(f"{topic}-{n}" for topic in ("chess", "comet") for n in range(24, 30)))
    return install


def saga(topic, stories=12, **fields):
    return [document(f"saga-{n}", topic, thread="saga", **fields) for n in range(stories)]


def report(id, hours_old=2, **fields):
    fields = {"summary": FULL, "source": id, "title": f"Final: {id}", **fields}
    return document(id, "chess", story="final", hours_old=hours_old, **fields)


def lead(*reports, reads=()):
    install = fan(*reports, *reads)
    install.read(*(each.id for each in reads))
    ids = {each.id for each in reports}
    [pick] = [pick for pick in install.edition(size=300) if pick.id in ids]
    assert {pick.id, *pick.also} == ids
    return pick.id


def test_sections_run_from_top_stories_to_something_different():
    big = [document(f"big-{n}", "budget", story="big", source=f"Outlet {n}") for n in range(6)]
    install = fan(*big, *saga("opera", 2))
    install.act(ActionType.THREAD, "saga-0", "follow")
    sections = {name: [*picks] for name, picks in groupby(install.edition(), lambda p: p.section)}
    names = list(sections)
    assert names[:2] == ["Top stories", "Following"]
    assert names[-1] == "Something different"
    assert sum(map(len, sections.values())) == 20  # so no heading comes twice
    interests = {node.name: node for node in install.engine.profile("ann", NOON).children}
    assert set(names[2:4]) == set(interests)
    for name, node in interests.items():
        topic = node.articles[0].partition("-")[0]
        assert all(pick.id.startswith(topic) for pick in sections[name])


def test_a_list_that_is_no_edition_has_no_sections():
    assert {pick.section for pick in fan().edition(repeats=True)} == {""}


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_thread_takes_two_slots_at_most(ranker):
    assert count("saga", fan(*saga("chess", hours_old=0.1)).ids(ranker=ranker, size=100)) <= 2


def test_the_rest_of_a_thread_is_told_why_it_was_left_out():
    picks, left_out = fan(*saga("chess")).engine.edition("ann", NOON, Query(size=300))
    assert count("saga", [pick.id for pick in picks]) == 2
    assert count("saga", left_out["Its thread had its share of the edition."]) == 10


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_followed_thread_gets_more_slots_whatever_its_subject(ranker):
    install = fan(*saga("opera"))
    install.act(ActionType.THREAD, "saga-0", "follow")
    picks = [pick for pick in install.edition(ranker=ranker) if pick.id.startswith("saga")]
    assert [pick.why for pick in picks] == [FollowedThread()] * 6


def test_a_followed_thread_misses_no_story_for_being_like_the_last():
    first = document("saga-0", "opera", thread="saga", hours_old=9)
    second = replace(first, id="saga-1", analysis=replace(first.analysis, story="2", original="2"))
    install = fan(first, second)
    install.read("saga-0")
    assert "saga-1" not in install.ids(size=300)
    install.act(ActionType.THREAD, "saga-0", "follow")
    assert "saga-1" in install.ids()


def test_following_overrides_a_mute_but_not_a_rule():
    install = fan(*saga("opera", 3))
    install.act(ActionType.THREAD, "saga-0", "follow")
    install.act(ActionType.MUTE, "entertainment")
    assert (count("saga", install.ids()), count("opera", install.ids(size=300))) == (3, 0)
    install.act(ActionType.WORD_RULE, "opera", "never")
    assert count("saga", install.ids()) == 0


def test_enough_of_a_thread_leaves_its_subject_alone():
    install, other = fan(*saga("chess")), fan(*saga("chess"))
    install.act(ActionType.THREAD, "saga-0", "enough")
    assert count("saga", install.ids(size=300)) == 0
    ids = [f"chess-{n}" for n in range(10)]
    assert install.rank("ann", ids) == other.rank("ann", ids)


def test_only_a_later_story_in_a_thread_that_was_read_is_an_update():
    thread = [document(f"saga-{age}", "chess", thread="saga", hours_old=age) for age in (1, 5, 9)]
    install = fan(*thread)
    install.read("saga-5")
    updates = {pick.id: pick.update for pick in install.edition(size=60)}
    assert [id for id in updates if updates[id]] == ["saga-1"]
    assert "saga-9" in updates


def test_the_latest_full_report_leads():
    assert lead(report("early", 20), report("late", 3), report("bare", 2, summary="")) == "late"


def test_a_live_page_does_not_lead_even_for_a_reader_who_opens_them():
    opened = [document(f"live-{n}", "chess", format="live") for n in range(3)]
    assert lead(report("live", 1, format="live"), report("old", 20), reads=opened) == "old"


def test_a_preview_does_not_lead_a_report_of_what_happened():
    preview = report("preview", 4, title="Final set to start at noon")
    assert lead(preview, report("result", 3, title="Final called off", summary="")) == "result"


@pytest.mark.parametrize("liked", ["Courier", "Gazette"])
def test_a_source_that_the_reader_likes_leads(liked):
    reads = [document(f"read-{n}", "opera", source=liked) for n in range(5)]
    assert lead(report("Courier"), report("Gazette"), reads=reads) == liked
