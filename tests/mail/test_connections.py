"""TLS, passwords, the private-address guard, and what `doctor` says of them."""

import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from mynews import limits
from mynews.domain.mail import MailServer, Security
from mynews.domain.times import now
from mynews.server.periodic import periodic_tasks
from mynews.service.install import Install
from mynews.service.intake import mailboxes, newsletters
from mynews.service.intake.workers import BackgroundWorkers
from mynews.service.people import accounts
from mynews.service.upkeep.doctor import examine
from mynews.settings import Settings
from mynews.sources.mail import imap
from mynews.sources.mail.connections import MailError, usable
from tests.support.feeds import LOOPBACK
from tests.support.mail_servers import MAIL_PASSWORD, SmtpServer
from tests.support.pages import PASSWORD, Visitor, text


@pytest.fixture
def settings(tmp_path):
    return Settings(home=tmp_path / "home", encoder="lexical", fetch_allow=LOOPBACK)


def doctor(settings, part, **changes):
    changed = Settings(**settings.model_dump() | changes)
    return [(each.ok, each.detail) for each in examine(changed) if each.part == part]


def open_folder(server, folder="Newsletters", allow=(LOOPBACK,)):
    with imap.examined(server, folder, allow) as opened:
        return opened.sizes(after=0)


@contextmanager
def answering(talk):
    """A server on loopback that treats its one caller as `talk` says."""
    with socket.create_server((LOOPBACK, 0)) as listener:

        def serve():
            with suppress(OSError), listener.accept()[0] as connection:
                talk(connection)

        threading.Thread(target=serve, daemon=True).start()
        yield MailServer(LOOPBACK, listener.getsockname()[1], Security.NONE, "ann", "secret")


def test_with_no_mail_settings_nothing_is_offered_checked_or_sent(install, settings):
    assert Visitor(install).signed_up("ann").page("/settings").xpath("//*[@id='mail']") == []
    assert doctor(settings, "smtp") == doctor(settings, "imap") == []
    with BackgroundWorkers(install) as workers:
        names = [task.name for task in periodic_tasks(install, workers, polling=False)]
    assert [name for name in names if "mail" in name.lower()] == []


@pytest.mark.parametrize("security", Security)
def test_doctor_logs_in_over_each_kind_of_connection_and_sends_nothing(settings, security):
    with SmtpServer(security) as smtp:
        found = doctor(settings, "smtp", **smtp.settings, smtp_security=security)
    assert found == [(True, "127.0.0.1 takes mail from news@home.example")]
    assert (smtp.logins, smtp.messages) == ([b"mynews"], [])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("smtp_host", "smtp://me:secret@mail.example"),
        ("smtp_host", ""),
        ("public_url", "news.example"),
        ("public_url", "https://news.example/not-the-base-path"),
        ("mail_from", "MyNews"),
        ("smtp_user", ""),
    ],
)
def test_a_wrong_setting_is_named_in_settings_and_by_doctor(settings, smtp, name, value):
    wrong = Settings(**settings.model_dump() | smtp.settings | {name: value})
    [(ok, detail)] = doctor(wrong, "smtp")
    assert (ok, f"the setting {name} must be" in detail, "secret" in detail) == (False, True, False)
    with Install(wrong) as install:
        assert detail in text(Visitor(install).signed_up("ann").page("/settings"))


def test_a_wrong_smtp_password_is_reported_but_not_shown(settings, smtp):
    wrong = smtp.settings | {"smtp_password": "hunter22"}
    refusal = "127.0.0.1 refused smtp_user and smtp_password (code 535)."
    assert doctor(settings, "smtp", **wrong) == [(False, refusal)]
    assert "hunter22" not in repr(Settings(**wrong))


def test_no_password_goes_to_a_server_that_lacks_starttls(settings):
    with SmtpServer(Security.NONE) as smtp:
        [(_, detail)] = doctor(settings, "smtp", **smtp.settings)
    assert ("does not offer STARTTLS" in detail, smtp.logins) == (True, [])


def test_an_untrusted_or_misnamed_certificate_is_refused(settings, smtp, inbox, monkeypatch):
    starttls = replace(inbox.server, port=inbox.port, security=Security.STARTTLS)
    assert open_folder(inbox.server) == open_folder(starttls) == {}
    for host in ("localhost", LOOPBACK):
        [(_, detail)] = doctor(settings, "smtp", **smtp.settings | {"smtp_host": host})
        assert (detail.startswith("The certificate of"), smtp.logins) == (True, [])
        for server in (inbox.server, starttls):
            with pytest.raises(MailError, match="The certificate of"):
                open_folder(replace(server, host=host))
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)


def test_without_tls_a_password_may_go_to_loopback_alone():
    server = MailServer("mail.example", 143, Security.NONE, "ann", "secret")
    assert usable(server, ["192.0.2.1", "::1", "127.0.0.2"]) == ["::1", "127.0.0.2"]
    with pytest.raises(MailError, match="unencrypted"):
        usable(server, ["192.0.2.1"])
    assert usable(replace(server, login=""), ["192.0.2.1"]) == ["192.0.2.1"]


@pytest.mark.parametrize("host", [LOOPBACK, "localhost", "2130706433"])
def test_a_private_mail_server_must_be_on_the_list_for_feeds(inbox, host):
    server = replace(inbox.server, host=host, port=inbox.port, security=Security.NONE)
    for allow in ([], [f"{LOOPBACK}:{inbox.tls_port}"]):
        with pytest.raises(MailError, match=r"private address.*MYNEWS_FETCH_ALLOW"):
            open_folder(server, allow=allow)
    assert open_folder(server, allow=[f"{LOOPBACK}:{inbox.port}"]) == {}


def test_the_guard_applies_at_each_check_and_not_only_on_saving(install, settings, inbox):
    accounts.create(install, "ann", PASSWORD)
    mailboxes.connect(install, "ann", inbox.server, inbox.folder)
    assert doctor(settings, "imap") == [(True, "ann: “Newsletters” on 127.0.0.1 can be read.")]
    [(ok, detail)] = doctor(settings, "imap", fetch_allow=())
    assert (ok, "private address" in detail) == (False, True)
    with Install(settings.model_copy(update={"fetch_allow": ()})) as stricter:
        newsletters.check_due(stricter, now())
    assert "private address" in text(Visitor(install).logged_in("ann").page("/settings"))


def test_a_folder_may_have_any_name(inbox):
    with inbox.client() as client:
        client.create('"Bo&AO4-te &- \\"co\\""')
    assert open_folder(inbox.server, 'Boîte & "co"') == {}


def test_the_wrong_port_is_explained(inbox, smtp):
    with pytest.raises(MailError, match="No secure connection could be made"):
        open_folder(replace(inbox.server, port=inbox.port))
    with pytest.raises(MailError, match="does not speak IMAP"):
        open_folder(replace(inbox.server, port=smtp.port, security=Security.STARTTLS))


def test_a_server_that_repeats_the_password_is_not_quoted():
    def echo(connection):
        connection.sendall(b"* OK Ready\r\n")
        for line in connection.makefile("rb"):
            answer = b"OK Done" if b"CAPABILITY" in line else b"BAD " + line.strip()
            connection.sendall(b"* CAPABILITY IMAP4rev1\r\n%s %s\r\n" % (line.split()[0], answer))

    with answering(echo) as server, pytest.raises(MailError, match="refused the user") as raised:
        open_folder(server)
    assert "secret" not in str(raised.value)
    assert MAIL_PASSWORD not in repr(replace(server, password=MAIL_PASSWORD))


def test_an_endless_answer_is_cut_off(monkeypatch):
    huge = b"* OK Ready\r\n* 1 FETCH (BODY[] {99999999999}\r\n"
    with (
        answering(lambda connection: (connection.sendall(huge), connection.recv(99))) as server,
        pytest.raises(MailError, match="limit of 32 MB"),
    ):
        open_folder(server)

    def drip(connection):
        while not threading.Event().wait(0.01):
            connection.sendall(b"*")

    monkeypatch.setattr(limits, "MAIL_SESSION_SECONDS", 0.1)
    with answering(drip) as server, pytest.raises(MailError, match="broke off"):
        open_folder(server)
