"""What a crowd can and cannot do to a publisher's lists. The logs are random."""

import random

import numpy as np
import pytest

from mynews.domain.events import EventType
from mynews.domain.queries import Query
from tests.support.documents import NOON, about, document, newsstand
from tests.support.engines import Install

LIST = {"variety": False, "repeats": True}
IDS = [each.id for each in newsstand(8)]


def busy_site(seed, **settings):
    """Its readers avoid what others have read, which would teach a negative weight on reads."""
    install, chance, reads = Install(newsstand(8), **settings), random.Random(seed), {}
    for step in range(150):
        user, at, shown = f"u{chance.randrange(40)}", NOON + step, chance.sample(IDS, 8)
        if chance.random() < 0.6:
            install.send(EventType.SHOWN, *shown, user=user, at=at, request_id=str(step))
            id = min(shown, key=lambda id: reads.get(id, 0))
        else:
            id = chance.choice(IDS[:10]) if step < 75 else min(IDS, key=lambda id: reads.get(id, 0))
        reads[id] = reads.get(id, 0) + 1
        install.read(id, user=user, at=at, request_id=str(step))
    return install


def scores(install, user, at):
    ids, values = install.engine.scores(user, IDS, at)
    return dict(zip(ids, values.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(6))
def test_more_reads_never_lower_an_article(seed):
    install, chance, at = busy_site(seed), random.Random(seed), NOON + 200
    # Each read also moves the weights of every feature a little, so hold those still.
    install.engine._trainer.train = lambda *_, **__: None
    for step in range(40):
        id, user = chance.choice(IDS), chance.choice([f"new {step}", f"u{chance.randrange(40)}"])
        asking = chance.choice(["stranger", *(f"u{n}" for n in range(5) if f"u{n}" != user)])
        before = scores(install, asking, at)
        if chance.random() < 0.5:
            install.send(EventType.SHOWN, id, *chance.sample(IDS, 5), user=user, at=at)
        type = chance.choice([EventType.READ, EventType.READ, EventType.STAR, EventType.LIKE])
        install.send(type, id, user=user, at=at - chance.choice([0, 0, 3_600, 200_000]))
        assert scores(install, asking, at)[id] >= before[id] - 1e-5


@pytest.mark.parametrize("from_lists", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_breaking_story_climbs_to_the_top_while_the_weights_learn(seed, from_lists):
    install, chance, at, places = busy_site(seed), random.Random(seed), NOON + 200, []
    install.add(document("breaking", "harbour", hours_old=0))
    for reader in range(41):
        if reader % 10 == 0:
            places.append(install.ids("stranger", at, size=100, **LIST).index("breaking"))
        if from_lists:
            shown = ["breaking", *chance.sample(IDS, 7)]
            install.send(EventType.SHOWN, *shown, user=str(reader), at=at)
        install.read("breaking", user=str(reader), at=at)
    assert places == sorted(places, reverse=True)
    assert places[-1] == 0


def test_visitors_who_only_look_change_no_list():
    install, at = busy_site(0), NOON + 200
    before = install.edition("u1", at, **LIST)
    for crawler in range(100):
        shown = install.ids(f"crawler {crawler}", at, size=12, **LIST)
        install.send(EventType.SHOWN, *shown, user=f"crawler {crawler}", at=at)
    assert install.edition("u1", at, **LIST) == before


@pytest.mark.parametrize("then", [None, EventType.DISLIKE])
def test_one_visitor_counts_only_up_to_a_daily_limit(then):
    install, at, spam = busy_site(0, reads_per_day=5), NOON + 200, about("opera", 100)[8:]
    install.add(*spam)
    top = install.ids("stranger", at, size=12, **LIST)

    def pass_over_the_top(articles):
        for each in articles:
            install.send(EventType.SHOWN, *top, each.id, user="one", at=at, request_id=each.id)
            for type in filter(None, [EventType.READ, then]):
                install.send(type, each.id, user="one", at=at, request_id=each.id)
        return install.edition("stranger", at, size=100, **LIST)

    assert pass_over_the_top(spam[:5]) == pass_over_the_top(spam[5:])


def test_erasing_a_user_takes_back_every_count_of_their_reads():
    install, at = busy_site(0), NOON + 200
    crowd, rows = install.engine._articles.crowd, np.arange(len(IDS))

    def counts():
        kinds = (crowd.reads, crowd.direct_reads, crowd.first_reads, crowd.chosen)
        return np.vstack([each.at(rows, at) for each in kinds])

    before = counts()
    install.read(*IDS[:3], user="gone", at=at)
    install.open_edition("chess", "gone", at - 60)
    assert counts().sum() > before.sum() + 30
    install.engine.erase("gone")
    assert counts() == pytest.approx(before, abs=1e-3)


def read_next(install, id, user=None, **query):
    return install.engine.read_next(id, user, NOON + 60, Query(size=5, repeats=True, **query))


def test_read_next_has_both_what_others_read_next_and_what_is_alike():
    install = Install([*newsstand(5), *about("opera", 6)[5:]])
    for user in range(8):
        install.read("chess-0", "opera-5", user=str(user))
    picks = {pick.id: pick.reason for pick in read_next(install, "chess-0")}
    assert "Related" not in picks.pop("opera-5")
    assert {id.partition("-")[0] for id in picks} == {"chess"}
    assert set(picks.values()) == {"Related to “Chess report chess-0”."}


def test_read_next_is_full_even_if_nothing_is_alike_and_leaves_out_what_was_read():
    install = Install([document("lone", "chess"), *about("opera", 6)])
    install.read("opera-0")
    picks = read_next(install, "lone", "ann")
    assert {pick.id for pick in picks} == {f"opera-{n}" for n in range(1, 6)}
    assert not any(pick.reason.startswith("Related to") for pick in picks)
