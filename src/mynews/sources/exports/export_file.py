"""Reading an export file: JSON, OPML, or a zip file of both."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath

from mynews.errors import InputError, LimitError
from mynews.limits import EXPORT_BYTES, MEGABYTE
from mynews.sources.exports.google_reader import read_items
from mynews.sources.exports.history import Export, merge
from mynews.sources.exports.miniflux import read_entries, read_feeds
from mynews.sources.json_values import load_json, text_at, value_at
from mynews.sources.opml import parse_opml
from mynews.sources.sniffing import looks_like_json, looks_like_xml
from mynews.sources.strings import quoted, shorten

_UNKNOWN = "not an export of FreshRSS, Inoreader, Feedly or Miniflux (JSON, OPML or zip)"
# zipfile unpacks these a piece at a time, but bzip2 and LZMA without any bound.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def read_export(data: bytes) -> Export:
    _check_size(len(data))
    _check_size(unpacked_size(data))
    parts = list(_zip_parts(data)) if _is_zip(data) else [("", _read_part(data))]
    if not any(part for _, part in parts):
        raise InputError(_UNKNOWN)
    export = merge(part for _, part in parts if part)
    if others := [quoted(name) for name, part in parts if not part]:
        listed = shorten(", ".join(others), 500)
        export.notes.append(
            f"These files are not OPML or JSON lists of articles or feeds: {listed}."
        )
    return export


def unpacked_size(data: bytes) -> int:
    """How many bytes `read_export` would have to read."""
    if not _is_zip(data):
        return len(data)
    with _opened(data) as archive:
        return sum(member.file_size for member in _members(archive) if _is_wanted(member))


def _read_part(data: bytes) -> Export | None:
    """One file's content, or None if it is of another kind, such as saved preferences."""
    if looks_like_xml(data):
        outlines = parse_opml(data)
        return Export(feeds=outlines.feeds, problems=outlines.problems)
    document = load_json(data) if looks_like_json(data) else None
    if isinstance(entries := value_at(document, "entries"), list):
        return read_entries(entries)
    if isinstance(items := value_at(document, "items"), list):
        return read_items(items, text_at(document, "id"))
    if isinstance(document, list):
        if any(value_at(entry, "published_at") for entry in document):
            return read_entries(document)
        if any(value_at(feed, "feed_url") for feed in document):
            return read_feeds(document)
        if any(value_at(item, key) for item in document for key in ("origin", "alternate")):
            return read_items(document)
    return None


def _zip_parts(data: bytes) -> Iterator[tuple[str, Export | None]]:
    for name, content in _unzip(data):
        try:
            part = _read_part(content)
        except InputError as error:
            raise type(error)(f"{quoted(name)}: {error}") from None
        if part:
            part = replace(part, problems=[f"{quoted(name)}: {p}" for p in part.problems])
        yield name, part


def _unzip(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Each file with its content, which is empty if it is of another kind."""
    with _opened(data) as archive:
        for member in _members(archive):
            if not _is_wanted(member):
                yield member.filename, b""
                continue
            if member.compress_type not in _BOUNDED_METHODS:
                raise zipfile.BadZipFile
            with archive.open(member) as file:
                yield member.filename, file.read(member.file_size)  # the size may be false


def _is_zip(data: bytes) -> bool:
    return data.startswith(b"PK")


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError("the zip file is damaged, encrypted or packed in an unusual way") from None


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The archive's files, except hidden ones."""
    files = (member for member in archive.infolist() if not member.filename.endswith("/"))
    return [file for file in files if not PurePosixPath(file.filename).name.startswith(".")]


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    return member.filename.lower().endswith((".json", ".xml", ".opml"))


def _check_size(size: int) -> None:
    if size > EXPORT_BYTES:
        raise LimitError(f"the export is larger than the limit of {EXPORT_BYTES // MEGABYTE} MB")
