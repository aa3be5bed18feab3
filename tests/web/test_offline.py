"""What the server does for a browser that reads offline."""

from datetime import timedelta

import pytest

from mynews import limits
from mynews.domain.marks import Mark
from mynews.domain.times import now
from mynews.service.people import accounts, erasing
from mynews.service.reading import editions, marking
from mynews.store import log
from tests.support.pages import Visitor, notice, parsed
from tests.support.readers import events_of, seen_positions

KEEP = {"MyNews-Keep": "1", "Sec-Fetch-Site": "same-origin", "Sec-Fetch-Dest": "empty"}


def plan(visitor):
    return visitor.get("/offline").json()


def send(visitor, verb, id, at, **fields):
    fields = {"account": plan(visitor)["account"]} | fields
    return visitor.submit("/offline/marks", verb=verb, id=id, at=at.timestamp(), **fields)


def ago(minutes):
    return now() - timedelta(minutes=minutes)


def head(install):
    with install.database.read() as db:
        return log.head(db)


def mark_on(install, id):
    return marking.marks(install, "ann", [id])[id]


def test_keeping_an_edition_is_neither_reading_nor_seeing_it(install, ann):
    made, before = editions.make(install, "ann", now()), head(install)
    addresses = plan(ann)["versions"]
    assert sum(address.startswith("/article") for address in addresses) == len(made.items) == 4
    assert {ann.get(address, headers=KEEP).status_code for address in addresses} == {200}
    assert head(install) == before
    assert editions.last_shown(install, "ann") is None


def test_asking_what_to_keep_makes_no_edition(install, ann):
    assert not any("edition" in address for address in plan(ann)["versions"])
    assert editions.past(install, "ann") == []


def test_no_more_articles_are_kept_than_the_limit(ann, monkeypatch):
    ann.get("/")
    monkeypatch.setattr(limits, "KEPT_ARTICLES", 3)
    assert sum(address.startswith("/article") for address in plan(ann)["versions"]) == 3


def test_a_star_outdates_only_its_article_and_the_edition(ann, ids):
    ann.get("/")
    before = plan(ann)["versions"]
    ann.submit("/feedback", id=ids["chess"], verb="star")
    changed = [key for key, version in plan(ann)["versions"].items() if version != before[key]]
    assert changed == ["/editions/1", f"/article?id={ids['chess']}&edition=1&peek=1"]


def test_a_kept_page_does_not_use_up_a_notice(ann, ids):
    ann.follow_redirects = False
    ann.submit("/feedback", id=ids["chess"], verb="star")
    assert notice(parsed(ann.get("/latest", headers=KEEP))) == ""
    assert notice(ann.page("/latest")) == "Starred."


def test_a_late_read_has_its_own_time_and_teaches_as_a_prompt_one(install, ann):
    edition, at = editions.make(install, "ann", ago(30)), ago(20)
    assert send(ann, "open", edition.items[1].article.id, at, edition=edition.number).is_success
    [read] = events_of(install, "ann", "read")
    assert (read.at, read.weight, read.request_id) == (at, 1, edition.request_id)
    assert seen_positions(install, "ann") == [0, 1]


@pytest.mark.parametrize(
    ("verb", "opposite"),
    [("star", "unstar"), ("open", "unread"), ("read", "unread"), ("like", "dislike")],
)
@pytest.mark.parametrize("swapped", [False, True])
def test_a_mark_that_is_sent_again_changes_nothing(install, ann, ids, verb, opposite, swapped):
    """Not even once it has been taken back on another device."""
    id, at = ids["ferry"], ago(5)
    if swapped:
        send(ann, verb, id, ago(9))
        verb, opposite = opposite, verb
    before = head(install)
    for _ in range(2):
        send(ann, verb, id, at)
    assert head(install) == before + 1
    ann.submit("/feedback", id=id, verb=opposite)
    taken_back = head(install), mark_on(install, id)
    assert send(ann, verb, id, at).is_success
    assert (head(install), mark_on(install, id)) == taken_back


def test_a_late_read_teaches_though_the_article_was_since_marked_as_read(install, ann, ids):
    ann.submit("/feedback", id=ids["ferry"], verb="read")
    send(ann, "open", ids["ferry"], ago(5))
    assert marking.was_opened(install, "ann", ids["ferry"])


def test_a_mark_is_never_dated_ahead(install, ann, ids):
    send(ann, "star", ids["ferry"], now() + timedelta(days=400))
    assert events_of(install, "ann", "star")[0].at <= now()


def test_what_has_gone_or_is_anothers_is_passed_over(install, ann, ids):
    edition = editions.make(install, "ann", now()).number
    bob, before = Visitor(install).signed_up("bob"), head(install)
    for verb in ("star", "shown", "unread"):
        assert send(bob, verb, [ids["ferry"], "gone"], now(), edition=edition).status_code == 204
    assert head(install) == before


def test_a_mark_outlasts_a_password_but_not_its_account(install, ann, ids, publisher):
    account = plan(ann)["account"]
    accounts.set_password(install, "ann", "another password")
    assert plan(ann.logged_in("ann"))["account"] == account
    erasing.erase(install, "ann")
    ann.signed_up("ann").submit("/feeds", address=publisher.url("/harbour"))
    assert send(ann, "star", ids["ferry"], now(), account=account).status_code == 409
    assert mark_on(install, ids["ferry"]) == Mark()


@pytest.mark.parametrize(
    "wrong",
    [{"at": "nan"}, {"at": -1}, {"verb": "forget"}, {"edition": 2**63}, {"id": ["a"] * 1001}],
    ids=lambda wrong: next(iter(wrong)),
)
def test_a_malformed_mark_is_refused(install, ann, ids, wrong):
    fields = {"account": plan(ann)["account"], "id": ids["ferry"], "verb": "star", "at": 1}
    assert ann.submit("/offline/marks", **fields | wrong).status_code in (400, 422)
    assert mark_on(install, ids["ferry"]) == Mark()
