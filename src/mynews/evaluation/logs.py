"""Click logs, and the folders that hold them."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from mynews.domain.articles import Article
from mynews.domain.events import Event
from mynews.errors import InputError
from mynews.evaluation import mind
from mynews.sources.files import read_articles, read_events
from mynews.sources.records import article_in_utc
from mynews.sources.strings import quoted
from mynews.sources.times import utc_time

_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Log:
    name: str
    articles: list[Article]
    events: list[Event]
    """In any order."""
    histories: dict[str, list[str]] = field(default_factory=dict)
    """What each user read at unknown times before the log began, oldest first."""

    def in_utc(self) -> Self:
        """A log made in Python, with its times read as those of a file are."""
        articles = list(map(article_in_utc, self.articles))
        events = [replace(event, at=utc_time(event.at)) for event in self.events]
        return replace(self, articles=articles, events=events)


def is_log(folder: Path) -> bool:
    return bool(_files(folder, "behaviors") or _files(folder, "events"))


def read_log(folder: Path) -> Log:
    """A folder in MIND's format, or one of `articles` and `events` files."""
    histories: dict[str, list[str]] = {}
    if behaviours := _files(folder, "behaviors"):
        articles = [article for path in _needed(folder, "news") for article in mind.read_news(path)]
        events, histories = mind.read_behaviours(behaviours)
    else:
        articles = [each for path in _needed(folder, "articles") for each in read_articles(path)]
        events = [event for path in _needed(folder, "events") for event in _dated_events(path)]
    ids = {article.id for article in articles}
    unknown = [event.article for event in events if event.article not in ids]
    if 2 * len(unknown) > len(events):
        raise InputError(
            f"{folder}: most events are of articles that it does not list, such as"
            f" {quoted(unknown[0])}. Do both files use the same ids?"
        )
    return Log(folder.resolve().name, articles, events, histories)


def _files(folder: Path, stem: str) -> list[Path]:
    """A log may be in several parts, such as events-01.csv and events-02.csv."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [
        path
        for path in paths
        if path.name.lower().startswith(stem)
        and path.suffix.lower() in (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson")
    ]


def _needed(folder: Path, stem: str) -> list[Path]:
    if paths := _files(folder, stem):
        return paths
    cause = f"it has no {stem} file" if folder.is_dir() else "there is no such folder"
    raise InputError(
        f"{folder}: {cause}. A log is a folder with articles.csv and events.csv (or .jsonl),"
        " or with MIND's news.tsv and behaviors.tsv."
    )


def _dated_events(path: Path) -> list[Event]:
    events = read_events(path, now=_UNDATED)
    for number, event in enumerate(events, start=1):
        if event.at == _UNDATED:
            raise InputError(f"{path}: event {number} has no time; a replay needs `at` on each")
    return events
