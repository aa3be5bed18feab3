from dataclasses import replace

import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.overrides import Override, OverrideAction
from mynews.domain.queries import Query
from mynews.domain.times import moment
from mynews.engine.ranking.query_filters import page_key
from tests.support.documents import NOON, about, document, newsstand
from tests.support.engines import RANKERS, Install


def override(install, action, id, created=NOON, **fields):
    (old,) = install.archive.documents([id])
    new = Override(id, OverrideAction(action), moment(created), **fields)
    install.add(replace(old, overrides=(*old.overrides, new)))


@pytest.fixture
def install():
    wire = [document(f"wire-{n}", "budget", story="wire", source=f"Wire {n}") for n in range(4)]
    install = Install([*newsstand(), *wire])
    install.read(*(f"chess-{number}" for number in range(5)))
    return install


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("variety", [True, False])
def test_every_ranker_obeys(install, ranker, variety):
    query = {"ranker": ranker, "variety": variety, "repeats": True}
    hidden, expired = install.ids(**query)[:2]
    override(install, "hide", hidden)
    override(install, "expire", expired)
    before = install.ids(**query)
    assert not {hidden, expired} & set(before)
    pinned, boosted = [id for id in install.ids(size=200, **query) if id not in before][:2]
    override(install, "pin", pinned, position=3)
    override(install, "boost", boosted, factor=1000)
    assert install.ids(**query) == [boosted, *before[:2], pinned, *before[2:18]]


def test_a_boost_brings_an_article_from_beyond_the_page_to_its_share_of_the_way(install):
    query = {"ranker": "centroid", "variety": False}
    order = install.ids(size=200, **query)
    override(install, "boost", order[59], factor=4)
    override(install, "boost", order[99], factor=4)
    first = install.ids(**query)
    assert first == [*order[:14], order[59], *order[14:19]]
    assert install.ids(earlier=tuple(map(page_key, first)), **query).index(order[99]) == 4


def test_a_pin_counts_its_position_across_pages(install):
    override(install, "pin", "opera-29", position=12)
    first = install.ids(size=10, repeats=True)
    second = install.ids(size=10, repeats=True, earlier=tuple(map(page_key, first)))
    assert [*first, *second].index("opera-29") == 12


def test_of_two_pins_for_one_place_the_later_has_it(install):
    override(install, "pin", "opera-28", position=0)
    override(install, "pin", "opera-29", NOON + 1, position=0)
    override(install, "pin", "opera-27", NOON + 2, position=1)
    assert install.ids(repeats=True)[:3] == ["opera-29", "opera-28", "opera-27"]


def test_a_pinned_report_leads_its_story_and_two_both_stand_except_in_an_edition(install):
    override(install, "pin", "wire-2", position=0)
    override(install, "boost", "wire-0", factor=1000)
    first, *rest = install.edition(size=300, repeats=True)
    assert (first.id, sorted(first.also)) == ("wire-2", ["wire-0", "wire-1", "wire-3"])
    assert not any(pick.id.startswith("wire") for pick in rest)
    override(install, "pin", "wire-3", position=1)
    picks = install.edition(repeats=True)
    assert [pick.id for pick in picks[:2]] == ["wire-2", "wire-3"]
    assert sorted(id for pick in picks for id in pick.also) == ["wire-0", "wire-1"]
    assert [id for id in install.ids() if id.startswith("wire")] == ["wire-2"]


def test_a_pin_yields_to_reads_rules_and_filters(install):
    for id in ("chess-0", "opera-29"):
        override(install, "pin", id, position=0)
    assert "chess-0" not in install.ids(repeats=True)
    assert "opera-29" not in install.ids(repeats=True, categories=("sport",))
    install.act(ActionType.WORD_RULE, "opera", "never")
    assert "opera-29" not in install.ids(repeats=True)
    assert install.rank("ann", ["opera-29", "comet-1"])[-1].id == "opera-29"


def test_an_edition_has_a_pin_under_its_own_heading_and_only_once(install):
    override(install, "pin", "opera-29", position=5)
    first = install.edition()[0]
    assert (first.id, first.section) == ("opera-29", "Editors' picks")
    install.send(EventType.SHOWN, "opera-29")
    assert "opera-29" not in install.ids()


def test_read_next_has_a_pin_however_unlike_it_is(install):
    override(install, "pin", "opera-29", position=1)
    assert install.engine.read_next("comet-0", None, NOON, Query())[1].id == "opera-29"


def test_coverage_does_not_count_a_hidden_report(install):
    override(install, "hide", "wire-0")
    (story,) = (pick for pick in install.edition("new") if pick.id.startswith("wire"))
    assert "3 sources" in story.reason


def test_an_old_pinned_article_is_not_evicted():
    install = Install([document("classic", "opera", hours_old=9000)], fewest_live=100)
    override(install, "pin", "classic", position=0)
    install.add(*about("comet", 400))
    install.restart()
    assert install.ids(size=3, repeats=True)[0] == "classic"
