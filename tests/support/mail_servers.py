"""A real SMTP server and a real Dovecot, both on loopback."""

import getpass
import grp
import imaplib
import os
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress
from email import message_from_bytes, policy
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from mynews.domain.mail import MailServer, Security
from tests.support.feeds import LOOPBACK

DOVECOT = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin")
MAIL_PASSWORD = 'tide"pool\\é-4471'
AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert(LOOPBACK)

_CONFIGURATION = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
protocols = imap
listen = {host}
ssl_cert = <{folder}/certificate.pem
ssl_key = <{folder}/certificate.pem
auth_failure_delay = 0
mail_location = maildir:{folder}/mail/%u
mail_fsync = never
first_valid_uid = 1
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {login_user}
passdb {{
  driver = passwd-file
  args = username_format=%d {folder}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def trust_the_servers(monkeypatch, folder):
    """As an install with a certificate authority of its own would."""
    AUTHORITY.cert_pem.write_to_path(folder / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "authority.pem"))


class SmtpServer:
    """It keeps the messages that it accepts, and gives the `refusals` in turn first."""

    def __init__(self, security=Security.STARTTLS):
        self.messages, self.logins = [], []
        self.refusals = {"RCPT": [], "DATA": []}
        self.after_accepting = lambda connection: None
        self.port = free_port()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        CERTIFICATE.configure_cert(context)
        self._controller = Controller(
            self,
            LOOPBACK,
            self.port,
            server_hostname="smtp.test",
            ssl_context=context if security == Security.TLS else None,
            tls_context=context if security == Security.STARTTLS else None,
            auth_require_tls=security == Security.STARTTLS,
            authenticator=self._authenticate,
        )

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    @property
    def settings(self):
        return {
            "smtp_host": LOOPBACK,
            "smtp_port": self.port,
            "smtp_user": "mynews",
            "smtp_password": MAIL_PASSWORD,
            "mail_from": "news@home.example",
            "public_url": "https://news.home.example",
        }

    def _authenticate(self, _server, _session, _envelope, _mechanism, given):
        self.logins.append(given.login)
        return AuthResult(success=given.password.decode() == MAIL_PASSWORD, handled=False)

    async def handle_RCPT(self, _server, _session, envelope, address, _options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.refusals["RCPT"].pop(0) if self.refusals["RCPT"] else "250 OK"

    async def handle_DATA(self, server, _session, envelope):  # noqa: N802
        if self.refusals["DATA"]:
            return self.refusals["DATA"].pop(0)
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.raw, message.recipients = envelope.content, envelope.rcpt_tos
        self.messages.append(message)
        self.after_accepting(server.transport)
        return "250 OK"


class Inbox:
    """A new account on Dovecot, with a folder of newsletters."""

    def __init__(self, root, port, tls_port):
        self.login, self.folder = f"{uuid4().hex}@home.example", "Newsletters"
        self.port, self.tls_port = port, tls_port
        self.files = root / "mail" / self.login / f".{self.folder}"
        with self.client() as client:
            client.create(self.folder)

    @property
    def server(self):
        return MailServer(LOOPBACK, self.tls_port, Security.TLS, self.login, MAIL_PASSWORD)

    @contextmanager
    def client(self):
        with imaplib.IMAP4(LOOPBACK, self.port) as client:
            client.authenticate("PLAIN", lambda _: f"\0{self.login}\0{MAIL_PASSWORD}".encode())
            yield client

    def deliver(self, *messages):
        with self.client() as client:
            for message in messages:
                assert client.append(self.folder, None, None, message)[0] == "OK"

    def renumber(self, *messages):
        """Make the folder afresh, which changes its UIDVALIDITY."""
        with self.client() as client:
            client.delete(self.folder)
            client.create(self.folder)
        self.deliver(*messages)

    def contents(self):
        """Every message with its flags."""
        with self.client() as client:
            client.select(self.folder, readonly=True)
            return client.fetch("1:*", "(UID FLAGS BODY.PEEK[])")[1]


@contextmanager
def dovecot():
    """Yield a function that makes an `Inbox`."""
    if DOVECOT is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Dovecot is not installed")
    ports = {"port": free_port(), "tls_port": free_port()}
    # It keeps no mail as root, and pytest's own temporary folders are closed to other users.
    own = getpass.getuser(), grp.getgrgid(os.getegid()).gr_name, getpass.getuser()
    user, group, login_user = ("dovecot", "dovecot", "dovenull") if os.geteuid() == 0 else own
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        folder.chmod(0o755)
        shutil.chown(folder, user)
        CERTIFICATE.private_key_and_cert_chain_pem.write_to_path(folder / "certificate.pem")
        (folder / "passwords").write_text(f"home.example:{{PLAIN}}{MAIL_PASSWORD}\n", "utf-8")
        names = {"user": user, "group": group, "login_user": login_user}
        file = folder / "dovecot.conf"
        file.write_text(_CONFIGURATION.format(folder=folder, host=LOOPBACK, **names, **ports))
        with subprocess.Popen([DOVECOT, "-F", "-c", file]) as process:
            try:
                _wait_for(process, ports["port"])
                yield lambda: Inbox(folder, **ports)
            finally:
                process.terminate()


def _wait_for(process, port):
    while True:
        assert process.poll() is None
        with suppress(ConnectionRefusedError), socket.create_connection((LOOPBACK, port)):
            return
        time.sleep(0.02)
