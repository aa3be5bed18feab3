"""A labelled stream: a folder of saved feeds for each poll, and each item's thread and subjects."""

import io
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mynews.domain.articles import Article
from mynews.domain.feeds import FeedDocument
from mynews.errors import InputError
from mynews.sources.csv_tables import table_rows
from mynews.sources.files import file_errors, files_under, read_file
from mynews.sources.strings import utf8
from mynews.sources.times import parse_time

LABELS = "labels.tsv"
_COLUMNS = ("guid", "thread", "subjects")


class Label(NamedTuple):
    thread: str = ""
    """The running event that the item reports, if any."""
    subjects: tuple[str, ...] = ()


class Poll(NamedTuple):
    at: datetime
    articles: list[Article]
    """Those that no earlier poll had, with their guids as ids."""


@dataclass(frozen=True, slots=True)
class Stream:
    name: str
    polls: list[Poll]
    labels: dict[str, Label]
    """For every article."""


def is_stream(folder: Path) -> bool:
    return (folder / LABELS).is_file()


def read_stream(folder: Path) -> Stream:
    given, labels, polls = _labels(folder / LABELS), dict[str, Label](), []
    for at, saved in sorted((_time(path), path) for path in folder.glob("[!.]*/")):
        articles = []
        for path in files_under([saved]):
            if not isinstance(feed := read_file(path), FeedDocument):
                raise InputError(f"{path}: not a saved feed")
            for entry in feed.entries:
                if entry.key not in labels:
                    labels[entry.key] = given.get(entry.key, Label())
                    articles.append(replace(entry.article, id=entry.key, published=None))
        polls.append(Poll(at, articles))
    if not any(label.thread for label in labels.values()):
        raise InputError(f"{folder / LABELS}: no item of the saved feeds has a thread here")
    return Stream(folder.resolve().name, polls, labels)


def _time(poll: Path) -> datetime:
    with file_errors(poll):
        return parse_time(poll.name)


def _labels(path: Path) -> dict[str, Label]:
    with file_errors(path):
        if not (text := utf8(path.read_bytes())).strip():
            raise InputError("it is empty")
        required = {"guid": "guid", "thread": "thread"}
        rows = list(table_rows(lambda: io.StringIO(text, newline=""), required, _column))
    return {
        row.get("guid", ""): Label(row.get("thread", ""), tuple(row.get("subjects", "").split()))
        for _, row in rows
    }


def _column(name: str) -> str:
    name = name.strip().lower()
    return name if name in _COLUMNS else ""
