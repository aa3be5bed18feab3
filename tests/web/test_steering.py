"""The pages on which a reader changes things: interests, feeds and settings."""

import pytest

from mynews.service.install import Install
from mynews.service.intake import subscribe
from mynews.service.people import accounts
from mynews.service.reading import preferences
from tests.support.pages import (
    HEADLINES,
    PASSWORD,
    Visitor,
    harbour_feed,
    headlines,
    notice,
    parsed,
    problem,
    text,
)
from tests.support.readers import follow

CHESS = HEADLINES["chess"]


def test_a_muted_interest_says_so_until_that_is_undone(ann):
    ann.open(ann.page("/"), CHESS)
    page = ann.press(ann.page("/interests"), "Mute")
    assert page.find_class("muted")
    assert not ann.press(page, "Undo").find_class("muted")


def test_a_forgotten_interest_leaves_the_tree(ann):
    ann.open(ann.page("/"), CHESS)
    assert "Nothing learned yet" in text(ann.press(ann.page("/interests"), "Forget it"))


def test_the_map_labels_what_was_read(ann):
    ann.open(ann.page("/"), CHESS)
    labels = text(ann.page("/interests").find_class("map")[0]).lower()
    assert any(word in labels for word in ("teenager", "chess", "championship"))


def test_documents_become_an_interest(install, ann):
    notes = {"documents": ("notes.md", b"# Otters\n\nCounting otters along the estuary.")}
    ann.submit("/interests/documents", notes, name="My survey")
    install.analysis.analyse_pending()
    assert "My survey" in text(ann.page("/interests").find_class("tree")[0])


def test_a_removed_rule_can_be_brought_back(ann):
    page = ann.press(ann.page("/interests"), "Add rule", text="chess")
    assert "Never show articles with chess" in text(page)
    page = ann.press(page, "Remove")
    assert "Never show" not in text(page)
    assert "Never show articles with chess" in text(ann.press(page, "Undo"))


def test_the_chosen_ranker_makes_the_next_edition(ann):
    ann.press(ann.page("/interests"), "Save ranker", ranker="newest")
    assert headlines(ann.page("/"))[0] == HEADLINES["ferry"]
    assert ann.submit("/interests/ranker", ranker="astrology").status_code == 422


def test_a_failing_feed_shows_its_cause(ann, publisher):
    publisher.serve("/harbour", status=500)
    ann.press(ann.page("/feeds/1"), "Check now")
    assert "500" in text(ann.page("/feeds").find_class("warning")[0])


def test_an_address_without_a_feed_is_explained(ann, publisher):
    assert "404" in problem(parsed(ann.submit("/feeds", address=publisher.url("/missing"))))


def test_a_private_address_is_shown_without_its_secret(ann, publisher):
    ann.submit("/feeds", address=publisher.serve("/paid?token=hunter2", harbour_feed(title="Paid")))
    assert "token=***" in text(ann.page("/feeds/2"))
    assert not any("hunter2" in ann.get(page).text for page in ("/feeds", "/feeds/2", "/latest"))
    assert "hunter2" in ann.get("/feeds.opml").text


def test_a_feed_is_renamed_moved_and_left(install, ann):
    page = ann.press(ann.page("/feeds/1"), "Save", title="The Times", folder="Coast")
    [subscription] = subscribe.listing(install, "ann")
    assert (subscription.title, subscription.folders) == ("The Times", ("Coast",))
    assert "You follow no feeds" in text(ann.press(page, "Stop following The Times"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [(" Near / Home/", ["Locals", "Near/Home", "Near/Home/Sport"]), ("", ["", "Locals", "Sport"])],
)
def test_a_folder_is_renamed_with_those_inside_it_for_one_reader(install, ann, name, expected):
    follow(install, "ann", "matches", folder="Local/Sport")
    follow(install, "ann", "pubs", folder="Locals")
    follow(install, "bob", "matches", folder="Local")
    ann.press(ann.page("/feeds"), "Rename", name=name)
    assert ["".join(own.folders) for own in subscribe.listing(install, "ann")] == expected
    assert ["".join(own.folders) for own in subscribe.listing(install, "bob")] == ["Local"]


def test_a_ranker_of_ones_own_is_offered_and_makes_the_edition(settings, publisher):
    class Oldest:
        reason = "It has waited longest."

        def score(self, request, candidates):
            return -candidates.times

    with Install(settings, {"oldest": Oldest()}) as install:
        ann = Visitor(install).signed_up("ann")
        ann.submit("/feeds", address=publisher.serve("/harbour", harbour_feed()))
        assert "oldest" in ann.page("/interests").xpath("//select[@name='ranker']/option/@value")
        ann.press(ann.page("/interests"), "Save ranker", ranker="oldest")
        assert headlines(ann.page("/"))[0] == HEADLINES["bread"]
        assert Oldest.reason in ann.get("/").text


def test_the_schedule_is_saved_and_announced(install, ann):
    form = {"times": ["06:30", "", ""], "time_zone": "Asia/Tokyo", "size": "2"}
    assert notice(ann.press(ann.page("/settings"), "Save edition", **form)) == "Saved."
    page = ann.page("/")
    assert len(page.find_class("card")) == 2
    assert "at 06:30" in text(page.find_class("end")[0])
    ann.press(ann.page("/settings"), "Save edition", times=["", "", ""])
    assert preferences.of(install, "ann").times == ()


def test_exploration_is_chosen_and_kept(install, ann):
    assert ann.page("/settings").get_element_by_id("explore").value_options == ["0", "1", "3"]
    for level in (0, 5):
        page = ann.press(ann.page("/settings"), "Save edition", explore=level)
        assert page.get_element_by_id("explore").value == str(level)
        ann.submit("/settings/edition", time_zone="UTC", size=10)
        assert preferences.edition_query(install, "ann").explore == level
    assert "0 to 5" in problem(ann.press(page, "Save edition", explore=6))


def test_the_atom_address_is_shown_once(ann):
    page = ann.press(ann.page("/settings"), "Make an address")
    [address] = page.xpath("//input[@readonly]/@value")
    assert address.startswith("http://localhost/reader/edition/")
    assert address not in ann.get("/settings").text
    assert "Make an address" in text(ann.press(page, "Revoke it"))


def test_a_new_password_needs_the_old_one_and_logs_everyone_out(install, ann):
    elsewhere = Visitor(install).logged_in("ann")
    assert (
        ann.submit("/account/password", password="x", new_password="a new one").status_code == 401
    )
    page = parsed(ann.submit("/account/password", password=PASSWORD, new_password="a new one"))
    assert elsewhere.get("/").url.path == "/login"
    assert headlines(ann.press(page, "Log in", name="ann", password="a new one"))


def test_an_account_is_exported_and_deleted(install, ann):
    ann.open(ann.page("/"), CHESS)
    assert [article["title"] for article in ann.get("/account/export").json()["articles"]] == [
        CHESS
    ]
    assert ann.submit("/account/delete", password="wrong").status_code == 401
    assert "deleted" in notice(parsed(ann.submit("/account/delete", password=PASSWORD)))
    assert accounts.names(install) == []
