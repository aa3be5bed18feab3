"""The install's SMTP settings. They are checked when used, so that wrong ones stop only mail."""

import re
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import parseaddr
from urllib.parse import urlsplit

from mynews import limits
from mynews.domain.mail import MAILER, MailServer, Security
from mynews.errors import InputError, SetupError
from mynews.settings import Settings
from mynews.sources.fetch.addresses import literal_address
from mynews.sources.mail import smtp
from mynews.sources.strings import one_line, quoted

USUAL_PORTS = {Security.TLS: 465, Security.STARTTLS: 587, Security.NONE: 25}

_ATOM = r"[\w!#$%&'*+/=?^`{|}~-]+"
_ADDRESS = re.compile(rf"(?!=\?){_ATOM}(?:\.{_ATOM})*@[a-z\d-]+(?:\.[a-z\d-]+)*", re.ASCII)
_PUBLIC_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?(?:/[\w.~%/-]*)?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Relay:
    server: MailServer
    sender: Address
    base: str
    """The address of the pages, with no final slash."""

    def session(self) -> AbstractContextManager[smtp.Session]:
        name = urlsplit(self.base).hostname or ""
        if literal := literal_address(name):
            name = f"[IPv6:{literal}]" if literal.version == 6 else f"[{literal}]"
        return smtp.session(self.server, name, self.sender.addr_spec)

    def address(self, message: EmailMessage, to: str, id: str, at: datetime) -> EmailMessage:
        """Add the headers that all our mail has."""
        message["From"], message["To"], message["Date"] = self.sender, to, at
        message.set_raw("Message-ID", f"<{id}@{self.sender.domain}>")
        message["Auto-Submitted"], message["X-Mailer"] = "auto-generated", MAILER
        return message


def is_wanted(settings: Settings) -> bool:
    return bool(settings.smtp_host or settings.smtp_user or settings.mail_from)


def configured(settings: Settings) -> Relay:
    if not re.fullmatch(r"[\w.-]+", settings.smtp_host) and not literal_address(settings.smtp_host):
        raise _wrong("smtp_host", "a host name alone, such as smtp.example.org")
    if not _PUBLIC_URL.fullmatch(settings.public_url):
        raise _wrong("public_url", "the address of these pages, such as https://news.example.org")
    public = urlsplit(settings.public_url)
    if public.path.rstrip("/") != settings.base_path:
        right = public._replace(path=settings.base_path).geturl()
        raise _wrong("public_url", f"{right}, since its path has to be that of base_path")
    name, address = parseaddr(settings.mail_from)
    try:
        sender = Address(one_line(name) or "MyNews", addr_spec=mail_address(address))
    except InputError:
        raise _wrong("mail_from", "the sender's address, such as news@example.org") from None
    password = settings.smtp_password.get_secret_value()
    if bool(password) != bool(settings.smtp_user):
        raise _wrong("smtp_user", "given together with smtp_password")
    implicit = settings.smtp_port == USUAL_PORTS[Security.TLS]
    security = settings.smtp_security or (Security.TLS if implicit else Security.STARTTLS)
    port = settings.smtp_port or USUAL_PORTS[security]
    server = MailServer(settings.smtp_host, port, security, settings.smtp_user, password)
    return Relay(server, sender, settings.public_url.rstrip("/"))


def problem(settings: Settings) -> str:
    """What is wrong with the settings, as far as can be told without connecting."""
    try:
        configured(settings)
    except SetupError as error:
        return str(error)
    return ""


def mail_address(typed: str) -> str:
    """One address, in the ASCII that every mail server takes.

    >>> mail_address(" Ann+news@Café.example ")
    'Ann+news@xn--caf-dma.example'
    """
    if len(typed) > limits.MAIL_ADDRESS_CHARACTERS:
        raise InputError(f"An address has at most {limits.MAIL_ADDRESS_CHARACTERS} characters.")
    local, _, domain = typed.strip().rpartition("@")
    with suppress(UnicodeError):
        if _ADDRESS.fullmatch(address := f"{local}@{domain.lower().encode('idna').decode()}"):
            return address
    raise InputError(f"{quoted(typed)} is not an e-mail address, such as ann@example.org.")


def _wrong(name: str, wanted: str) -> SetupError:
    return SetupError(f"No mail can be sent: the setting {name} must be {wanted}.")
