"""An article that is not yet out is named nowhere, though somebody may have read it."""

import pytest

from mynews.domain.events import ActionType
from mynews.domain.queries import Query
from mynews.domain.times import HOUR
from tests.support.documents import NOON, document, newsstand
from tests.support.engines import Install

TITLES = {
    "secret-0": "Comet falls near Zanzibar",
    "secret-1": "Crowds gather around Zanzibar",
    "secret-2": "More rocks found across Zanzibar",
}
SECRETS = list(TITLES)

ASKED = {
    "related": lambda engine, at: engine.related("secret-0", None, at, Query()),
    "visitor": lambda engine, at: engine.recommend_after(SECRETS, at, Query()),
    "edition": lambda engine, at: engine.recommend("ann", at, Query()),
    "rank": lambda engine, at: engine.rank("ann", ["comet-0", "sequel"], at, Query()),
    "why": lambda engine, at: engine.edition("ann", at, Query()),
    "profile": lambda engine, at: engine.profile("ann", at),
    "map": lambda engine, at: engine.context_map("ann", at),
}


def test_a_headline_is_withheld_again_when_its_date_is_put_off():
    install = Install([*newsstand(), document("secret", "comet", title="Zanzibar")])
    install.read("secret")
    install.add(document("secret", "comet", title="Zanzibar", hours_old=-5))
    assert "Zanzibar" not in repr(install.edition())


@pytest.mark.parametrize("asked", ASKED)
@pytest.mark.parametrize("boosted", [False, True])
def test_a_headline_is_quoted_only_once_its_article_is_out(asked, boosted):
    secrets = [document(id, "comet", story="s", hours_old=-5, title=TITLES[id]) for id in SECRETS]
    install = Install([*newsstand(), *secrets, document("sequel", "comet", story="t")])
    install.read(*SECRETS)
    if boosted:
        install.act(ActionType.BOOST, "interest//secret-0")
    assert "zanzibar" not in repr(ASKED[asked](install.engine, NOON)).lower()
    assert "zanzibar" in repr(ASKED[asked](install.engine, NOON + 6 * HOUR)).lower()
