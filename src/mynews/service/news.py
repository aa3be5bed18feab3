"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, Self

from mynews.domain.articles import Article, Item
from mynews.domain.conditions import parse_conditions
from mynews.domain.events import Event
from mynews.domain.interests import Interest
from mynews.domain.overrides import Override
from mynews.domain.queries import Query
from mynews.domain.times import now
from mynews.engine.ranking.ranker import Ranker
from mynews.errors import InputError
from mynews.papers.rankers import literal_name
from mynews.service import feedback, overrides, recommend
from mynews.service.articles import every_article
from mynews.service.install import Install
from mynews.service.intake import ingest
from mynews.service.intake.backfill import BackfillResult, backfill
from mynews.service.intake.ingest import IngestResult
from mynews.service.people import users, visitors
from mynews.service.reading import descriptions, preferences
from mynews.service.records import event_record
from mynews.settings import load_settings
from mynews.sources.names import refuse_unknown
from mynews.sources.override_records import action_from, override_from
from mynews.sources.records import ArticlePatch, Record, event_from, patch_from
from mynews.sources.times import Time, utc_time
from mynews.store import articles, log


class News:
    """An open install. `user` defaults to its first reader, and `at` to the present."""

    def __init__(
        self,
        home: str | PathLike[str] | None = None,
        *,
        rankers: Mapping[str, Ranker] | None = None,
        **settings: Any,
    ) -> None:
        self._install = Install(load_settings(home=home, **settings), rankers)

    def ingest(
        self, source: str | PathLike[str] | Iterable[Article | Record], *, at: Time | None = None
    ) -> IngestResult:
        """Store articles, or those in a file or folder.

        A known id keeps the fields that are not given. To clear one, give a dict in which it is "".
        """
        if isinstance(source, str | PathLike):
            return ingest.ingest_files(self._install, [Path(source)], _clock(at))
        return ingest.ingest_articles(self._install, list(map(_patch, source)), _clock(at))

    def articles(self) -> Iterator[Article]:
        """Every stored article, in order of arrival."""
        return every_article(self._install)

    def read(self, *ids: str, user: str | None = None, at: Time | None = None) -> None:
        """Record that the user has read these articles."""
        feedback.react(self._install, self._reader(user), ids, _clock(at))

    def describe(self, text: str, user: str | None = None, at: Time | None = None) -> None:
        """Add a lasting interest, in the user's own words."""
        descriptions.describe(self._install, self._reader(user), text, _clock(at))

    def record(self, events: Iterable[Event]) -> int:
        """Record events of any type, and count those that were not recorded before."""
        return feedback.record(self._install, [_checked_event(event) for event in events])

    def backfill(self, file: str | PathLike[str], *, reorder: bool = True) -> BackfillResult:
        """Record a file of past events, in order of time. Loading it again adds nothing."""
        return backfill(self._install, Path(file), reorder=reorder)

    def merge(self, visitor: str, *, into: str) -> int:
        """Move a visitor's events to another user, and count them."""
        return visitors.merge(self._install, self._reader(visitor), self._reader(into))

    def edition(
        self, user: str | None = None, *, at: Time | None = None, **query: Any
    ) -> list[Item]:
        """The stories that the user most wants. It also takes `paper` and the fields of `Query`."""
        return recommend.edition(self._install, self._reader(user), _clock(at), _query(query))

    def profile(self, user: str | None = None, *, at: Time | None = None) -> Interest:
        """The root of the user's interest tree."""
        return recommend.profile(self._install, self._reader(user), _clock(at))

    def override(
        self,
        article: str,
        action: str,
        *,
        until: Time | None = None,
        position: int | None = None,
        factor: float | None = None,
    ) -> None:
        """As an editor, "pin", "boost", "hide" or "expire" an article in everyone's lists."""
        end = None if until is None else utc_time(until)
        options = {"until": end, "position": position, "factor": factor}
        override = override_from({"article": article, "action": action, **options}, now())
        overrides.add(self._install, [override])

    def overrides(self) -> list[Override]:
        """The latest first, with those that have ended."""
        return overrides.every(self._install)

    def withdraw(self, article: str, action: str) -> None:
        """Take back an override."""
        overrides.withdraw(self._install, article, action_from(action))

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


def _clock(at: Time | None) -> datetime:
    return now() if at is None else utc_time(at)


def _query(given: dict[str, Any]) -> Query:
    refuse_unknown(given, ["paper", *(each.name for each in fields(Query))], "field of the query")
    for field in given.keys() & {"where", "where_not"}:
        given[field] = parse_conditions(() if given[field] is None else given[field])
    for field in given.keys() & {"categories", "sources", "exclude"}:
        # One name is a sequence too, of its letters, and would silently match nothing.
        given[field] = (given[field],) if isinstance(given[field], str) else tuple(given[field])
    if given.pop("paper", False):
        given["ranker"] = literal_name(given.get("ranker", "default"))
    query = Query(**given)
    if query.size < 1:
        raise InputError("An edition's size is at least 1.")
    preferences.check_explore(query.explore)
    return query


def _patch(article: Article | Record) -> ArticlePatch:
    """Hold an article made in Python to the same rules as one read from a file."""
    if isinstance(article, Article):
        article = {"id": article.id, "title": article.title, **ArticlePatch.of(article).given}
    return patch_from(article)


def _checked_event(event: Event) -> Event:
    if not 0 <= event.weight <= 1:
        raise InputError(f"An event's weight is from 0 to 1, not {event.weight}.")
    at = _clock(event.at)
    return replace(event_from(event_record(replace(event, at=at)), at), weight=event.weight)
