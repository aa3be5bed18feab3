"""Files of articles or events: saved feeds, JSON Lines, JSON arrays, CSV, TSV and Parquet."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Self, TypeVar

from mynews.domain.articles import Article
from mynews.domain.events import Event
from mynews.domain.feeds import FeedDocument
from mynews.errors import InputError, LimitError
from mynews.limits import BACKFILL_BYTES, FILE_BYTES, MEGABYTE
from mynews.sources import parquet
from mynews.sources.csv_tables import Lines, Row, table_rows
from mynews.sources.json_values import streamed_json_rows
from mynews.sources.records import ArticlePatch, Record, article_from, event_from, patch_from
from mynews.sources.sniffing import looks_like_json, looks_like_json_feed, looks_like_xml
from mynews.sources.strings import quoted, storable, utf8
from mynews.sources.times import DateOrder, date_order, has_year_last

T = TypeVar("T")
Build = Callable[[Record, DateOrder | None], T]

_FEED_SUFFIXES = (".xml", ".rss", ".atom", ".rdf")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_COMPRESSED = {b"PK\x03\x04": "a zip file or a workbook", b"\x1f\x8b": "a gzip file"}


@dataclass(frozen=True)
class _Layout:
    """The fields of one kind of record. Names are matched without case, spaces or punctuation."""

    plural: str
    required: tuple[str, ...]
    time: str
    optional: tuple[str, ...]
    synonyms: tuple[tuple[str, str], ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()
    """Fields that the user has said are in other columns, each with its column."""

    def with_columns(self, columns: Mapping[str, str] | None) -> Self:
        if len({_plain(name) for name in (columns or {}).values()}) < len(columns or {}):
            raise InputError(f"one column cannot give two fields of the {self.plural}")
        return replace(self, renamed=tuple((columns or {}).items()))


_ARTICLES = _Layout(
    "articles",
    ("id", "title"),
    "published",
    (
        *("summary", "body", "url", "source", "category", "image"),
        *("author", "comments", "media", "extra"),
    ),
)
_PATCHES = replace(_ARTICLES, required=("id",), optional=("title", *_ARTICLES.optional))
# "timestamp" is a synonym, because ignoring it would silently give every event the current time.
_EVENTS = _Layout(
    "events",
    ("user", "article"),
    "at",
    ("type", "request_id", "position", "id", "weight", "placement", "dwell"),
    (("userid", "user"), ("articleid", "article"), ("timestamp", "at"), ("dwelltime", "dwell")),
)


def read_file(path: Path) -> FeedDocument | list[ArticlePatch]:
    """A saved feed, or records that add or update articles. The content decides which."""
    with file_errors(path):
        data = _read(path)
        if _is_feed(data, path):
            return _feed(data)
        patches = _records(data, path, _PATCHES, patch_from)
    return [replace(patch, place=f"{_unit(data)} {line}") for line, patch in patches]


def read_articles(path: Path, columns: Mapping[str, str] | None = None) -> list[Article]:
    """The articles of any supported file. A feed's articles get the same ids in every poll.

    `columns` gives the column of each field that goes by another name.
    """
    with file_errors(path):
        data = _read(path)
        if not _is_feed(data, path):
            layout = _ARTICLES.with_columns(columns)
            return [article for _, article in _records(data, path, layout, article_from)]
        content = _feed(data)
    from mynews.sources.feeds.items import digest

    return [
        replace(entry.article, id=digest(entry.link or f"{content.site_url} {entry.key}"))
        for entry in content.entries
    ]


def read_events(path: Path, now: datetime | None = None) -> list[Event]:
    """The events of a file, in file order. Those without a time are dated `now`."""
    moment = now or datetime.now(UTC)
    return read_event_records(path, {}, lambda row, order: event_from(row, moment, order))


def read_event_records(path: Path, columns: Mapping[str, str], build: Build[T]) -> list[T]:
    """What `build` makes of each record. `columns` is as for articles, and may add fields."""
    with file_errors(path):
        records = _records(_read(path), path, _EVENTS.with_columns(columns), build)
    return [record for _, record in records]


def stream_events(path: Path) -> Iterator[Event]:
    """As `read_events`, for a file of any size. Every event must have a time."""
    with file_errors(path):
        _check_size(path, BACKFILL_BYTES)
        if not path.is_file():
            raise InputError("it must be a file, not a folder or a pipe")
        with path.open("rb") as file:
            start = file.read(MEGABYTE)
        _refuse_compressed(start)
        for _, event in _built(partial(_lines_of, path), start, path, _EVENTS, _dated_event):
            yield event


def files_under(paths: Iterable[Path]) -> list[Path]:
    """The paths, with each folder replaced by its non-hidden files in name order."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        for file in sorted(path.rglob("*")):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            if file.is_file() and not hidden:
                files.append(file)
    return files


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """Put the file's name in front of any error from reading it."""
    try:
        yield
    except OSError as error:
        raise InputError(storable(f"{path}: {error.strerror or error}")) from None
    except InputError as error:
        separator = "," if str(error).startswith(("line ", "row ")) else ":"
        raise type(error)(storable(f"{path}{separator} {error}")) from None


def _read(path: Path) -> bytes:
    _check_size(path, FILE_BYTES)
    data = path.read_bytes()
    _refuse_compressed(data)
    return data


def _lines_of(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        for number, line in enumerate(iter(partial(file.readline, FILE_BYTES), ""), start=1):
            if len(line) == FILE_BYTES:
                raise LimitError(f"line {number}: over the limit of {FILE_BYTES // MEGABYTE} MB")
            yield line if line.isascii() else utf8(line.encode(errors="surrogateescape"), number)


def _dated_event(record: Record, order: DateOrder | None) -> Event:
    return event_from(record, None, order)


def _check_size(path: Path, limit: int) -> None:
    if path.stat().st_size > limit:
        raise LimitError(f"larger than the limit of {limit // MEGABYTE:,} MB; split it")


def _refuse_compressed(data: bytes) -> None:
    for signature, kind in _COMPRESSED.items():
        if data.startswith(signature):
            raise InputError(f"{kind}; unpack it, or save it as CSV")


def _is_feed(data: bytes, path: Path) -> bool:
    if looks_like_json(data):
        return looks_like_json_feed(data)
    return looks_like_xml(data) or path.suffix.lower() in _FEED_SUFFIXES


def _feed(data: bytes) -> FeedDocument:
    from mynews.sources.feeds import parse_feed

    return parse_feed(data)


def _records(data: bytes, path: Path, layout: _Layout, build: Build[T]) -> list[tuple[int, T]]:
    """Each record with its line."""
    text = cache(partial(utf8, data))  # not before it is needed, since Parquet is not text
    return list(_built(lambda: io.StringIO(text(), newline=""), data, path, layout, build))


def _built(
    lines: Lines, start: bytes, path: Path, layout: _Layout, build: Build[T]
) -> Iterator[tuple[int, T]]:
    """`start` is the file's opening, which tells its format."""
    rows = partial(_rows, lines, start, path, layout)
    if layout.renamed:
        _require_columns(rows(), dict(layout.renamed))

    @cache
    def order() -> DateOrder | None:
        return date_order(str(row.get(layout.time)) for _, row in rows())

    for line, row in rows():
        # Finding the order of day and month takes another pass, which most files do not need.
        its_order = order() if has_year_last(str(row.get(layout.time))) else None
        try:
            yield line, build(row, its_order)
        except InputError as error:
            raise type(error)(f"{_unit(start)} {line}: {error}") from None


def _require_columns(rows: Iterable[Row], missing: dict[str, str]) -> None:
    has_rows = False
    for _, row in rows:
        has_rows = True
        if not (missing := {field: name for field, name in missing.items() if field not in row}):
            return
    if has_rows:
        field, column = next(iter(missing.items()))
        raise InputError(f"there is no column {quoted(column)} to give {field}")


def _rows(lines: Lines, start: bytes, path: Path, layout: _Layout) -> Iterable[Row]:
    if start.startswith(parquet.SIGNATURE) or path.suffix.lower() == ".parquet":
        return _parquet_records(path, layout)
    if not any(line.strip() for line in lines()):
        raise InputError("it is empty")
    if looks_like_json(start) or path.suffix.lower() in _JSON_SUFFIXES:
        return _json_records(lines(), layout)
    names = dict(layout.renamed)
    required = {field: names.get(field, field) for field in layout.required}
    return table_rows(lines, required, lambda name: _field(name, layout))


def _unit(data: bytes) -> str:
    return "row" if data.startswith(parquet.SIGNATURE) else "line"


def _parquet_records(path: Path, layout: _Layout) -> list[Row]:
    names, columns = parquet.column_names(path), dict[str, str]()
    for name in names:
        if (field := _field(name, layout)) and columns.setdefault(field, name) != name:
            raise InputError(f"two columns give {field}; keep one")
    for field in layout.required:
        columns.setdefault(field, dict(layout.renamed).get(field, field))
    wanted = list(columns.values())
    if parquet.unpacked_bytes(path, wanted) > FILE_BYTES:
        raise LimitError(f"unpacked, it is over the limit of {FILE_BYTES // MEGABYTE} MB; split it")
    rows = parquet.parquet_rows(path, wanted)
    return [(number, dict(zip(columns, values, strict=True))) for number, values in rows]


def _json_records(lines: Iterable[str], layout: _Layout) -> Iterator[Row]:
    for line, value in streamed_json_rows(lines):
        for member in _unwrapped(value, layout):
            if not isinstance(member, dict):
                raise InputError(f"line {line}: expected a JSON object, not {quoted(member)}")
            # A field's exact name takes precedence over another spelling of it.
            record = {_field(name, layout): cell for name, cell in member.items()}
            yield line, record if layout.renamed else record | member


def _unwrapped(value: object, layout: _Layout) -> list[object]:
    """The records in a wrapper such as {"items": […]}, or else the value itself."""
    if isinstance(value, dict) and layout.required[0] not in value:
        inner = value.get(layout.plural, value.get("items"))
        if isinstance(inner, list):
            return inner
    return [value]


@lru_cache(maxsize=1024)
def _field(name: str, layout: _Layout) -> str:
    """The field that a column name or JSON key stands for, or "" if it is unknown."""
    fields = (*layout.required, layout.time, *layout.optional)
    known = {field.replace("_", ""): field for field in fields} | dict(layout.synonyms)
    renamed = dict(layout.renamed)
    known = {spelling: field for spelling, field in known.items() if field not in renamed}
    return (known | {_plain(column): field for field, column in renamed.items()}).get(
        _plain(name), ""
    )


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
