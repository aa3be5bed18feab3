"""An export as it was downloaded: JSON, OPML, or a zip file of both."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from mynews.errors import InputError, LimitError
from mynews.limits import EXPORT_BYTES, MEGABYTE
from mynews.sources.exports.history import Export, merge
from mynews.sources.exports.miniflux import read_entries
from mynews.sources.exports.streams import read_stream
from mynews.sources.formats import looks_like_json, looks_like_xml
from mynews.sources.json_values import load_json, text_at, value_at
from mynews.sources.opml import parse_opml
from mynews.sources.strings import quoted

_UNKNOWN = "not an export of FreshRSS, Inoreader, Feedly or Miniflux (JSON, OPML or zip)"
# zipfile unpacks these a piece at a time, but bzip2 and LZMA without any bound.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def read_export(data: bytes) -> Export:
    _check_size(len(data))
    parts = list(_zip_parts(data)) if data.startswith(b"PK") else [_read_part(data)]
    if not any(parts):
        raise InputError(_UNKNOWN)
    return merge(filter(None, parts))


def _read_part(data: bytes) -> Export | None:
    """One file's content, or None if it is of another kind, such as saved preferences."""
    if looks_like_xml(data):
        outlines = parse_opml(data)
        return Export(feeds=outlines.feeds, problems=outlines.problems)
    document = load_json(data) if looks_like_json(data) else None
    if isinstance(entries := value_at(document, "entries"), list):
        return read_entries(entries)
    if isinstance(items := value_at(document, "items"), list):
        return read_stream(items, text_at(document, "id"))
    if isinstance(document, list):
        if any(value_at(entry, "published_at") for entry in document):
            return read_entries(document)
        if any(value_at(item, key) for item in document for key in ("origin", "alternate")):
            return read_stream(document)
    return None


def _zip_parts(data: bytes) -> Iterator[Export | None]:
    for name, content in _unzip(data):
        try:
            part = _read_part(content)
        except InputError as error:
            raise type(error)(f"{quoted(name)}: {error}") from None
        yield part and replace(part, problems=[f"{quoted(name)}: {p}" for p in part.problems])


def _unzip(data: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if _is_wanted(member)]
            _check_size(sum(member.file_size for member in members))
            for member in members:
                if member.compress_type not in _BOUNDED_METHODS:
                    raise zipfile.BadZipFile
                with archive.open(member) as file:
                    yield member.filename, file.read(member.file_size)  # whatever it really holds
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise InputError("the zip file is damaged, encrypted or packed in an unusual way") from None


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(member.filename.lower())
    return path.suffix in (".json", ".xml", ".opml") and not path.name.startswith(".")


def _check_size(size: int) -> None:
    if size > EXPORT_BYTES:
        raise LimitError(f"the export is larger than the limit of {EXPORT_BYTES // MEGABYTE} MB")
