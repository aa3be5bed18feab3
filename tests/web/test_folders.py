import pytest
from lxml import etree

from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.service.intake import subscribe
from mynews.service.reading import browse
from tests.support.pages import Visitor, notice
from tests.support.phones import Phone
from tests.support.serving import serving


def import_opml(install, *filed):
    outlines = (
        f'<outline text="{name}"><outline xmlUrl="{url}"/></outline>' for name, url in filed
    )
    opml = f"<opml><body>{''.join(outlines)}</body></opml>"
    return subscribe.import_opml(install, "ann", opml.encode(), now())[0]


def exported(install):
    """Each folder's name, once for each feed in it."""
    root = etree.fromstring(subscribe.export_opml(install, "ann"))
    return sorted(feed.getparent().get("text") for feed in root.iterfind(".//*[@xmlUrl]"))


def test_a_feed_is_imported_into_each_of_its_folders(install):
    feed = "https://kiln.example/feed"
    assert import_opml(install, ("Pots", feed), ("Weekly", feed)) == 1
    assert exported(install) == ["Pots", "Weekly"]


def test_a_feed_that_is_followed_already_joins_the_imported_folder(install, ann, publisher):
    assert import_opml(install, ("Daily", publisher.url("/harbour"))) == 0
    counts = browse.unread_counts(install, "ann")
    assert (counts.total, counts.folders) == (4, {"Local": 4, "Daily": 4})
    assert len(browse.page(install, "ann", Selection(folder="Daily")).articles) == 4
    ann.press(ann.page("/feeds/1"), "Save")
    assert exported(install) == ["Daily", "Local"]


def test_an_app_sees_both_folders_and_can_take_one_away(install, ann, publisher):
    import_opml(install, ("Daily", publisher.url("/harbour")))
    with serving(install) as address, Phone(address) as phone:
        phone.log_in("ann")
        labels = phone.ask("subscription/list")["subscriptions"][-1]["categories"]
        phone.tell("subscription/edit", ac="edit", s="feed/1", r="user/-/label/Local")
    assert [label["label"] for label in labels] == ["Local", "Daily"]
    assert exported(install) == ["Daily"]


def test_an_imported_folder_and_a_typed_one_of_the_same_name_are_one(install, ann):
    import_opml(install, ("Art / Design", "https://kiln.example/feed"))
    ann.press(ann.page("/feeds/1"), "Save", folder="Art / Design")
    assert exported(install) == ["Art/Design"] * 2


@pytest.mark.parametrize(("name", "expected"), [("Making", "Making/Clay"), ("", "Clay")])
def test_a_folder_that_holds_only_folders_can_be_renamed(install, name, expected):
    ann = Visitor(install).signed_up("ann")
    import_opml(install, ("Crafts/Clay", "https://kiln.example/feed"))
    [form] = ann.page("/feeds").xpath("//form[input[@name = 'folder'][@value = 'Crafts']]")
    assert notice(ann.press(form, "Rename", name=name)).startswith("Folder re")
    assert exported(install) == [expected]
