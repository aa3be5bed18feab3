"""Past the marks that are kept by name, a marked article is still never offered."""

import pytest

from mynews.domain.events import ActionType, EventType
from mynews.domain.times import HOUR
from tests.support.documents import NOON, about, document
from tests.support.engines import Install


@pytest.fixture
def install():
    install = Install(
        [*about("opera", 4, hours_old=9000), *about("chess", 30)],
        fewest_live=10,
        unpacked_marks=500,
    )
    install.read("opera-0", "opera-1", weight=0)
    install.read("opera-2")
    install.send(EventType.STAR, "opera-2")
    install.send(EventType.STAR, "opera-3", at=NOON - 8000 * HOUR)
    install.act(ActionType.FORGET, "entertainment")
    install.add(*about("comet", 10))
    install.read(*map(str, range(2_500)), weight=0)
    return install


def operas(install):
    return sorted(id for id in install.ids(size=100) if id.startswith("opera"))


@pytest.mark.parametrize("restarted", [False, True])
@pytest.mark.parametrize("path", ["edit", "another's read", "archive"])
def test_an_old_read_is_not_offered_again(install, path, restarted):
    if path == "edit":
        install.add(document("opera-0", "opera", hours_old=9000, title="Corrected"))
    elif path == "another's read":
        install.read("opera-0", "opera-2", user="bob")
    if restarted:
        install.restart()
    assert operas(install) == []


def test_an_old_read_can_be_taken_back_and_an_old_star_still_hides(install):
    install.restart()
    install.read("opera-0", "opera-1", "opera-2", user="bob")
    install.act(ActionType.UNREAD, "opera-0")
    install.act(ActionType.UNREAD, "opera-2")
    assert operas(install) == ["opera-0"]
    install.act(ActionType.UNSTAR, "opera-2")
    assert operas(install) == ["opera-0", "opera-2"]
