from dataclasses import replace

from mynews.domain.events import ActionType, ThreadStance
from tests.support.documents import NOON, about, document
from tests.support.engines import Install

FOLLOW, ENOUGH = ThreadStance.FOLLOW, ThreadStance.ENOUGH


def in_thread(id, thread, **fields):
    report = document(id, "harbour", **fields)
    return replace(report, analysis=replace(report.analysis, thread=thread))


def stances(install, user="ann"):
    return {thread: choice.stance for thread, choice in install.engine.threads(user).items()}


def test_a_stance_is_on_the_whole_thread_is_private_and_can_be_taken_back():
    install = Install([in_thread("fire", "docks"), in_thread("vote", "mayor")])
    install.act(ActionType.THREAD, "fire", FOLLOW)
    install.act(ActionType.THREAD, "vote", ENOUGH)
    assert stances(install) == {"docks": FOLLOW, "mayor": ENOUGH}
    assert stances(install, "bob") == {}
    install.act(ActionType.THREAD, "vote")
    assert stances(install) == {"docks": FOLLOW}
    install.engine.erase("ann")
    assert stances(install) == {}


def test_when_threads_are_merged_the_latest_stance_holds():
    install = Install([in_thread("fire", "docks"), in_thread("inquiry", "court")])
    install.act(ActionType.THREAD, "inquiry", ENOUGH)
    install.act(ActionType.THREAD, "fire", FOLLOW)
    assert len(stances(install)) == 2
    install.add(in_thread("inquiry", "docks"))
    assert install.engine.threads("ann") == {"docks": (FOLLOW, ("inquiry", "fire"))}


def test_a_stance_outlives_eviction_and_a_restart():
    install = Install([in_thread("fire", "docks", hours_old=2_000)], fewest_live=10)
    install.act(ActionType.THREAD, "fire", FOLLOW)
    install.add(*about("chess", 40))
    assert install.engine.live == 40
    install.restart()
    assert stances(install) == {"docks": FOLLOW}
    install.add(in_thread("fire", "port", hours_old=2_000))
    assert stances(install) == {"port": FOLLOW}


def test_enough_teaches_nothing():
    install = Install(about("harbour", 6))
    install.read("harbour-0", "harbour-1")
    before = install.engine.profile("ann", NOON), install.rank("ann", ["harbour-3", "harbour-4"])
    install.act(ActionType.THREAD, "harbour-2", ENOUGH)
    assert before[0] == install.engine.profile("ann", NOON)
    assert before[1] == install.rank("ann", ["harbour-3", "harbour-4"])


def test_hiding_many_threads_drops_the_oldest_hidden_one_and_none_that_is_followed():
    install = Install([in_thread(name, name) for name in "abcd"], most_threads=2)
    install.act(ActionType.THREAD, "a", FOLLOW)
    for name in "bcd":
        install.act(ActionType.THREAD, name, ENOUGH)
    assert stances(install) == {"a": FOLLOW, "c": ENOUGH, "d": ENOUGH}
