"""The Python API."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self

from mynews.domain.articles import Article, Item
from mynews.domain.events import Event
from mynews.domain.interests import Interest
from mynews.domain.queries import Query
from mynews.domain.times import now
from mynews.errors import InputError
from mynews.service import feedback, ingest, recommend, users
from mynews.service.articles import every_article
from mynews.service.ingest import Intake
from mynews.service.install import Install
from mynews.settings import load_settings
from mynews.store import articles, log


class News:
    """An open install. `user` defaults to its first reader, and `at` to the present."""

    def __init__(self, home: str | PathLike[str] | None = None, **settings: Any) -> None:
        self._install = Install(load_settings(home=home, **settings))

    def ingest(
        self, source: str | PathLike[str] | Iterable[Article], *, at: datetime | None = None
    ) -> Intake:
        """Store articles, or those in a file or folder. An article with a known id is updated."""
        if isinstance(source, str | PathLike):
            return ingest.ingest_files(self._install, [Path(source)], _clock(at))
        return ingest.ingest_articles(self._install, [_checked(a) for a in source], _clock(at))

    def articles(self) -> Iterator[Article]:
        """Every stored article, in order of arrival."""
        return every_article(self._install)

    def read(self, *ids: str, user: str | None = None, at: datetime | None = None) -> None:
        """Record that the user has read these articles."""
        feedback.react(self._install, self._reader(user), ids, _clock(at))

    def record(self, events: Iterable[Event]) -> int:
        """Record events of any type, and count those that were not recorded before."""
        given = list(events)
        for event in given:
            users.checked_name(event.user)
            _clock(event.at)
        return feedback.record(self._install, given)

    def edition(
        self, user: str | None = None, *, at: datetime | None = None, **query: Any
    ) -> list[Item]:
        """The stories that the user most wants. The other arguments are fields of `Query`."""
        return recommend.edition(self._install, self._reader(user), _clock(at), Query(**query))

    def profile(self, user: str | None = None, *, at: datetime | None = None) -> Interest:
        """The root of the user's interest tree."""
        return recommend.profile(self._install, self._reader(user), _clock(at))

    def history(self) -> tuple[list[Article], list[Event]]:
        """Every article and event, for an evaluation to replay."""
        with self._install.database.read() as db:
            return list(articles.every(db)), log.events(db)

    def close(self) -> None:
        self._install.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reader(self, user: str | None) -> str:
        return users.reader(self._install, user)


def _clock(at: datetime | None) -> datetime:
    if at is not None and at.tzinfo is None:
        raise InputError(f"The time {at} has no time zone.")
    return at or now()


def _checked(article: Article) -> Article:
    """Hold an article made in Python to the same rules as one read from a file."""
    from mynews.service.records import article_record
    from mynews.sources.records import article_from

    _clock(article.published)
    return article_from(article_record(article))
