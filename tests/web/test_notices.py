"""A notice reports only what really happened."""

from datetime import timedelta

import pytest
import time_machine

from mynews.domain.times import now
from mynews.service.reading import preferences
from tests.support.pages import PASSWORD, Visitor, notice, parsed, problem, text
from tests.support.phones import Phone
from tests.support.serving import serving


def test_a_feed_whose_host_is_paused_is_not_said_to_be_checked(ann, publisher):
    publisher.serve("/harbour", status=429, headers={"Retry-After": "3600"})
    assert notice(parsed(ann.submit("/feeds/1/check"))) == "It is failing."
    asked = len(publisher.requests)
    assert problem(parsed(ann.submit("/feeds/1/check"))).startswith("Not checked")
    assert len(publisher.requests) == asked


def test_following_a_feed_again_says_so_and_files_it(ann, publisher):
    page = parsed(ann.submit("/feeds", address=publisher.url("/harbour"), folder="Daily"))
    assert notice(page) == "You already follow Harbour Times, in Local and Daily."


def test_a_folder_that_does_not_exist_is_not_renamed(ann):
    answer = ann.submit("/folders", folder="Nowhere", name="Somewhere")
    assert answer.status_code == 404


def test_a_rule_that_does_not_exist_is_not_removed(ann):
    page = parsed(ann.submit("/interests/rules", kind="word-rule", text="otters"))
    assert notice(page) == "There was no such rule."


def test_an_edition_that_is_held_for_its_reader_says_when_the_next_one_comes(install, ann):
    due = now() + timedelta(minutes=5)
    preferences.change(install, "ann", times=(f"{due:%H:%M}",))
    assert "The next one comes on" in text(ann.page("/"))
    with time_machine.travel(due + timedelta(minutes=5)):
        assert "is due, and comes once you have left this one" in text(ann.page("/"))


def test_a_short_edition_says_why_unless_more_was_asked_for_since(install, ann):
    thin = "no more that seemed worth your time"
    assert thin in text(ann.page("/").find_class("end")[0])
    for size in (4, 30):
        preferences.change(install, "ann", size=size)
        assert thin not in text(ann.page("/"))


def test_an_empty_edition_does_not_claim_that_all_is_read(ann):
    ann.submit("/interests/rules", kind="source-rule", text="Harbour Times", effect="never")
    page = parsed(ann.submit("/editions"))
    assert text(page.find(".//h1")) == "Nothing new seems worth your time"
    assert notice(page).startswith("Nothing new seems worth your time")
    ann.press(ann.page("/latest"), "Mark these as read")
    page = parsed(ann.submit("/editions"))
    assert text(page.find(".//h1")) == "You have read everything"
    assert notice(page) == "There is nothing unread to make an edition from."


@pytest.mark.parametrize("ranker", ["default", "newest"])
def test_a_ranker_that_ignores_boosts_says_so(ann, ranker):
    page = ann.press(ann.page("/interests"), "Save ranker", ranker=ranker)
    notes = {"documents": ("notes.md", b"Counting otters along the estuary.")}
    for said in (
        text(page.get_element_by_id("ranking")),
        notice(ann.press(page, "Boost topic")),
        notice(ann.press(page, "Add", sentence="Comets")),
        notice(parsed(ann.submit("/interests/documents", notes, name="Otters"))),
    ):
        assert ("ignores boosts" in said) == (ranker != "default")


def test_logging_in_keeps_a_saved_time_zone(install):
    Visitor(install).signed_up("ann")
    for zone in ("Asia/Tokyo", "America/Lima"):
        visitor = Visitor(install)
        visitor.press(visitor.page("/login"), "Log in", name="ann", password=PASSWORD, zone=zone)
        assert preferences.of(install, "ann").time_zone == "Asia/Tokyo"


def test_a_new_password_ends_the_atom_address_too(install, ann):
    [shown] = parsed(ann.submit("/settings/atom")).xpath(
        "//*[contains(@value, '/reader/edition/')]"
    )
    path = shown.get("value").removeprefix("http://localhost")
    with serving(install) as address, Phone(address) as app:
        assert app.get(address + path).status_code == 200
        ann.submit("/account/password", password=PASSWORD, new_password="another long one")
        assert app.get(address + path).status_code == 404
