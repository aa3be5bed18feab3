import pytest

from mynews.domain.events import EventType
from mynews.domain.times import DAY, HOUR
from mynews.errors import InputError
from tests.support.documents import NOON, document, newsstand
from tests.support.engines import RANKERS, Install

PERSONAL = [
    "default",
    "tree",
    "pva",
    "pbcf",
    "cbcf",
    "som",
    "centroid",
    "tree-literal",
    "pbcf-literal",
]


def order(install, ids, ranker, user="ann"):
    return [pick.id for pick in install.rank(user, ids, NOON, ranker)]


@pytest.mark.parametrize("ranker", PERSONAL)
def test_a_chess_fan_gets_chess_first(ranker):
    install = Install(newsstand(12))
    install.read(*(f"chess-{n}" for n in range(1, 9)))
    assert order(install, ["rugby-0", "chess-0", "budget-0"], ranker)[0] == "chess-0"


@pytest.mark.parametrize("ranker", ["default", "item-knn", "mbcf"])
def test_what_others_read_next_is_offered_to_someone_on_their_path(ranker):
    install = Install(newsstand(12))
    for n in range(8):
        install.read("chess-1", "opera-5", user=f"fan {n}", at=NOON - 60)
        install.read("budget-1", "comet-5", user=f"wonk {n}", at=NOON - 60)
    install.read("chess-1")
    install.read("budget-1", user="bob")
    assert order(install, ["comet-5", "opera-5"], ranker) == ["opera-5", "comet-5"]
    assert order(install, ["comet-5", "opera-5"], ranker, "bob") == ["comet-5", "opera-5"]


def test_popular_prefers_reads_now_to_more_reads_yesterday():
    install = Install([document(id, "comet", hours_old=48) for id in ("then", "now")])
    for n in range(9):
        install.read("then", user=f"early {n}", at=NOON - DAY)
    install.read("now", user="late", at=NOON - HOUR)
    assert order(install, ["then", "now"], "popular") == ["now", "then"]


@pytest.mark.parametrize("ranker", ["default", "popular"])
def test_being_shown_a_lot_does_not_feed_itself(ranker):
    install = Install([document(id, id) for id in ("pushed", "liked", "filler")])
    for n in range(100):
        shown = ["pushed", "filler"] + (["liked"] if n < 10 else [])
        install.send(EventType.SHOWN, *shown, user=str(n), request_id="r")
        install.read("liked" if n < 8 else "pushed" if n % 8 == 0 else "filler", user=str(n))
    assert order(install, ["pushed", "liked"], ranker) == ["liked", "pushed"]


@pytest.mark.parametrize("ranker", RANKERS)
def test_every_ranker_copes_with_nothing_and_with_nothing_analysed(ranker):
    assert Install().ids(ranker=ranker) == []
    install = Install([document(id, "comet", analysis=None) for id in "abc"])
    install.read("a")
    assert sorted(install.ids(ranker=ranker)) == ["b", "c"]


def test_rank_gives_each_known_id_once_even_if_read_or_archived():
    old = document("old", "opera", hours_old=9000)
    install = Install([old, *newsstand(5)], fewest_live=10)
    install.read("chess-0")
    ids = order(install, ["old", "chess-0", "nothing", "old"], "default")
    assert sorted(ids) == ["chess-0", "old"]


def test_an_unknown_ranker_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"no ranker 'best'.*default, tree"):
        Install().edition(ranker="best")


@pytest.mark.parametrize("ranker", ["popular", "item-knn", "mbcf"])
@pytest.mark.parametrize("k_anonymous", [False, True])
def test_a_ranker_that_needs_a_crowd_says_when_it_has_none(ranker, k_anonymous):
    def says_so():
        edition = install.edition(ranker=ranker, k_anonymous=k_anonymous)
        return {"needs other readers" in pick.reason for pick in edition}

    install = Install(newsstand(12))
    install.read("chess-1", "chess-2")
    assert says_so() == {True}
    assert install.ids(ranker=ranker) == install.ids(ranker="newest")
    for n in range(8):
        install.read("chess-1", "opera-5", user=str(n))
    assert says_so() == {False}
