"""What the links in a mail do, for a reader and for a scanner."""

from datetime import timedelta

import pytest
import time_machine

from mynews.domain.articles import Article
from mynews.domain.times import now
from mynews.service.intake.ingest import ingest_articles
from mynews.service.mail import addresses
from mynews.service.people import accounts, erasing, logins
from mynews.service.reading import editions
from mynews.settings import Settings
from tests.support.mailing import (
    events,
    headline_links,
    link,
    page,
    send,
    stranger,
    subscribed,
    taught,
)
from tests.support.news import export_of, hours
from tests.support.pages import PASSWORD, Visitor, notice, parsed, problem, text


@pytest.fixture
def settings(tmp_path, smtp):
    """SQLite alone, since the tests of sending run the same queries on each database."""
    return Settings(home=tmp_path / "home", encoder="lexical", **smtp.settings)


@pytest.fixture
def mail(install, smtp):
    send(install, subscribed(install, smtp))
    return smtp.messages.pop()


def logged_in(install, user):
    client = stranger(install)
    client.cookies.set("__Host-mynews", logins.start(install, user))
    return client


def test_a_scanner_that_follows_every_link_changes_nothing(install, mail):
    before, scanner = events(install), stranger(install)
    for address in page(mail).xpath("//@href"):
        scanner.head(address)
        landed = scanner.get(address, follow_redirects=True)
        assert landed.status_code == 200
        for onward in parsed(landed).xpath("//a/@href[starts-with(., '/')]"):
            scanner.get(onward)
    assert events(install) == before
    assert addresses.of(install, "ann").confirmed


def test_a_link_shows_its_article_and_nothing_else_of_the_reader(install, mail):
    first, *others = editions.current(install, "ann", now()).items
    shown = text(parsed(stranger(install).get(headline_links(mail)[0])))
    assert first.article.summary in shown
    for private in ("ann@", " ann ", first.reason, *(item.article.title for item in others)):
        assert private not in shown


def test_with_her_login_a_link_counts_as_on_the_page_and_opens_the_article(install, mail):
    ann, second = logged_in(install, "ann"), headline_links(mail)[1]
    ann.head(second)
    ann.get(second, headers={"Sec-Purpose": "prefetch"})
    ann.get(second, headers={"Sec-Fetch-Dest": "image"})
    assert taught(install) == []
    assert ann.get(second).headers["location"].startswith("/article?id=")
    assert taught(install) == ["shown", "shown", "read"]
    assert len({event.request_id for event in events(install)}) == 1


def test_another_readers_login_counts_for_neither(install, mail):
    accounts.create(install, "bob", PASSWORD)
    assert logged_in(install, "bob").get(headline_links(mail)[0]).status_code == 200
    assert taught(install) == taught(install, "bob") == []


def test_going_on_to_the_publisher_counts_as_reading(install, mail):
    lead = editions.current(install, "ann", now()).items[0].article
    ingest_articles(install, [Article(lead.id, lead.title, url="https://quay.example/a")], now())
    went = stranger(install).post(headline_links(mail)[0], data={"verb": "visit"})
    assert went.headers["location"] == "https://quay.example/a"
    assert taught(install) == ["shown", "read"]


def test_a_vote_takes_one_press_and_can_be_undone(install, mail):
    reader, address = stranger(install), link(mail, "Less like this")
    for heading, fields in [("Less like this: noted", {}), ("Less like this?", {"undo": "1"})]:
        form = dict(parsed(reader.get(address)).forms[0].form_values()) | fields
        assert heading in reader.post(address, data=form, follow_redirects=True).text
    assert taught(install) == ["shown", "dislike"]
    assert [action["type"] for action in export_of(install, "ann")["actions"]] == ["unrate"]


def test_a_key_works_for_its_own_article_and_edition_only(install, mail):
    first, second = headline_links(mail)[:2]
    swapped = f"{first.partition('&key')[0]}&key{second.partition('&key')[2]}"
    for forged in (swapped, first.replace("edition=", "edition=9"), first[:-1], f"{first}%00"):
        assert stranger(install).post(forged, data={"verb": "like"}).status_code in (404, 422)
    assert taught(install) == []


@pytest.mark.parametrize("cause", ["age", "password", "unsubscribing", "erasure"])
def test_links_stop_working(install, mail, cause):
    if cause == "password":
        accounts.set_password(install, "ann", "another horse")
    elif cause != "age":
        (erasing.erase if cause == "erasure" else addresses.remove)(install, "ann")
    with time_machine.travel(now() + timedelta(days=31 if cause == "age" else 0)):
        gone = stranger(install).get(headline_links(mail)[0])
    assert gone.status_code == 404
    assert "Open it in MyNews" in gone.text


@pytest.mark.parametrize("encoding", ["data", "files"])
def test_one_click_unsubscribes_even_after_a_new_password(install, smtp, mail, encoding):
    address = link(mail, "Unsubscribe")
    assert f"\r\nList-Unsubscribe: <{address}>\r\n".encode() in mail.raw
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    accounts.set_password(install, "ann", "another horse")
    value = "One-Click" if encoding == "data" else (None, "One-Click")
    for _ in range(2):
        done = stranger(install).post(address, **{encoding: {"List-Unsubscribe": value}})
        assert done.status_code == 200
    send(install, now() + hours(24))
    assert (smtp.messages, addresses.of(install, "ann")) == ([], None)


def test_an_address_gets_no_edition_until_its_owner_confirms(install, smtp, mail):
    ann = Visitor(install).logged_in("ann")
    asked = ann.press(ann.page("/settings"), "Send a link to confirm it", address="a@work.example")
    assert notice(asked) == "A link to confirm it is on its way to a@work.example."
    confirm = link(smtp.messages.pop(), "Confirm my address")
    assert stranger(install).head(confirm).status_code == 200
    assert "Confirm my address" in stranger(install).get(confirm).text
    send(install, now() + hours(24))
    assert smtp.messages == []
    assert "is confirmed" in stranger(install).post(confirm).text
    stranger(install).post(link(mail, "Unsubscribe"))  # that of the old address
    send(install, now() + hours(24))
    assert [each.recipients for each in smtp.messages] == [["a@work.example"]]
    assert export_of(install, "ann")["mail_address"] == "a@work.example"


def test_a_confirmation_ends_when_replaced_or_after_a_day_and_five_go_a_day(install, smtp):
    ann = Visitor(install).signed_up("ann")
    answers = [ann.submit("/settings/mail", address=f"a{n}@home.example") for n in range(6)]
    assert "The limit is 5" in problem(parsed(answers[-1]))
    *_, replaced, latest = (link(each, "Confirm my address") for each in smtp.messages)
    assert stranger(install).post(replaced).status_code == 404
    with time_machine.travel(now() + hours(25)):
        assert stranger(install).post(latest).status_code == 404
    assert not addresses.of(install, "ann").confirmed


def test_a_bad_or_refused_address_leaves_the_old_one(install, smtp, mail):
    ann = Visitor(install).logged_in("ann")
    for typed in ("ann", "a@b.example, c@d.example", "a@b.example\r\nBcc: c@d.example", "a@b..c"):
        assert "not an e-mail address" in ann.submit("/settings/mail", address=typed).text
    assert "at most 254" in ann.submit("/settings/mail", address="a" * 300 + "@b.example").text
    smtp.refusals["RCPT"] = ["550 Unknown user"]
    assert "Unknown user" in ann.submit("/settings/mail", address="nobody@home.example").text
    assert (smtp.messages, addresses.of(install, "ann").address) == ([], "ann@home.example")
