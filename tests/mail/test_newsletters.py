"""Newsletters come from Dovecot, each sender as a private feed."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from mynews import limits
from mynews.domain.selections import Selection
from mynews.domain.times import now
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import mailboxes, newsletters, refresh, subscribe
from mynews.service.people import erasing
from mynews.service.reading import browse
from mynews.service.upkeep import backups
from mynews.service.upkeep.doctor import examine
from mynews.settings import Settings
from mynews.sources.links import redact
from mynews.sources.mail import imap
from mynews.sources.mail.connections import MailError
from tests.support.commands import run
from tests.support.feeds import LOOPBACK
from tests.support.mail_servers import MAIL_PASSWORD
from tests.support.news import hours
from tests.support.newsletters import letter
from tests.support.pages import Visitor, notice, parsed, problem, text

CHESS = "Chess Weekly <moves@chess.example>"
MARK = "pool"
"""A part of the password that no escaping changes."""


def form(inbox, **changes):
    fields = {"host": LOOPBACK, "port": inbox.tls_port, "security": "tls", "login": inbox.login}
    return fields | {"password": MAIL_PASSWORD, "folder": inbox.folder} | changes


def connected(install, inbox, user):
    visitor = Visitor(install).signed_up(user)
    assert "Connected" in notice(parsed(visitor.submit("/settings/mailbox", **form(inbox))))
    return visitor


@pytest.fixture
def ann(install, inbox):
    return connected(install, inbox, "ann")


def check(install, user="ann"):
    newsletters.check_now(install, user, now())
    return sorted(article.title for article in browse.page(install, user, Selection()).articles)


def test_each_sender_becomes_a_private_feed_and_the_mail_is_untouched(install, inbox, ann):
    inbox.deliver(letter("Tides"), letter("Gambits", sender=CHESS), letter("Cranes"))
    before = inbox.contents()
    assert notice(ann.press(ann.page("/settings"), "Check now")) == "3 new issues."
    assert inbox.contents() == before
    assert b"\\Recent" in before[0][0]  # which opening the folder for writing would have cleared
    listed = [(s.title, s.folders, s.feed.private) for s in subscribe.listing(install, "ann")]
    assert listed == [(name, ("Newsletters",), True) for name in ("Chess Weekly", "Quay Notes")]
    inbox.deliver(letter("Pilots", sender="The Quay <NOTES@quay.example>"))
    assert check(install) == check(install) == ["Cranes", "Gambits", "Pilots", "Tides"]
    assert len(subscribe.listing(install, "ann")) == 2


def test_issues_that_look_alike_are_all_kept_but_a_second_copy_is_not(install, inbox, ann):
    at = now()
    issues = [("a", at), ("b", at), ("b", at - hours(24)), ("a", at)]
    inbox.deliver(*(letter("Tides", Date=d, Message_ID=f"<{id}@q.example>") for id, d in issues))
    assert check(install) == ["Tides"] * 3


def test_a_renumbered_folder_loses_and_repeats_nothing(install, inbox, ann):
    old = [letter("Tides"), letter("Cranes", Message_ID=None, Date=None), letter("Pilots")]
    inbox.deliver(*old)
    check(install)
    inbox.renumber(letter("Buoys"), old[1], old[0])
    assert check(install) == ["Buoys", "Cranes", "Pilots", "Tides"]


def test_a_first_check_takes_the_newest_and_later_ones_all(install, inbox, ann, monkeypatch):
    monkeypatch.setattr(newsletters, "BATCH", 2)
    inbox.deliver(*map(letter, ["Anchors", "Buoys", "Cranes"]))
    assert check(install) == ["Buoys", "Cranes"]
    inbox.deliver(*map(letter, ["Docks", "Eels", "Ferries"]))
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: newsletters.check_due(install, now() + hours(1)), range(3)))
    newsletters.check_due(install, now() + hours(1))
    assert len(list(every_article(install))) == 5


def test_bad_messages_are_named_and_block_nothing(install, settings, inbox, ann, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", limits.MEGABYTE)
    huge, deep = letter("Atlas", text=("sea " * 18 + "\n") * 16_000), letter("Maze", "<div>" * 999)
    inbox.deliver(b"\xff\xfe junk", huge, deep, letter("Tides"))
    assert check(install) == ["Tides"]
    causes = [text(cause) for cause in ann.page("/settings").get_element_by_id("skipped")]
    assert causes[0].startswith("'Maze' from notes@quay.example: ")
    assert causes[1:] == [
        "'Atlas' from notes@quay.example: it is larger than the limit of 1 MB.",
        "A message with no subject: it has no sender's address.",
    ]
    assert causes[0] in next(each.detail for each in examine(settings) if each.part == "imap")
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 2 * limits.MEGABYTE)
    ann.submit("/settings/mailbox", **form(inbox, password=""))
    assert check(install) == ["Atlas", "Tides"]


def test_a_message_that_the_server_cannot_read_is_passed_over(install, inbox, ann):
    inbox.deliver(letter("Broken"), letter("Tides"))
    inbox.contents()
    next(f for f in inbox.files.glob("[cn]??/*") if b"Broken" in f.read_bytes()).chmod(0)
    assert [check(install) for _ in range(3)] == [[], [], ["Tides"]]
    assert "twice failed" in mailboxes.of(install, "ann").skipped[0]


def test_a_connection_that_breaks_once_loses_nothing(install, inbox, ann, monkeypatch):
    def fail(*_):
        raise MailError("It broke.")

    inbox.deliver(letter("Tides"))
    with monkeypatch.context() as patch:
        patch.setattr(imap.Folder, "message", fail)
        assert check(install) == []
    assert "It broke." in text(ann.page("/settings"))
    assert check(install) == ["Tides"]
    assert "It broke." not in text(ann.page("/settings"))


def test_a_senders_name_folder_and_unfollowing_last(install, inbox, ann):
    inbox.deliver(letter("Tides"), letter("Gambits", sender=CHESS))
    check(install)
    ann.press(ann.page("/feeds/1"), "Save", title="Harbour", folder="Local")
    ann.press(ann.page("/feeds/2"), "Stop following Chess Weekly")
    ann.press(ann.page("/settings"), "Disconnect")
    ann.submit("/settings/mailbox", **form(inbox))
    inbox.deliver(letter("Cranes"), letter("Endgames", sender=CHESS))
    assert check(install) == ["Cranes", "Tides"]
    assert [(s.title, s.folders) for s in subscribe.listing(install, "ann")] == [
        ("Harbour", ("Local",))
    ]
    ann.press(ann.page("/settings"), "Follow again")
    inbox.deliver(letter("Openings", sender=CHESS))
    assert check(install) == ["Cranes", "Gambits", "Openings", "Tides"]


def test_two_readers_of_one_newsletter_share_nothing(install, inbox, new_inbox, ann):
    bobs = new_inbox()
    bob = connected(install, bobs, "bob")
    for box, user in [(inbox, "ann"), (bobs, "bob")]:
        body = f'<p>The tide is <a href="https://quay.example/for-{user}">high</a> today.</p>'
        box.deliver(letter("Tides", body, Archived_At="<https://quay.example/tides>"))
        assert check(install, user) == ["Tides"]
    install.analysis.analyse_pending()
    [hers] = browse.page(install, "ann", Selection()).articles
    [his] = browse.page(install, "bob", Selection()).articles
    assert bob.get(f"/article?id={hers.id}").status_code == 404
    for address in ("/", f"/article?id={his.id}", f"/thread?id={his.id}", "/search?q=tide"):
        seen = bob.get(address).text
        assert ("for-ann" in seen, hers.id in seen, his.id in seen) == (False, False, True)
    [feed] = subscribe.listing(install, "ann")
    assert "not an http or https address" in bob.submit("/feeds", address=feed.feed.url).text


def test_a_newsletter_is_not_polled_moved_or_put_in_opml(install, settings, inbox, ann):
    inbox.deliver(letter("Tides"))
    assert "1 new" in run(settings, "refresh").stdout
    for every in (False, True):
        assert refresh.refresh(install, now() + hours(48), every=every).problems == []
    assert refresh.poll_now(install, "ann", 1, now()).feed.error == ""
    assert "no address to change" in ann.submit("/feeds/1/address", address="quay.example").text
    assert "quay" not in ann.get("/feeds.opml").text.lower()
    [feed] = subscribe.listing(install, "ann")
    assert subscribe.subscription_at(install, "ann", redact(feed.feed.url)) == feed


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"password": "wrong-pool"}, "refused the user name and password"),
        ({"folder": "Nowhere"}, "The folder “Nowhere” cannot be opened"),
        ({"folder": "a\r\nb DELETE Newsletters"}, "printable characters"),
        ({"host": "imaps://a.example/"}, "a host name alone"),
        ({"port": 70000}, "1 to 65535"),
        ({"host": "localhost", "password": ""}, "Type the password"),
    ],
)
def test_a_wrong_mailbox_is_explained_and_the_old_one_stays(install, inbox, ann, changes, cause):
    refused = ann.submit("/settings/mailbox", **form(inbox, **changes))
    assert (cause in problem(parsed(refused)), MARK in refused.text) == (True, False)
    inbox.deliver(letter("Tides"))
    assert check(install) == ["Tides"]


def test_the_password_is_in_no_page_export_log_or_backup(install, settings, inbox, ann, caplog):
    caplog.set_level("DEBUG", "mynews")
    inbox.deliver(letter("Tides"))
    check(install)
    backups.backup(install, file := settings.home / "backup.db")
    shown = [ann.get(page).text for page in ("/settings", "/feeds/1", "/account/export")]
    assert json.loads(shown[-1])["mailbox"]["login"] == inbox.login
    for each in (*shown, str(list(examine(settings))), caplog.text, file.read_text("latin-1")):
        assert MARK not in each


def test_a_restore_keeps_the_password_and_elsewhere_asks_for_it(install, inbox, ann, tmp_path):
    backups.backup(install, tmp_path / "backup.db")
    backups.restore(install, tmp_path / "backup.db")
    inbox.deliver(letter("Tides"))
    assert check(install) == ["Tides"]
    with Install(Settings(home=tmp_path / "new", encoder="lexical", fetch_allow=LOOPBACK)) as new:
        backups.restore(new, tmp_path / "backup.db")
        assert check(new) == []
        assert "Type it again" in mailboxes.of(new, "ann").problem
        mailboxes.connect(new, "ann", inbox.server, inbox.folder)
        assert check(new) == ["Tides"]


def test_erasing_a_reader_during_a_check_leaves_nothing(install, inbox, ann, monkeypatch):
    inbox.deliver(letter("Tides"), letter("Gambits", sender=CHESS))
    fetch = imap.Folder.message

    def erase_midway(folder, uid, size):
        if uid == 2:
            erasing.erase(install, "ann")
        return fetch(folder, uid, size)

    monkeypatch.setattr(imap.Folder, "message", erase_midway)
    assert check(install) == list(every_article(install)) == []
    assert mailboxes.of(install, "ann") is None
    for file in install.settings.home.glob("mynews.db*"):
        assert not any(left in file.read_bytes() for left in (b"quay", b"chess", b"-4471"))
