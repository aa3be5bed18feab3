"""The Parquet files of EB-NeRD, Ekstra Bladet's data set. Its times name no zone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from sys import intern
from typing import Any, TypeVar

import numpy as np

from mynews.domain.articles import Article
from mynews.errors import InputError
from mynews.evaluation.folders import BEHAVIOURS, files, needed
from mynews.evaluation.splits import History, Sample, ShownList, check_length
from mynews.sources.files import file_errors
from mynews.sources.parquet import column_names, parquet_rows
from mynews.sources.strings import quoted

T = TypeVar("T")

# The other columns are left out. Some, such as an article's total page views, hold the future.
_ARTICLES = ("article_id", "title", "subtitle", "category_str", "subcategory", "published_time")
_LISTS = ("impression_id", "user_id", "impression_time", "article_ids_inview")
_CLICKED = "article_ids_clicked"
_HISTORY = ("user_id", "article_id_fixed", "impression_time_fixed")


@dataclass
class EbnerdSplit:
    folder: Path
    submission: str = "predictions.txt"

    def articles(self) -> list[Article]:
        """They are published beside the splits' folders."""
        beside = files(self.folder, ["articles"]) or files(
            self.folder.resolve().parent, ["articles"]
        )
        paths = beside or needed(self.folder, ["articles"])
        return [article for path in paths for article in _read(path, _ARTICLES, _article)]

    def first(self) -> ShownList | None:
        return next(self._lists(Sample()), None)

    def read(self, sample: Sample) -> tuple[list[ShownList], dict[str, History]]:
        lists, histories = list(self._lists(sample)), dict[str, History]()
        for path in needed(self.folder, ["history"]):
            histories.update(_read(path, _HISTORY, partial(_history, sample)))
        return lists, histories

    def _lists(self, sample: Sample) -> Iterator[ShownList]:
        for path in needed(self.folder, BEHAVIOURS):
            with file_errors(path):
                columns = [*_LISTS, _CLICKED] if _CLICKED in column_names(path) else _LISTS
            yield from _read(path, columns, partial(_shown_list, sample))


def _read(path: Path, columns: Sequence[str], build: Callable[..., T | None]) -> Iterator[T]:
    with file_errors(path):
        for number, values in parquet_rows(path, columns):
            try:
                record = build(*values)
            except InputError as error:
                raise type(error)(f"row {number}: {error}") from None
            if record:
                yield record


def _article(id_: Any, title: Any, subtitle: Any, category: Any, subs: Any, at: Any) -> Article:
    return Article(
        _id(id_),
        str(title or subtitle or ""),
        str(subtitle or ""),
        category="/".join(filter(None, [str(category or ""), *_ids(subs)[:1]])),
        published=None if at is None else _time(at),
    )


def _shown_list(
    sample: Sample, id_: Any, user: Any, at: Any, shown: Any, *clicked: Any
) -> ShownList | None:
    if not sample.has(user := _id(user)):
        return None
    check_length(articles := _ids(shown))
    sample.count(len(articles))
    return ShownList(_id(id_), user, _time(at), articles, _ids(*clicked) if clicked else None)


def _history(sample: Sample, user: Any, read: Any, times: Any) -> tuple[str, History] | None:
    if not sample.has(user := _id(user)):
        return None
    articles, seconds = _ids(read), np.array([_time(at).timestamp() for at in _list(times)])
    if len(articles) != len(seconds):
        raise InputError(f"{len(articles)} articles have {len(seconds)} times")
    sample.count(len(articles))
    order = seconds.argsort(kind="stable")
    return user, History([articles[place] for place in order], seconds[order])


def _id(value: object) -> str:
    if type(value) not in (int, str):
        raise InputError(f"an id must be a whole number or text, not {quoted(value)}")
    return intern(str(value))


def _ids(values: object) -> tuple[str, ...]:
    return tuple(map(_id, _list(values)))


def _list(values: object) -> list[object]:
    if not isinstance(values, list | None):
        raise InputError(f"expected a list, not {quoted(values)}")
    return values or []


def _time(value: object) -> datetime:
    if not isinstance(value, datetime):
        raise InputError(f"expected a timestamp, not {quoted(value)}")
    return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
