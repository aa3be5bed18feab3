"""Click logs, read from one folder or from a data set's splits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.domain.times import iso, moment
from mynews.errors import InputError
from mynews.evaluation.ebnerd import EbnerdSplit
from mynews.evaluation.folders import BEHAVIOURS, files, split_folders
from mynews.evaluation.mind import MindSplit
from mynews.evaluation.splits import Sample, Split
from mynews.evaluation.tables import Names, table_articles, table_events
from mynews.sources.records import article_in_utc
from mynews.sources.strings import quoted
from mynews.sources.times import utc_time

Folder = str | PathLike[str]
_HISTORY = "history"
"""The `request_id` of reads from a history, so that they are no list's clicks."""


@dataclass(frozen=True, slots=True)
class Log:
    name: str
    articles: list[Article]
    events: list[Event]
    """In any order."""
    histories: dict[str, list[str]] = field(default_factory=dict)
    """What each user read at unknown times before the log began, oldest first."""
    test_from: datetime | None = None
    """When the last split begins, if it has several."""

    def in_utc(self) -> Self:
        """A log made in Python, with its times read as those of a file are."""
        articles = list(map(article_in_utc, self.articles))
        events = [replace(event, at=utc_time(event.at)) for event in self.events]
        start = self.test_from and utc_time(self.test_from)
        return replace(self, articles=articles, events=events, test_from=start)


class _Part(NamedTuple):
    folder: Path
    articles: list[Article]
    events: list[Event]
    dated_history: list[Event]
    histories: dict[str, list[str]]


def read_log(*folders: Folder, names: Names | None = None, sample: float = 1.0) -> Log:
    """One log from these folders, or from the splits in them. One without clicks is left out.

    `sample` is the share of the users to keep.
    """
    paths = list(map(Path, folders))
    splits = split_folders(paths)
    if not (labelled := [folder for folder in splits if not is_unlabelled(folder)]):
        raise InputError(
            f"{splits[0]}: its lists have no clicks, so nothing can be measured on it."
            " --predictions ranks them for the leaderboard."
        )
    return read_splits(log_name(paths), labelled, names or Names(), Sample(sample))


def read_splits(name: str, folders: Sequence[Path], names: Names, sample: Sample) -> Log:
    parts = [_read_part(folder, names, sample) for folder in folders]
    for part in parts:
        # Without the last split, the test would silently be on another period.
        if len(parts) > 1 and not part.events:
            raise InputError(f"{part.folder}: it has no events, or none of the sampled users.")
    timed = sorted((part for part in parts if part.events), key=_start)
    for earlier, later in pairwise(timed):
        check_order(earlier.folder, earlier.events, later.folder, _start(later))
    articles: dict[str, Article] = {}
    for part in parts:
        add_articles(articles, part.articles, part.folder)
    events = [event for part in timed for event in part.events]
    # Successive splits' histories overlap.
    events += dict.fromkeys(event for part in timed for event in part.dated_history)
    histories = {user: reads for part in reversed(timed) for user, reads in part.histories.items()}
    start = _start(timed[-1]) if len(timed) > 1 else None
    return Log(name, list(articles.values()), events, histories, start)


def log_name(folders: Sequence[Path]) -> str:
    return " + ".join(folder.resolve().name for folder in folders)


def published_split(folder: Path) -> Split | None:
    """None unless the folder is in MIND's or EB-NeRD's layout."""
    if not (paths := files(folder, BEHAVIOURS)):
        return None
    return EbnerdSplit(folder) if paths[0].suffix.lower() == ".parquet" else MindSplit(folder)


def is_unlabelled(folder: Path) -> bool:
    first = split.first() if (split := published_split(folder)) else None
    return first is not None and first.clicked is None


def add_articles(known: dict[str, Article], articles: list[Article], folder: Path) -> None:
    """Add a split's articles, unless its ids mean other articles than they did."""
    shared = [(known[article.id], article) for article in articles if article.id in known]
    changed = [old.id for old, new in shared if old.title != new.title]
    if 2 * len(changed) > len(shared):
        raise InputError(
            f"{folder}: its ids, such as {quoted(changed[0])}, stand for other articles than in"
            " the other folders. Are they all of one data set, and of one size of it?"
        )
    known |= {article.id: article for article in articles if article.id not in known}


def check_listed(folder: Path, articles: Iterable[Article], mentioned: Sequence[str]) -> None:
    ids = {article.id for article in articles}
    unknown = [article for article in mentioned if article not in ids]
    if 2 * len(unknown) > len(mentioned):
        raise InputError(
            f"{folder}: most events are of articles that it does not list, such as"
            f" {quoted(unknown[0])}. Do both files use the same ids?"
        )


def check_order(earlier: Path, events: Iterable[Event], later: Path, start: datetime) -> None:
    if (end := max((event.at for event in events), default=start)) > start:
        raise InputError(
            f"{later} begins at {iso(start)}, before {earlier} ends at {iso(end)}."
            " Splits must follow each other in time, so leave one out."
        )


def _start(part: _Part) -> datetime:
    return min(event.at for event in part.events)


def _read_part(folder: Path, names: Names, sample: Sample) -> _Part:
    if (split := published_split(folder)) is None:
        articles = table_articles(folder, names)
        part = _Part(folder, articles, table_events(folder, names, sample), [], {})
    elif names != Names():
        raise InputError(f"{folder}: MIND's and EB-NeRD's columns and types cannot be renamed.")
    else:
        part = _read_split(split, sample)
    check_listed(folder, part.articles, [event.article for event in part.events])
    return part


def _read_split(split: Split, sample: Sample) -> _Part:
    """Both data sets shuffle each list, so there are no positions."""
    part, (lists, histories) = _Part(split.folder, split.articles(), [], [], {}), split.read(sample)
    for number, (_, user, at, shown, clicked) in enumerate(lists):
        # A list's own id may come again in another file.
        request = f"{at.timestamp():.0f}:{number}"
        part.events.extend(Event(user, each, at, EventType.SHOWN, request) for each in shown)
        part.events.extend(Event(user, each, at, EventType.READ, request) for each in clicked or ())
    for user, (articles, times) in histories.items():
        if times is None:
            part.histories[user] = list(articles)
        else:
            part.dated_history.extend(
                Event(user, article, moment(at), request_id=_HISTORY)
                for article, at in zip(articles, times.tolist(), strict=True)
            )
    return part
