"""A newsletter that reports a shared story reaches its reader everywhere, and nobody else."""

import json

import pytest

from mynews.domain.times import now
from mynews.service.intake import senders
from mynews.service.people import erasing
from mynews.service.upkeep import backups
from mynews.sources.mail.messages import read_issue
from tests.support.mailing import confirmed, plain, send
from tests.support.news import export_of
from tests.support.newsletters import letter
from tests.support.pages import Visitor
from tests.support.phones import EDITION, READING_LIST, Phone
from tests.support.readers import follow, ids_by_title, post
from tests.support.serving import serving

SHARED = "Ferry crews vote to strike over winter timetable"
ISSUE = "Ferry crews vote to strike over the winter timetable"
LEAD = "Ferry crews voted to strike over the winter timetable on Monday."
PRIVATE = "Talks with the operator failed at Wexcombe after nine hours."


@pytest.fixture
def ids(install, smtp):
    """Ann and Bob follow one feed, and have each been mailed an edition."""
    dues = {user: confirmed(install, smtp, user) for user in ("ann", "bob")}
    for user in dues:
        follow(install, user, "harbour", [post(SHARED, now(), summary=LEAD)], at=now())
    issue = read_issue(letter(ISSUE, f"<p>{LEAD} {PRIVATE}</p>"))
    with install.database.write() as db:
        senders.store_issue(db, "ann", issue, now())
    install.analysis.analyse_pending()
    send(install, now())
    return ids_by_title(install)


def test_it_is_in_her_brief_mail_and_app_and_in_nothing_of_his(install, smtp, ids):
    with serving(install) as address:
        for user, mail in zip(("ann", "bob"), smtp.messages, strict=True):
            with Phone(address) as phone:
                phone.log_in(user)
                synced = [json.dumps(phone.items(stream)) for stream in (EDITION, READING_LIST)]
            visitor = Visitor(install).logged_in(user)
            paths = ("/", "/latest", f"/thread?id={ids[SHARED]}")
            shown = [plain(mail), *synced, *(visitor.get(path).text for path in paths)]
            assert {"Quay Notes" in each for each in shown} == {user == "ann"}
            assert ("Wexcombe" in "".join(shown)) == (user == "ann")
    assert ids[ISSUE] not in visitor.get("/offline").text
    assert visitor.get(f"/article?id={ids[ISSUE]}").status_code == 404
    assert "quay.example" not in json.dumps(export_of(install, "bob"))


def test_erasing_her_takes_it_from_later_backups_and_leaves_his_story(install, ids, tmp_path):
    backups.backup(install, tmp_path / "before.db")
    erasing.erase(install, "ann")
    backups.backup(install, tmp_path / "after.db")
    for trace in (b"Wexcombe", b"notes@quay.example", b"ann@home.example"):
        assert trace in (tmp_path / "before.db").read_bytes()
        assert trace not in (tmp_path / "after.db").read_bytes()
    assert SHARED in Visitor(install).logged_in("bob").get("/").text
