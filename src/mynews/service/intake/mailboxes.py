"""Connecting and disconnecting the mailbox that a reader's newsletters come from."""

import re
from dataclasses import replace
from uuid import uuid4

from mynews import limits
from mynews.domain.mail import MailServer, Security
from mynews.errors import AccessError, InputError
from mynews.service.install import Install
from mynews.service.intake import newsletters
from mynews.sources.mail.connections import MailError
from mynews.store import accounts, mailboxes
from mynews.store.mailboxes import Mailbox

USUAL_PORTS = {Security.TLS: 993, Security.STARTTLS: 143, Security.NONE: 143}


def of(install: Install, user: str) -> Mailbox | None:
    """The reader's mailbox, without its password."""
    with install.database.read() as db:
        mailbox = mailboxes.find(db, user)
    return mailbox and replace(mailbox, password="")


def connect(install: Install, user: str, server: MailServer, folder: str) -> None:
    """Save a mailbox, if its folder can be opened. It is then read afresh.

    Port 0 means the usual one. Without a password, that of the same login is kept.
    """
    host, port = server.host.strip(), server.port or USUAL_PORTS[server.security]
    login = (host, port, server.security.value, server.login.strip(), server.password)
    mailbox = Mailbox(user, uuid4().hex, *login, folder.strip())
    with install.database.read() as db:
        owner, old = accounts.find(db, user), mailboxes.find(db, user)
    if old and not mailbox.password and old.has_login_of(mailbox):
        mailbox = replace(mailbox, password=old.password)
    _check(mailbox)
    try:
        with newsletters.examined(install, mailbox):
            pass
    except MailError as error:
        raise InputError(str(error)) from None
    with install.database.write() as db:
        account = accounts.find(db, user)
        if not (owner and account and account.password_hash == owner.password_hash):
            raise AccessError("This account has just changed. Log in again.")
        mailboxes.put(db, mailbox)


def disconnect(install: Install, user: str) -> None:
    """Forget the login. The newsletters that have come stay."""
    with install.database.write() as db:
        mailboxes.remove(db, user)


def _check(mailbox: Mailbox) -> None:
    fields = {
        "server": mailbox.host,
        "user name": mailbox.login,
        "password": mailbox.password,
        "folder": mailbox.folder,
    }
    for name, value in fields.items():
        if not value:
            raise InputError(f"Type the {name}.")
        if not value.isprintable() or len(value) > limits.NAME_CHARACTERS:
            limit = f"{limits.NAME_CHARACTERS} printable characters"
            raise InputError(f"The {name} has at most {limit}.")
    if not re.fullmatch(r"[\w.-]+|[\da-fA-F:.]*:[\da-fA-F:.]*:[\da-fA-F:.]*", mailbox.host):
        raise InputError("The server is a host name alone, such as imap.example.org.")
    if not 0 < mailbox.port < 2**16:
        raise InputError("The port is a number from 1 to 65535.")
