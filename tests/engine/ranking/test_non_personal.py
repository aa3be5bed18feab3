from mynews.domain.queries import Query
from tests.support.documents import NOON, document, newsstand
from tests.support.engines import Install, count


def ids(picks):
    return [pick.id for pick in picks]


def test_related_articles_are_alike_and_are_no_copies():
    install = Install([*newsstand(6), document("copy", "comet", original="comet-0")])
    related = ids(install.engine.related("comet-0", None, NOON, Query()))
    assert sorted(related[:5]) == [f"comet-{n}" for n in range(1, 6)]
    assert "copy" not in related
    assert len(related) < 20


def test_trending_follows_the_latest_reads():
    install = Install(newsstand())
    for n in range(6):
        install.read("opera-20", *(["comet-25"] if n < 3 else []), user=str(n))
    assert ids(install.engine.trending(None, NOON, Query(size=2))) == ["opera-20", "comet-25"]


def test_an_anonymous_visitor_is_followed_sees_nothing_private_and_leaves_no_trace():
    install = Install([*newsstand(), document("private", "comet", feeds=frozenset({1}))])
    offered = ids(install.engine.recommend_after(["comet-0", "comet-1", "gone"], NOON, Query()))
    assert count("comet", offered) >= 5
    assert not {"comet-0", "comet-1", "private"} & set(offered)
    assert (install.engine.active, install.engine.unsaved) == (0, 0)
