"""What a list reuses from earlier requests, or spares the service, changes no result."""

import random

import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.times import HOUR
from tests.support.documents import NOON, about, document, newsstand
from tests.support.engines import Install


@pytest.mark.parametrize("seed", range(3))
def test_an_engine_that_has_answered_before_gives_the_lists_of_a_restarted_one(seed):
    rng, documents = random.Random(seed), newsstand(10)
    asked, restarted = Install(documents), Install(documents)
    for step in range(40):
        id, user = rng.choice(documents).id, rng.choice(["ann", "bob"])
        interests = [node.id for node in asked.engine.profile(user, NOON).children] or ["sport"]
        kind = rng.choice([EventType.READ, EventType.READ, EventType.SHOWN, EventType.STAR])
        stance, interest = rng.choice([ActionType.MUTE, ActionType.RESET]), rng.choice(interests)
        for install in (asked, restarted):
            if step % 4 == 3:
                install.act(stance, interest, user=user)
            elif step % 10 == 8:
                install.add(document(id, "opera", title="Corrected"))
            else:
                install.send(kind, id, user=user)
        restarted.restart()
        assert asked.edition(user, repeats=True) == restarted.edition(user, repeats=True)


def unopened(install):
    picks = install.edition(size=100, repeats=True)
    assert "inquiry" in {pick.id for pick in picks}
    return {pick.id for pick in picks if pick.is_unopened}


@pytest.mark.parametrize("archived", [False, True])
@pytest.mark.parametrize("kept", [False, True])
def test_a_thread_is_never_called_unopened_once_a_report_of_it_was_opened(archived, kept):
    blast = document("blast", "comet", thread="blast", hours_old=9000 if archived else 2)
    inquiry = document("inquiry", "comet", thread="blast")
    install = Install([blast, inquiry, *about("chess", 6)], fewest_live=10, kept_reads=2)
    install.read("blast", at=blast.time + HOUR)
    install.read(*(f"chess-{n}" for n in range(1 if kept else 5)))
    install.add(*about("opera", 30))
    assert install.engine.live == 38 - archived
    # Nothing is certain if there is a read whose thread the engine no longer knows.
    assert ("opera-0" in unopened(install)) == (kept or not archived)
    assert "inquiry" not in unopened(install)
