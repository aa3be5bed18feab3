"""Feeds whose address changes."""

import pytest

from mynews.domain.events import EventType
from mynews.domain.feeds import Outline
from mynews.domain.selections import Selection
from mynews.service import feedback
from mynews.service.intake import discover, subscribe
from mynews.service.intake.refresh import refresh
from mynews.service.reading import browse
from tests.support.commands import run, run_json
from tests.support.feeds import FeedServer, item, rss
from tests.support.news import NOON, hours, titles
from tests.support.pages import Visitor, notice, parsed, problem
from tests.support.readers import titles_of

TITLES = ["Dockers strike", "Comet seen at dawn", "Library reopens"]


@pytest.fixture
def server():
    with FeedServer() as running:
        yield running


def episodes(count, token=""):
    """With a token, which a paid feed puts in every link. Without, they have no link."""
    return rss(
        *(
            item(
                title,
                link=token and f"https://pod.example/{n}?t={token}",
                published=NOON - hours(n),
            )
            for n, title in enumerate(TITLES[:count])
        )
    )


def follow(install, user, url, folder=""):
    subscribe.subscribe(install, user, [Outline(url, folder=folder)], NOON)
    refresh(install, NOON, every=True)


def listed(install, user, **selection):
    return browse.page(install, user, Selection(**selection)).articles


@pytest.mark.parametrize("shared", [False, True])
def test_a_new_token_keeps_what_was_read_and_starred(install, server, shared):
    ann = Visitor(install).signed_up("ann")
    old = server.serve("/old?token=aaaa", episodes(2, "aaaa"))
    for user in ["ann", "bob"][: 1 + shared]:
        follow(install, user, old, "Paid")
    strike, comet = listed(install, "ann")
    feedback.react(install, "ann", [strike.id, comet.id], NOON)
    feedback.react(install, "ann", [comet.id], NOON, EventType.STAR)

    new = server.serve("/new?token=bbbb", episodes(3, "bbbb"))
    page = ann.press(ann.page("/feeds/1"), "Change the address", address=new)
    assert notice(page) == "The address is changed."
    refresh(install, NOON, every=True)
    [own] = subscribe.listing(install, "ann")
    assert (own.number, own.feed.url, own.folders) == (1, new, ("Paid",))
    assert titles_of(listed(install, "ann", unread=True)) == ["Library reopens"]
    assert [a.url[-4:] for a in listed(install, "ann", starred=True)] == ["bbbb"]
    assert [a.url[-4:] for a in listed(install, "bob")] == ["aaaa", "aaaa"] * shared


def test_an_address_that_is_no_feed_changes_nothing(install, server):
    ann = Visitor(install).signed_up("ann")
    follow(install, "ann", old := server.serve("/old", episodes(1)))
    answer = ann.submit("/feeds/1/address", address=server.url("/missing"))
    assert "404" in problem(parsed(answer))
    assert subscribe.listing(install, "ann")[0].feed.url == old


def test_the_command_moves_a_feed(settings, server):
    old, new = server.serve("/old", episodes(1)), server.serve("/new", episodes(2))
    run_json(settings, "feeds", "add", old)
    assert run(settings, "feeds", "move", old, new).returncode == 0
    assert [feed["url"] for feed in run_json(settings, "feeds", "list")] == [new]
    assert len(run_json(settings, "articles")) == 2


def test_a_redirect_to_an_address_with_a_long_id_is_adopted(install, server):
    new = server.serve("/shows/5f3c9a1e7b2d4c6f8a0b1c2d/feed", episodes(1))
    follow(install, "ann", server.redirect("/old", new))
    assert [own.feed.url for own in subscribe.listing(install, "ann")] == [new]


def test_a_redirect_to_a_feed_that_the_reader_follows_leaves_one(install, server):
    follow(install, "ann", old := server.serve("/old", episodes(1, "x")), "Old")
    feedback.react(install, "ann", [listed(install, "ann")[0].id], NOON)
    follow(install, "ann", new := server.serve("/new", episodes(2, "x")), "New")
    server.redirect("/old", new)
    follow(install, "ann", old)
    [own] = subscribe.listing(install, "ann")
    assert (own.feed.url, set(own.folders)) == (new, {"Old", "New"})
    assert titles_of(listed(install, "ann", feed=own.number)) == TITLES[:2]
    assert titles(install, "ann") == ["Comet seen at dawn"]


@pytest.mark.parametrize("changed", [0, 1], ids=["same body", "new item"])
def test_a_redirect_to_another_readers_feed_doubles_and_drops_nothing(install, server, changed):
    follow(install, "ann", server.serve("/old", episodes(1)))
    follow(install, "bob", new := server.serve("/new", episodes(1)))
    server.redirect("/old", server.serve("/new", episodes(1 + changed)))
    for count in (1 + changed, 3):
        server.serve("/new", episodes(count))
        refresh(install, NOON, every=True)
    for user in ("ann", "bob"):
        assert [own.feed.url for own in subscribe.listing(install, user)] == [new]
        assert titles_of(listed(install, user)) == TITLES


def change_address(install, user, old, new):
    number = subscribe.subscription_at(install, user, old).number
    discover.change_address(install, user, number, new, NOON)
    refresh(install, NOON, every=True)


@pytest.mark.parametrize("new_follower", ["ann", "bob"])
def test_marks_go_along_to_a_feed_that_has_its_own_copies(install, server, new_follower):
    follow(install, "ann", old := server.serve("/old?token=a", episodes(2, "a")))
    for type in (EventType.READ, EventType.STAR):
        feedback.react(install, "ann", [listed(install, "ann")[0].id], NOON, type)
    follow(install, new_follower, new := server.serve("/new?token=b", episodes(2, "b")))
    change_address(install, "ann", old, new)
    server.serve("/new", episodes(2, "b").replace(b"strike", b"strike again"))
    refresh(install, NOON + hours(1), every=True)
    assert titles_of(listed(install, "ann", starred=True)) == ["Dockers strike again"]
    assert titles_of(listed(install, "ann", unread=True)) == ["Comet seen at dawn"]


def test_a_mistaken_change_can_be_changed_back(install, server):
    follow(install, "bob", wrong := server.serve("/other", rss(item("Tides"))))
    follow(install, "ann", right := server.serve("/paid?token=a", episodes(2, "a")))
    feedback.react(install, "ann", [listed(install, "ann")[0].id], NOON)
    change_address(install, "ann", right, wrong)
    change_address(install, "ann", wrong, right)
    assert sorted(titles_of(listed(install, "ann", unread=True))) == ["Comet seen at dawn", "Tides"]


def test_the_last_reader_to_move_undoes_no_edit(install, server):
    old, new = server.serve("/old", episodes(1, "a")), server.serve("/new", episodes(1, "a"))
    for user in ("ann", "bob"):
        follow(install, user, old)
    change_address(install, "ann", old, new)
    server.serve("/new", episodes(1, "a").replace(b"strike", b"strike again"))
    refresh(install, NOON, every=True)
    change_address(install, "bob", old, new)
    assert titles(install, "ann") == titles(install, "bob") == ["Dockers strike again"]


def test_an_address_that_was_changed_by_hand_can_be_followed_again(install, server):
    follow(install, "ann", old := server.serve("/old", episodes(1)))
    change_address(install, "ann", old, new := server.serve("/new", rss(item("Tides"))))
    follow(install, "ann", old)
    assert {own.feed.url for own in subscribe.listing(install, "ann")} == {old, new}
