"""Boosts, mutes and Forget, where they overlap."""

import pytest

from mynews.domain.events import ActionType
from mynews.domain.interests import Stance
from mynews.domain.reasons import SimilarTo
from mynews.domain.times import DAY
from tests.support.documents import NOON, between, document, newsstand
from tests.support.engines import RANKERS, Install, count

CHESS, FINAL = "interest//chess-20", "interest//final-0"


@pytest.fixture
def fan():
    """Follows chess, with one final beneath it, and opera."""
    finals = [document(f"final-{n}", "chess", story="final") for n in range(3)]
    install = Install([*newsstand(), *finals], head_start=0)
    reads = [f"{topic}-{n}" for topic in ("chess", "opera") for n in range(20, 25)]
    for number, id in enumerate([*reads, *(each.id for each in finals)]):
        install.read(id, at=NOON - 100 + number)
    assert [child.id for child in nodes(install)[CHESS].children] == [FINAL]
    return install


def nodes(install, at=NOON):
    return {node.id: node for node in install.engine.profile("ann", at).walk()}


def stances(install, at=NOON):
    return {id: n.stance for id, n in nodes(install, at).items() if n.stance != Stance.NEUTRAL}


def held(install):
    return {id for node in nodes(install).values() for id in node.articles}


@pytest.mark.parametrize("ranker", RANKERS)
@pytest.mark.parametrize("narrow", ["sport/chess", CHESS])
@pytest.mark.parametrize("order", [1, -1])
def test_a_boost_beneath_a_muted_category_wins(fan, ranker, narrow, order):
    for action, interest in [(ActionType.MUTE, "sport"), (ActionType.BOOST, narrow)][::order]:
        fan.act(action, interest)
    ids = fan.ids(size=300, ranker=ranker)
    assert count("chess", ids) >= 20
    assert count("rugby", ids) <= 2 * (narrow == CHESS)


@pytest.mark.parametrize("narrow", ["sport/chess", CHESS])
@pytest.mark.parametrize("order", [1, -1])
def test_a_mute_beneath_a_boosted_category_wins(fan, narrow, order):
    for action, interest in [(ActionType.BOOST, "sport"), (ActionType.MUTE, narrow)][::order]:
        fan.act(action, interest)
    assert count("chess", fan.ids()) == 0
    assert count("rugby", fan.ids()) >= 3
    assert fan.engine.ruled_out("ann", ["chess-0", "opera-0"], NOON) == {"chess-0"}


def test_a_boosted_event_comes_through_its_muted_interest(fan):
    fan.add(document("final-new", "chess", story="final"))
    fan.act(ActionType.MUTE, CHESS)
    assert fan.engine.ruled_out("ann", ["final-new"], NOON) == {"final-new"}
    fan.act(ActionType.BOOST, FINAL)
    ids = ["final-new", *(f"chess-{n}" for n in range(20))]
    ruled_out = fan.engine.ruled_out("ann", ids, NOON)
    assert "final-new" not in ruled_out
    assert len(ruled_out) >= 14


def test_a_typed_interest_comes_through_a_muted_category():
    install = Install([*newsstand(), document("note", "chess", feeds=frozenset())])
    install.act(ActionType.MUTE, "sport")
    install.act(ActionType.DESCRIBE, "note", "Chess")
    assert count("chess", install.ids()) >= 6


@pytest.mark.parametrize("forgotten", [CHESS, "sport"])
@pytest.mark.parametrize("restarted", [False, True])
def test_forget_drops_the_boosts_beneath_and_undo_restores_them(fan, forgotten, restarted):
    for interest in [FINAL, "entertainment"] + ["sport/chess"] * (forgotten == "sport"):
        fan.act(ActionType.BOOST, interest)
    before = nodes(fan), fan.ids()

    fan.act(ActionType.FORGET, forgotten)
    if restarted:
        fan.restart()
    assert stances(fan) == {"entertainment": Stance.BOOSTED}
    assert held(fan) == {f"opera-{n}" for n in range(20, 25)}
    assert fan.engine.forgotten("ann") == forgotten

    fan.act(ActionType.UNFORGET, forgotten)
    if restarted:
        fan.restart()
    assert nodes(fan) == before[0]
    assert abs(count("chess", fan.ids()) - count("chess", before[1])) <= 2
    assert fan.engine.forgotten("ann") is None


@pytest.mark.parametrize("forgotten", [CHESS, "sport"])
def test_forget_drops_the_reads_of_the_subject_that_were_filed_elsewhere(fan, forgotten):
    # Its story and its category both put it with the opera reads.
    fan.add(between("stray", "entertainment/music", story="opera-20", chess=1))
    fan.read("stray")
    assert "stray" in {id for n in nodes(fan)["interest//opera-20"].walk() for id in n.articles}

    fan.act(ActionType.FORGET, forgotten)
    fan.restart()
    assert held(fan) == {f"opera-{n}" for n in range(20, 25)}
    whys = [pick.why for pick in fan.edition(size=300)]
    assert all(why.article.startswith("opera") for why in whys if isinstance(why, SimilarTo))

    fan.act(ActionType.UNFORGET, forgotten)
    assert "stray" in held(fan)


def test_undo_restores_a_typed_interest_after_a_restart():
    install = Install([*newsstand(), document("note", "vaccine", feeds=frozenset())])
    install.act(ActionType.DESCRIBE, "note", "Jabs")
    install.act(ActionType.BOOST, "//Jabs")
    before = install.edition(), nodes(install)
    install.act(ActionType.FORGET, "//Jabs")
    install.restart()
    assert list(nodes(install)) == [""]
    install.act(ActionType.UNFORGET, "//Jabs")
    assert (install.edition(), nodes(install)) == before


def test_forgetting_twice_can_still_be_undone(fan):
    before = held(fan)
    for action in ActionType.FORGET, ActionType.FORGET, ActionType.UNFORGET:
        fan.act(action, "sport")
    assert held(fan) == before


def test_undo_leaves_out_a_read_that_was_taken_back_meanwhile(fan):
    before = held(fan)
    fan.act(ActionType.FORGET, CHESS)
    fan.act(ActionType.UNREAD, "chess-22")
    fan.act(ActionType.UNFORGET, CHESS)
    assert held(fan) == before - {"chess-22"}


@pytest.mark.parametrize("action", [ActionType.BOOST, ActionType.MUTE])
@pytest.mark.parametrize("reads_before", [0, 12], ids=["before the join", "after the join"])
def test_a_stance_on_an_interest_survives_a_join_a_restart_and_a_replay(action, reads_before):
    def played(*, restarts):
        both = [between(f"both-{n}", east=1.1, west=1) for n in range(13)]
        install = Install([*newsstand(), between("west", west=1), between("east", east=1), *both])
        install.read("west", "east")
        for number in range(13):
            if number == reads_before:
                install.act(action, "interest//east")
            if restarts:
                install.restart()
            install.read(f"both-{number}")
        install.add(between("next", east=1, west=0.3, other=1))
        return install

    install = played(restarts=True)
    [joined] = nodes(install)[""].children
    assert joined.stance == (Stance.BOOSTED if action == ActionType.BOOST else Stance.MUTED)
    assert ("next" in install.ids()) == (action == ActionType.BOOST)
    assert nodes(played(restarts=False), NOON + DAY) == nodes(install, NOON + DAY)
