"""Mail servers, and how to log in to them."""

from dataclasses import dataclass, field
from enum import StrEnum

MAILER = "MyNews"
"""The X-Mailer header of our own mail, by which an edition is not taken in as a newsletter."""


class Security(StrEnum):
    TLS = "tls"
    STARTTLS = "starttls"
    NONE = "none"


@dataclass(frozen=True, slots=True)
class MailServer:
    host: str
    port: int
    security: Security
    login: str = ""
    password: str = field(default="", repr=False)
