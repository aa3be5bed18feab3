"""The files of MIND (Wu et al., 2020): tab-separated, with no header and no quoting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from sys import intern

from mynews.domain.articles import Article
from mynews.errors import InputError, LimitError
from mynews.evaluation.folders import BEHAVIOURS, needed
from mynews.evaluation.splits import History, Sample, ShownList, check_length
from mynews.limits import ARTICLE_CHARACTERS
from mynews.sources.files import file_errors
from mynews.sources.strings import NOT_UTF8, quoted, storable
from mynews.sources.times import DateOrder, parse_time

_NEWS = ("id", "category", "subcategory", "title")
_BEHAVIOURS = ("impression", "user", "time", "history", "shown articles")
_LABELS = ("-0", "-1")


@dataclass
class MindSplit:
    folder: Path
    submission: str = "prediction.txt"

    def articles(self) -> list[Article]:
        articles = []
        for path in needed(self.folder, ["news"]):
            with file_errors(path):
                articles += [
                    Article(id_, title, "".join(rest[:1]), category=f"{top}/{sub}".strip("/"))
                    for _, (id_, top, sub, title, *rest) in _rows(path, _NEWS)
                ]
        return articles

    def first(self) -> ShownList | None:
        return next((shown for shown, _ in self._lists(Sample())), None)

    def read(self, sample: Sample) -> tuple[list[ShownList], dict[str, History]]:
        """A history is as of the user's first list."""
        lists, histories, since = [], {}, dict[str, datetime]()
        for shown, history in self._lists(sample):
            lists.append(shown)
            if shown.user not in since or shown.at < since[shown.user]:
                since[shown.user] = shown.at
                histories[shown.user] = History(list(map(intern, history.split())))
        return lists, histories

    def _lists(self, sample: Sample) -> Iterator[tuple[ShownList, str]]:
        is_labelled = None
        for path in needed(self.folder, BEHAVIOURS):
            with file_errors(path):
                for line, (id_, user, time, history, shown, *_) in _rows(path, _BEHAVIOURS):
                    if not sample.has(user):
                        continue
                    entries = shown.split()
                    if is_labelled is None:
                        is_labelled = any(entry.endswith(_LABELS) for entry in entries)
                    try:
                        at = _time(time)
                        if len(id_.split()) != 1 or not user:
                            raise InputError("it needs an impression id of one word, and a user")
                        check_length(entries)
                        sample.count(len(entries))
                        articles = _labelled(entries) if is_labelled else _unlabelled(entries)
                    except InputError as error:
                        raise type(error)(f"line {line}: {error}") from None
                    yield ShownList(id_, intern(user), at, *articles), history


def _labelled(entries: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    for entry in entries:
        if len(entry) < 3 or not entry.endswith(_LABELS):
            raise InputError(f"{quoted(entry)} should end in -1 if it was clicked, or else -0")
    clicked = tuple(intern(entry[:-2]) for entry in entries if entry[-1] == "1")
    return tuple(intern(entry[:-2]) for entry in entries), clicked


def _unlabelled(entries: list[str]) -> tuple[tuple[str, ...], None]:
    if not entries:
        raise InputError("no articles were shown")
    if entries[0].endswith(_LABELS):
        raise InputError("the first list has no labels, so every list must have bare article ids")
    return tuple(map(intern, entries)), None


def _time(text: str) -> datetime:
    """MIND's own format is tried first, since reading free text takes twenty times as long."""
    try:
        return datetime.strptime(text, "%m/%d/%Y %I:%M:%S %p").replace(tzinfo=UTC)
    except ValueError:
        return parse_time(text, DateOrder.MONTH_FIRST)


def _rows(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    """A line at a time, since the test set's file has more than a gigabyte."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
        for line, row in enumerate(iter(partial(file.readline, ARTICLE_CHARACTERS), ""), start=1):
            if len(row) == ARTICLE_CHARACTERS:
                raise LimitError(
                    f"line {line}: over the limit of {ARTICLE_CHARACTERS:,} characters"
                )
            if storable(row) != row:
                raise InputError(f"line {line}: {NOT_UTF8}")
            cells = [_unquoted(cell.strip(" \xa0\ufeff\n")) for cell in row.split("\t")]
            if not any(cells):
                continue
            if len(cells) < len(columns):
                raise InputError(
                    f"line {line}: expected {', '.join(columns)}, separated by tabs,"
                    f" but found {quoted(row.strip())}"
                )
            yield line, cells


def _unquoted(cell: str) -> str:
    """A spreadsheet adds quotation marks that MIND itself does not use."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell
