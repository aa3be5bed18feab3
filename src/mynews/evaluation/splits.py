"""One split of a published data set: lists that were shown, and what their users read before."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Protocol

from mynews.domain.articles import Article
from mynews.engine.documents import Doubles
from mynews.errors import InputError, LimitError
from mynews.limits import IDS, LOG_EVENTS


class ShownList(NamedTuple):
    id: str
    user: str
    at: datetime
    articles: tuple[str, ...]
    clicked: tuple[str, ...] | None
    """None in a leaderboard's test set."""


class History(NamedTuple):
    articles: Sequence[str]
    """Oldest first."""
    times: Doubles | None = None


@dataclass(slots=True)
class Sample:
    """A share of the users, the same in every split and run, and a limit on their events."""

    share: float = 1.0
    limit: int = LOG_EVENTS
    advice: str = "keep a share of its users with --sample"
    events: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.share <= 1:
            raise InputError(f"The sample must be above 0 and at most 1, not {self.share}.")

    def has(self, user: str) -> bool:
        return zlib.crc32(user.encode()) < self.share * 2**32

    def count(self, events: int) -> None:
        self.events += events
        if self.events > self.limit:
            raise LimitError(f"over the limit of {self.limit:,} events; {self.advice}")


class Split(Protocol):
    folder: Path
    submission: str
    """What its leaderboard calls the file of predictions."""

    def articles(self) -> list[Article]: ...

    def first(self) -> ShownList | None:
        """The first list in the file, without reading the rest."""

    def read(self, sample: Sample) -> tuple[list[ShownList], dict[str, History]]:
        """The lists in the order of the file, and each user's history."""


def check_length(articles: Sequence[object]) -> None:
    if len(articles) > IDS:
        raise LimitError(f"a list is over the limit of {IDS:,} articles")
