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


def test_a_running_story_is_named_and_its_reports_are_counted():
    titles = ["Port strike begins", "Talks fail in port strike", "Port strike bites", "A deal"]
    install = Install(newsstand())
    install.add(*(document(t, "harbour", story="s", title=t, hours_old=30) for t in titles))
    install.read(*titles[:3], at=NOON - 20 * HOUR)
    assert reason(install, "A deal") == "You read 3 reports on “Port strike” this week."


def test_a_reason_names_the_nearest_read_and_what_was_done_with_it():
    install = Install(newsstand())
    install.send(EventType.STAR, "comet-1")
    assert reason(install, "comet-0") == "Because you starred “Comet report comet-1”."


def test_only_an_unfamiliar_section_is_called_something_different():
    install = Install(newsstand(60))
    install.read(*(f"{topic}-{n}" for topic in ("chess", "rugby", "budget") for n in range(8)))
    different = [pick.id for pick in install.edition() if "different" in pick.reason]
    assert different
    assert not any(id.startswith(("chess", "rugby", "budget", "election")) for id in different)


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


def test_any_article_can_say_why_it_is_not_in_the_edition():
    extras = [
        document("copy", "chess", original="chess-0"),
        document("soon", "chess", hours_old=-1),
    ]
    install = Install([*newsstand(), *extras])
    install.read(*(f"chess-{n}" for n in range(5)))
    install.act(ActionType.MUTE, "health")

    def why(id):
        return install.engine.why_not("ann", id, NOON, Query())

    assert "already read" in why("chess-0")
    assert "near copy" in why("copy")
    assert "not been published" in why("soon")
    assert "muted" in why("vaccine-0")
    assert "at number 1" in why(install.ids()[0])
    assert "unread articles: it is further from what you have been reading" in why("budget-29")


def test_an_article_that_the_engine_has_not_been_given_is_found_in_the_archive():
    install = Install(newsstand(3))
    install.archive.add([document("new", "chess")])
    assert install.engine.related("new", "ann", NOON, Query())[0].id.startswith("chess")
    with pytest.raises(NotFoundError):
        install.engine.why_not("ann", "nowhere", NOON, Query())
