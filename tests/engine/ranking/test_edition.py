from collections import Counter
from datetime import timedelta

import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.times import DAY, HOUR
from tests.support.documents import NOON, about, document, newsstand
from tests.support.engines import Install, count


def strike(id, **fields):
    return document(id, "harbour", story="strike", **fields)


def test_eight_sport_reads_lean_the_edition_to_sport_but_leave_other_news():
    install = Install(newsstand())
    install.read(*(f"{topic}-{n}" for topic in ("chess", "rugby") for n in range(4)))
    ids = install.ids()
    assert len(ids) == 20
    assert 9 <= count("chess", ids) + count("rugby", ids) < 20


def test_a_new_reader_gets_fresh_varied_news_led_by_what_is_widely_covered():
    reports = [strike(f"strike-{n}", source=f"Outlet {n}", hours_old=3) for n in range(5)]
    install = Install([*newsstand(), *reports])
    first, *others = install.edition()
    assert {first.id, *first.also} == {report.id for report in reports}
    assert first.reason == "A top story, covered by 5 sources."
    assert len({pick.id.partition("-")[0] for pick in others}) == 8
    assert all(int(pick.id.partition("-")[2]) < 10 for pick in others)


def test_one_busy_source_does_not_dominate():
    flood = [document(f"flood-{n}", f"world/{n}", source="Flood", hours_old=0) for n in range(400)]
    ids = Install([*newsstand(), *flood]).ids()
    assert count("flood", ids) <= 7


def test_a_story_with_hundreds_of_reports_takes_one_slot():
    reports = [strike(f"strike-{n}", source=f"Outlet {n}") for n in range(500)]
    ids = Install([*newsstand(), *reports]).ids()
    assert (len(ids), count("strike", ids)) == (20, 1)


def test_a_near_copy_of_a_read_is_never_offered():
    install = Install([document("wire", "comet"), document("copy", "comet", original="wire")])
    install.read("wire")
    assert install.ids() == []
    assert install.ids(variety=False) == ["copy"]


def test_a_publishers_list_has_a_later_report_as_an_update_but_none_from_the_same_round():
    install = Install([*newsstand(), strike("first", hours_old=30), strike("rival", hours_old=29)])
    install.read("first", at=NOON - 28 * HOUR)
    assert "rival" not in install.ids(repeats=True)
    install.add(strike("deal", hours_old=1))
    [deal] = [pick for pick in install.edition(repeats=True) if pick.id == "deal"]
    assert deal.update
    assert deal.also == ("rival",)
    assert not {"deal", "rival"} & set(install.ids())


def test_a_rewording_is_no_update():
    install = Install([*newsstand(), strike("first", hours_old=3)])
    install.read("first", at=NOON - 2 * HOUR)
    install.add(strike("reworded", hours_old=1))
    assert "reworded" not in install.ids(repeats=True)


def test_updates_do_not_crowd_out_new_stories():
    install = Install(newsstand())
    for n in range(12):
        install.add(document(f"old-{n}", "chess", story=f"match {n}", hours_old=48))
        install.read(f"old-{n}", at=NOON - 47 * HOUR)
        install.add(document(f"chess-new-{n}", "chess", story=f"match {n}"))
    assert 1 <= count("chess-new", install.ids(repeats=True)) <= 4


def test_a_separated_article_gets_its_own_slot_until_it_is_rejoined():
    install = Install([strike("a"), strike("b")])
    install.act(ActionType.SEPARATE, "b")
    assert sorted(install.ids()) == ["a", "b"]
    install.act(ActionType.REJOIN, "b")
    assert len(install.ids()) == 1


def test_what_was_shown_and_passed_over_gives_way():
    install = Install(newsstand())
    first = install.ids(repeats=True)
    install.send(EventType.SHOWN, *first, request_id="morning")
    assert len(set(first) & set(install.ids(repeats=True))) < 8


def test_the_edition_is_not_empty_while_unread_articles_exist_however_old():
    old = about("opera", 30, hours_old=5000)
    recent = about("chess", 40)
    install = Install([*old, *recent], fewest_live=20)
    assert install.engine.live < 70
    install.read(*(article.id for article in recent), weight=0)
    live = install.engine.live
    assert count("opera", install.ids(size=30)) == 30
    assert install.engine.live == live


def test_an_edition_of_the_past_comes_from_the_archive():
    install = Install([*about("opera", 30, hours_old=5000), *about("chess", 400)], fewest_live=20)
    ids = install.ids(at=NOON - 100 * DAY)
    assert count("opera", ids) == len(ids) == 20


def test_a_dated_article_is_withheld_until_its_time_and_an_undated_one_is_not():
    later = {"hours_old": -2}
    install = Install(
        [document("dated", "comet", **later), document("no", "opera", dated=False, **later)]
    )
    assert install.ids() == ["no"]
    assert "dated" in install.ids(at=NOON + 2 * HOUR)


def test_a_feed_reaches_only_its_subscribers_in_slots_coverage_and_counts():
    private = strike("private", source="Members", feeds=frozenset({7}))
    public = [strike(f"public-{n}", source=f"Daily {n}") for n in range(6)]
    install = Install([*public, private])
    install.act(ActionType.SUBSCRIBE, "7", user="bob")
    [mine], [theirs] = install.edition(), install.edition("bob")
    assert {mine.id, *mine.also} == {report.id for report in public}
    assert (mine.why.sources, theirs.why.sources, len(theirs.also)) == (6, 7, 6)
    assert install.rank("ann", ["private"], NOON) == []
    install.act(ActionType.UNSUBSCRIBE, "7", user="bob")
    assert install.edition("bob") == [mine]


def test_an_article_ranks_on_its_words_until_it_is_analysed():
    install = Install([*newsstand(), document("read", "chess", title="Carlsen wins blitz title")])
    install.read("read")
    install.add(
        document("alike", "chess", title="Carlsen to defend blitz title", analysis=None),
        document("unlike", "chess", title="Library opens on Sundays", analysis=None),
    )
    ranked = install.rank("ann", ["unlike", "alike"], NOON)
    assert [pick.id for pick in ranked] == ["alike", "unlike"]
    assert ranked[0].score > ranked[1].score


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"categories": ("sport",)}, {"chess": 30, "rugby": 30}),
        ({"categories": ("sport/chess", "spo")}, {"chess": 30}),
        ({"categories": ("science",), "sources": ("outlet 5",)}, {"comet": 5}),
        ({"categories": ("science",), "max_age": timedelta(hours=3)}, {"comet": 3}),
        ({"categories": ("science",), "exclude": ("comet-0", "unknown")}, {"comet": 29}),
    ],
)
def test_filters(query, expected):
    ids = Install(newsstand()).ids(size=100, **query)
    assert Counter(id.partition("-")[0] for id in ids) == expected
