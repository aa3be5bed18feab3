"""The links in a mailed edition. Each acts for its reader on one article, with no login."""

from dataclasses import dataclass, field

from mynews.domain.times import DAY
from mynews.service.install import Install
from mynews.service.people import signatures

LIFETIME = 30 * DAY


@dataclass(frozen=True, slots=True)
class Keys:
    """The secrets of one mail."""

    edition: int
    secret: str = field(repr=False)
    unsubscribe: str = field(repr=False)

    def of_article(self, id: str) -> str:
        return signatures.sign(self.secret, _subject(self.edition, id))


def reader_of(install: Install, key: str, edition: int, id: str) -> str:
    return signatures.signer(install, key, _subject(edition, id))


def _subject(edition: int, id: str) -> str:
    return f"mail {edition} {id}"
