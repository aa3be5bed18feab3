"""An edition is mailed at the reader's times, once."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from mynews.domain.articles import Article
from mynews.service.install import Install
from mynews.service.intake.ingest import ingest_articles
from mynews.service.mail import addresses, sending
from mynews.service.people import erasing
from mynews.service.reading import editions, impressions, preferences
from mynews.service.upkeep import backups
from mynews.sources.mail.smtp import Session
from mynews.web.mail import letters
from tests.support.mailing import events, link, page, plain, send, subscribed
from tests.support.news import hours, newsroom
from tests.support.pages import Visitor, headlines, text

MINUTE = timedelta(minutes=1)


class Crash(BaseException):
    """Like a kill, it gives no handler of errors a turn."""


@pytest.fixture
def due(install, smtp):
    return subscribed(install, smtp)


def problem(install):
    return addresses.of(install, "ann").problem


def test_the_mail_is_todays_edition_in_html_and_in_plain_text(install, smtp, due):
    send(install, due)
    [mail] = smtp.messages
    assert mail.recipients == ["ann@home.example"]
    today = Visitor(install).logged_in("ann").page("/")
    assert [text(a) for a in page(mail).xpath("//h2/a | //h3/a")] == headlines(today) != []
    items = editions.current(install, "ann", due).items
    for version in (text(page(mail)), " ".join(plain(mail).split())):
        for item in items:
            quoted = [sentence.text for sentence in item.brief] or [item.article.summary]
            for part in (item.article.title, item.section, item.reason, *quoted):
                assert part in version
    assert page(mail).xpath("//@src | //link | //script") == []
    assert mail.raw.isascii()


def test_mailed_stories_are_logged_as_sent_and_not_as_seen(install, due):
    send(install, due)
    assert [(event.type, event.weight) for event in events(install)] == [("shown", 0)] * 3


def test_a_headline_stays_text_in_the_subject_and_the_page(install, smtp, due):
    title = "=?utf-8?q?=0ABcc:_x@y.example?= <b>Żubr</b> & co"
    mine = [Article(a.id, title, summary=".") for a in newsroom()]
    ingest_articles(install, mine, due - MINUTE)
    send(install, due)
    [mail] = smtp.messages
    assert "Bcc" not in mail
    assert mail["Subject"].endswith("<b>Żubr</b> & co")
    assert text(page(mail).xpath("//h2/a | //h3/a")[0]) == title
    assert title in plain(mail)


def test_one_mail_goes_at_each_time_and_none_for_an_edition_made_on_demand(install, smtp, due):
    preferences.change(install, "ann", times=[f"{t:%H:%M}" for t in (due, due + hours(3))])
    counts = []
    for later in (-0.1, 0, 0.5, 2, 3, 4):
        if later == 2:
            editions.make(install, "ann", due + hours(1))
        send(install, due + hours(later))
        counts.append(len(smtp.messages))
    assert counts == [0, 1, 1, 1, 2, 2]


def test_times_missed_while_the_server_was_down_bring_one_mail(install, smtp, due):
    preferences.change(install, "ann", times=[f"{due + hours(n):%H:%M}" for n in range(3)])
    send(install, due + hours(5))
    send(install, due + hours(6))
    assert len(smtp.messages) == 1


def test_the_mail_waits_while_the_edition_before_is_still_being_read(install, smtp, due):
    old = editions.make(install, "ann", due - 5 * MINUTE)
    impressions.log_impressions(install, "ann", old, due - 5 * MINUTE)
    send(install, due)
    assert smtp.messages == []
    send(install, due + 20 * MINUTE)
    assert link(smtp.messages[0], "Open in MyNews").endswith(f"/editions/{old.number + 1}")


def test_replicas_send_it_once(install, settings, smtp, due):
    with Install(settings) as replica, ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: send(each, due), [install, replica] * 3))
    assert len(smtp.messages) == 1


def test_a_slow_attempt_gives_way_to_the_replica_that_took_over(install, settings, smtp, due):
    def slowly(mailing):
        with Install(settings) as replica:
            send(replica, due + 2 * MINUTE)
        return letters.edition(mailing)

    sending.send_due(install, lambda: due, slowly)
    assert (len(smtp.messages), problem(install)) == (1, "")


@pytest.mark.parametrize(
    ("owner", "step", "after", "arrived", "doubtful"),
    [
        (Session, "log_in", False, 1, False),
        (Session, "stage", True, 1, False),
        (Session, "commit", False, 0, True),
        (Session, "commit", True, 1, True),
        (impressions, "log_impressions", True, 1, True),
    ],
)
def test_a_crash_never_sends_it_twice_and_settings_tells_of_a_doubt(
    install, settings, smtp, due, monkeypatch, owner, step, after, arrived, doubtful
):
    original = getattr(owner, step)

    def crash(*arguments):
        if after:
            original(*arguments)
        raise Crash

    with monkeypatch.context() as patch:
        patch.setattr(owner, step, crash)
        with pytest.raises(Crash):
            send(install, due)
    with Install(settings) as restarted:
        send(restarted, due + 2 * MINUTE)
        send(restarted, due + hours(1))
    assert len(smtp.messages) == arrived
    assert problem(install) == (sending.UNCONFIRMED if doubtful else "")


def test_a_server_that_hangs_up_after_taking_it_does_not_get_it_again(install, smtp, due):
    smtp.after_accepting = lambda connection: connection.abort()
    send(install, due)
    send(install, due + hours(1))
    assert (len(smtp.messages), problem(install)) == (1, sending.UNCONFIRMED)


@pytest.mark.parametrize("step", ["RCPT", "DATA"])
def test_a_temporary_refusal_is_shown_and_retried_ever_more_slowly(install, smtp, due, step):
    smtp.refusals[step] = ["451 Greylisted"] * 2
    for minutes in (0, 0.5, 1, 2):
        send(install, due + minutes * MINUTE)
    assert (smtp.messages, events(install)) == ([], [])
    shown = text(Visitor(install).logged_in("ann").page("/settings").get_element_by_id("mail"))
    assert "451 “Greylisted”. It will be tried again." in shown
    send(install, due + 3 * MINUTE)
    assert (len(smtp.messages), problem(install)) == (1, "")


@pytest.mark.parametrize("step", ["RCPT", "DATA"])
def test_a_permanent_refusal_costs_one_reader_one_mail_and_no_story(install, smtp, due, step):
    subscribed(install, smtp, "bob")
    smtp.refusals[step] = ["550 No such mailbox"]
    send(install, due + 5 * MINUTE)
    send(install, due + hours(1))
    assert [mail.recipients for mail in smtp.messages] == [["bob@home.example"]]
    assert "No such mailbox" in problem(install)
    assert events(install) == []
    send(install, due + hours(24))
    assert smtp.messages[1].recipients == ["ann@home.example"]


@pytest.mark.parametrize("leave", [addresses.remove, erasing.erase])
def test_nothing_goes_to_a_reader_who_leaves_while_it_is_being_sent(install, smtp, due, leave):
    def compose(mailing):
        leave(install, "ann")
        return letters.edition(mailing)

    sending.send_due(install, lambda: due, compose)
    assert (smtp.messages, addresses.of(install, "ann")) == ([], None)


def test_restoring_a_backup_does_not_mail_the_day_again(install, smtp, due, tmp_path):
    backups.backup(install, tmp_path / "backup.db")
    send(install, due)
    backups.restore(install, tmp_path / "backup.db")
    send(install, due + hours(1))
    assert len(smtp.messages) == 1
    send(install, due + hours(24))
    assert len(smtp.messages) == 2


def test_a_clock_that_was_ahead_holds_up_no_later_mail(install, smtp, due):
    send(install, due + hours(30))
    send(install, due + hours(1))
    assert len(smtp.messages) == 1
    send(install, due + hours(24))
    assert len(smtp.messages) == 2
