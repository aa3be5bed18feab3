"""One reader cannot be seen by another: all that Ann is shown is the same without the others."""

import random
import re
from dataclasses import replace

import pytest
import time_machine

from mynews.domain.events import Event, EventType
from mynews.domain.selections import Selection
from mynews.service import articles, feedback, recommend
from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.reading import browse, marking, preferences, search
from tests.support.news import NOON, hours
from tests.support.pages import Visitor, text
from tests.support.readers import deliver, follow, post, sign_up, stories, titles_of

MARKER = "Zebulonq"
SHARED = [replace(story, category="") for story in stories(each=6)]
OLDER = [post(f"{MARKER} archive {n}", NOON - hours(30 + n)) for n in range(3)]


def articles_of(install, user):
    return browse.page(install, user, Selection(), size=500).articles


def others_subscribe(install, others):
    for number, other in enumerate(others):
        own = [post(f"{MARKER} {other} diary {n}", source=MARKER) for n in range(2)]
        # The same link as an article of Ann's, in the words of a feed that she does not follow.
        twin = replace(SHARED[number], title=f"{SHARED[number].title} {MARKER}", source=MARKER)
        follow(install, other, f"{other}-own", [*own, twin], folder=MARKER)
        follow(install, other, "wire", OLDER, folder="Health")
        follow(install, other, "wire", SHARED, folder="Health")


def ann_subscribes(install):
    follow(install, "ann", "wire", SHARED)
    follow(install, "ann", "town", [post("Fair opens on the green")], folder="Local")
    for article in articles_of(install, "ann"):
        if article.title in titles_of(SHARED[:3]):
            marking.opened(install, "ann", article.id, NOON)


def what_ann_is_shown(install):
    counts = browse.unread_counts(install, "ann")
    return {
        "articles": sorted((a.title, a.source) for a in articles_of(install, "ann")),
        "feeds": [
            (own.number, own.title, own.folders) for own in subscribe.listing(install, "ann")
        ],
        "counts": (counts.total, counts.feeds, counts.folders),
    }


def anns_lists(install):
    query, at = preferences.edition_query(install, "ann"), NOON + hours(2)
    lists = {
        ranker: recommend.edition(install, "ann", at, replace(query, ranker=ranker))
        for ranker in preferences.rankers(install)
    }
    lists["related"] = recommend.related(
        install, articles_of(install, "ann")[3].id, "ann", at, query
    )
    return {
        name: [(i.article.id, i.article.category, i.reason, titles_of(i.also)) for i in items]
        for name, items in lists.items()
    }


@pytest.fixture
def alone(settings, tmp_path):
    """Another install, in which Ann is the only reader."""
    own = settings.model_copy(update={"home": tmp_path / "alone", "database_url": ""})
    with Install(own) as install:
        sign_up(install, "ann")
        yield install


@pytest.mark.parametrize("accounts", [2, 5, 10])
def test_nothing_that_is_one_readers_alone_shows_to_another(install, alone, accounts):
    rng, others = random.Random(accounts), [f"reader{n}" for n in range(accounts - 1)]
    sign_up(install, "ann", *others)
    others_subscribe(install, others)
    for world in (install, alone):
        ann_subscribes(world)
    assert what_ann_is_shown(install) == what_ann_is_shown(alone)

    before, unclaimed = anns_lists(install), {a.id for a in articles_of(install, "ann")}
    for other in others:
        for id in rng.sample(sorted(unclaimed & {a.id for a in articles_of(install, other)}), 3):
            unclaimed.remove(id)
            for type in (EventType.READ, rng.choice([EventType.STAR, EventType.DISLIKE])):
                marking.react(install, other, id, NOON + hours(rng.random()), type)
    assert anns_lists(install) == before
    assert MARKER not in repr(before)

    with time_machine.travel(NOON + hours(2)):
        ann = Visitor(install).logged_in("ann")
        addresses = ["/", "/latest?all=1", "/history", "/interests", "/feeds", "/feeds/1"]
        addresses += [f"/search?q={MARKER}&by={by}" for by in ("words", "meaning")]
        addresses += [f"/article?id={a.id}" for a in articles_of(install, "ann")]
        for address in addresses:
            [main] = ann.page(address).xpath("//main")
            assert not re.search(MARKER, text(main), re.IGNORECASE), address


def test_one_readers_folder_files_nothing_for_another(install, alone):
    vague = [post(f"Notes from week {name}") for name in ("one", "two", "three")]
    follow(install, "bob", "wire", vague[:2], folder="Health")
    assert {a.category.partition("/")[0] for a in articles_of(install, "bob")} == {"health"}
    for world in (install, alone):
        follow(world, "ann", "wire", vague)
    assert [a.category for a in articles_of(install, "ann")] == [
        a.category for a in articles_of(alone, "ann")
    ]


def test_a_feed_that_another_follows_looks_new_until_it_is_polled(install):
    follow(install, "bob", "wire", OLDER)
    number = follow(install, "ann", "wire")
    [own] = subscribe.listing(install, "ann")
    assert (own.feed.title, own.feed.succeeded, articles_of(install, "ann")) == ("", None, [])
    deliver(install, "ann", number, [OLDER[0], post("Fresh")])
    assert titles_of(articles_of(install, "ann")) == ["Fresh", OLDER[0].title]
    deliver(install, "ann", number, [OLDER[1]], at=NOON + hours(1))
    assert titles_of(articles_of(install, "ann")) == ["Fresh", *titles_of(OLDER[:2])]


def test_a_mark_that_a_key_posts_opens_nothing_to_the_reader(install):
    follow(install, "bob", "diary", [post("Secret plans")])
    [secret] = articles_of(install, "bob")
    feedback.record(install, [Event("ann", secret.id, NOON, EventType.STAR)])
    assert articles.find(install, "ann", [secret.id]) == {}
    assert browse.places(install, "ann", Selection(starred=True), None, 10) == []
    assert search.by_words(install, "ann", "secret") == []
