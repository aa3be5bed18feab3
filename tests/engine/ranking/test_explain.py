import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.queries import Query
from mynews.domain.times import HOUR
from mynews.errors import NotFoundError
from tests.support.documents import NOON, document, newsstand
from tests.support.engines import RANKERS, Install


def reason(install, id, user="ann"):
    picks = install.rank(user, [id, "budget-3", "opera-3", "rugby-3"], NOON)
    return next(pick.reason for pick in picks if pick.id == id)


def test_a_report_of_a_running_story_cites_a_report_that_was_read():
    titles = ["Port strike begins", "Talks fail in port strike", "Port strike bites", "A deal"]
    install = Install(newsstand())
    install.add(*(document(t, "harbour", story="s", title=t, hours_old=30) for t in titles))
    install.read(*titles[:3], at=NOON - 20 * HOUR)
    assert reason(install, "A deal") in [f"Because you read “{title}”." for title in titles[:3]]


def test_a_reason_names_the_nearest_read_and_what_was_done_with_it():
    install = Install(newsstand())
    install.send(EventType.STAR, "comet-1")
    assert reason(install, "comet-0") == "Because you starred “Comet report comet-1”."


def test_only_an_unfamiliar_subject_is_called_something_different():
    install = Install(newsstand(60))
    install.read(*(f"{topic}-{n}" for topic in ("chess", "rugby", "budget") for n in range(8)))
    different = [pick.id for pick in install.edition() if "different" in pick.reason]
    assert different
    assert not any(id.startswith(("chess", "rugby", "budget")) for id in different)


@pytest.mark.parametrize("ranker", RANKERS)
def test_a_household_learns_nothing_of_each_other(ranker):
    install = Install(newsstand(), learn=False)
    install.read("chess-1")
    before = install.ids(ranker=ranker, k_anonymous=True)
    install.read("chess-1", "vaccine-9", user="bob")
    assert install.ids(ranker=ranker, k_anonymous=True) == before
    assert install.engine.trending("ann", NOON, Query())[0].id != "vaccine-9"


def test_popularity_is_a_reason_only_with_a_crowd_behind_it():
    install = Install(newsstand())
    for n in range(8):
        install.read("comet-9", user=str(n))
    install.read("vaccine-9", user="0")
    assert reason(install, "comet-9") == "Popular with readers right now."
    assert "read" not in reason(install, "vaccine-9").lower()


def test_an_edition_says_why_it_left_out_each_other_article():
    extras = [
        document("copy", "chess", original="chess-0"),
        document("soon", "chess", hours_old=-1),
    ]
    install = Install([*newsstand(), *extras])
    install.read(*(f"chess-{n}" for n in range(5)))
    install.act(ActionType.MUTE, "health")

    install.send(EventType.SHOWN, "opera-0", weight=0)
    picks, left_out = install.engine.edition("ann", NOON, Query())
    answers = [(id, answer) for answer, ids in left_out.items() for id in ids]
    why = dict(answers).get

    assert picks == install.edition()
    published = [each.id for each in [*newsstand(), extras[0]]]
    assert sorted([*(id for id, _ in answers), *(pick.id for pick in picks)]) == sorted(published)
    assert "already read" in why("chess-0")
    assert "near copy" in why("copy")
    assert "earlier edition" in why("opera-0")
    assert "muted" in why("vaccine-0")
    assert any("it is further from what you have been opening" in each for each in left_out)


def test_an_article_that_the_engine_has_not_been_given_is_found_in_the_archive():
    install = Install(newsstand(3))
    install.archive.add([document("new", "chess")])
    assert install.engine.related("new", "ann", NOON, Query())[0].id.startswith("chess")
    with pytest.raises(NotFoundError):
        install.engine.related("nowhere", "ann", NOON, Query())
