"""Validating article and event records, in the same way for files and the HTTP API."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any, Self

from mynews.domain.articles import Article, Media
from mynews.domain.events import Event, EventType
from mynews.errors import InputError, LimitError
from mynews.limits import (
    ARTICLE_CHARACTERS,
    ARTICLE_MEDIA,
    DESCRIPTION_CHARACTERS,
    DWELL_SECONDS,
    LINK_CHARACTERS,
    NAME_CHARACTERS,
    PLACEMENT_CHARACTERS,
)
from mynews.sources.json_values import check_nesting, load_json
from mynews.sources.links import web_link
from mynews.sources.strings import composed, one_line, quoted, shorten, storable
from mynews.sources.times import DateOrder, parse_time, utc_time

Record = Mapping[str, object]

_EVENT_TYPES = {kind.value: kind for kind in EventType}
_POSITION = re.compile(r"(\d{1,9})(?:[.,]0)?", re.ASCII)
# A comma before exactly three digits could separate thousands, so it is refused.
_SECONDS = re.compile(r"(?:\d*\.?\d+|\d+,(?!\d{3}$)\d+)(?:e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_OWN_PATH = re.compile(r"/(?!/)[^\s\\]*")
_SCRIPT = re.compile(r"(?:javascript|vbscript|data):", re.IGNORECASE)
_EXACT_FLOATS = 2**53


@dataclass(frozen=True, slots=True)
class ArticlePatch:
    """The fields that a record gives, which make a new article or update a known one."""

    id: str
    given: Mapping[str, Any]
    place: str = ""
    """Where the record is, for messages: "line 3"."""

    @classmethod
    def of(cls, article: Article) -> Self:
        """A patch with the article's fields that differ from their defaults."""
        blank = Article(article.id, "")
        values = {field.name: getattr(article, field.name) for field in fields(article)}
        return cls(article.id, {k: v for k, v in values.items() if v != getattr(blank, k)})

    def apply(self, known: Article | None = None) -> Article:
        """The known article with these fields replaced, or a new one."""
        old = known or Article(self.id, "")
        new = replace(old, **self.given)
        if not new.title:
            raise InputError("title is missing")
        if len(new.title) + len(new.summary) + len(new.body) > ARTICLE_CHARACTERS:
            raise LimitError(f"the article is over the limit of {ARTICLE_CHARACTERS:,} characters")
        # `html` is the markup of the body, or else of the summary, so it is stale if that changes.
        if (new.body or new.summary) != (old.body or old.summary):
            return replace(new, html=self.given.get("html", ""))
        return new


def patch_from(record: Record, order: DateOrder | None = None) -> ArticlePatch:
    """The patch, or an InputError that names the field. Null and unknown fields are ignored."""
    article_id = required_name(record, "id")
    title, summary, body = (composed(_text(record, key)) for key in ("title", "summary", "body"))
    values = {
        "title": title if title.strip() else shorten(one_line(summary or body), 100),
        "summary": summary,
        "body": body,
        "url": _link(record, "url"),
        "source": composed(_name(record, "source")),
        "category": _name(record, "category"),
        "published": _time(record, "published", order),
        "image": _link(record, "image"),
        "author": _description(record, "author"),
        "comments": _link(record, "comments"),
        "media": _media(record.get("media")),
        "extra": _extra(record.get("extra")),
    }
    given = {field: value for field, value in values.items() if record.get(field) is not None}
    if not given.get("title"):  # the one field that cannot be cleared
        given.pop("title", None)
    return ArticlePatch(article_id, given)


def article_from(record: Record, order: DateOrder | None = None) -> Article:
    """A new article from a record, which must have every required field."""
    return patch_from(record, order).apply()


def article_in_utc(article: Article) -> Article:
    """The article with its date in UTC, by the same rules as a date in a file."""
    return replace(article, published=utc_time(article.published)) if article.published else article


def event_from(record: Record, now: datetime | None, order: DateOrder | None = None) -> Event:
    """The event, or an InputError that names the field.

    One without a time is dated `now`, or refused if that is None.
    """
    if (at := _time(record, "at", order) or now) is None:
        raise InputError("at is missing, and a past event needs its time")
    event = Event(
        user=required_name(record, "user"),
        article=required_name(record, "article"),
        at=at,
        type=_event_type(_text(record, "type")),
        request_id=_name(record, "request_id"),
        position=_position(_text(record, "position").strip()),
        id=_name(record, "id"),
        placement=_name(record, "placement", PLACEMENT_CHARACTERS),
        dwell=_dwell(_name(record, "dwell").strip()),
    )
    # An exported impression that was only sent must not come back as one that was seen.
    only_sent = event.type is EventType.SHOWN and str(record.get("weight")) in ("0", "0.0")
    return replace(event, weight=0.0) if only_sent else event


def _text(record: Record, field: str) -> str:
    value = record.get(field)
    if value is None:
        return ""
    if isinstance(value, str):
        return storable(value)
    if type(value) is int:
        return str(value)
    if type(value) is float and abs(value) < _EXACT_FLOATS:
        return str(value).removesuffix(".0")
    raise InputError(f"{field} must be text, not {quoted(value)}")


def _name(record: Record, field: str, limit: int = NAME_CHARACTERS) -> str:
    name = _text(record, field)
    if len(name) > limit:
        raise LimitError(f"{field} is over the limit of {limit} characters")
    given = record.get(field)
    # Dropping the character, as in other text, could make two different ids the same.
    if isinstance(given, str) and given != name:
        raise InputError(f"{field} holds a NUL or half a surrogate pair: {quoted(given)}")
    return name


def _description(record: Record, field: str) -> str:
    text = _text(record, field)
    if len(text) > DESCRIPTION_CHARACTERS:
        raise LimitError(f"{field} is over the limit of {DESCRIPTION_CHARACTERS:,} characters")
    return composed(text)


def required_name(record: Record, field: str) -> str:
    name = _name(record, field)
    if not name.strip():
        raise InputError(f"{field} is missing")
    return name


def _link(record: Record, field: str) -> str:
    """An http(s) URL, or a path on the publisher's own site. A script URL becomes ""."""
    text = _text(record, field).strip()
    if _SCRIPT.match(one_line(text).replace(" ", "")):
        return ""
    if len(text) > LINK_CHARACTERS:
        raise LimitError(f"{field} is over the limit of {LINK_CHARACTERS:,} characters")
    link = web_link(text) or (text if _OWN_PATH.fullmatch(text) else "")
    if text and not link:
        raise InputError(f"{field} must start with http://, https:// or /, unlike {quoted(text)}")
    return link


def _time(record: Record, field: str, order: DateOrder | None) -> datetime | None:
    value = record.get(field)
    text = "" if value is None else str(value)
    try:
        return parse_time(text, order) if text.strip() else None
    except InputError as error:
        raise InputError(f"{field}: {error}") from None


def _event_type(text: str) -> EventType:
    kind = _EVENT_TYPES.get(text.strip().lower() or "read")
    if kind is None:
        raise InputError(f"type must be one of {', '.join(_EVENT_TYPES)}, not {quoted(text)}")
    return kind


def _position(text: str) -> int | None:
    if not text:
        return None
    if number := _POSITION.fullmatch(text):
        return int(number[1])
    raise InputError(f"position must be a whole number from 0 up, not {quoted(text)}")


def _dwell(text: str) -> float | None:
    if not text:
        return None
    if not _SECONDS.fullmatch(text):
        raise InputError(f"dwell must be seconds, written like 42 or 1234.5, not {quoted(text)}")
    if (seconds := float(text.replace(",", "."))) > DWELL_SECONDS:
        raise LimitError(f"dwell is over the limit of {DWELL_SECONDS:,} seconds")
    return seconds


def _media(value: object) -> tuple[Media, ...]:
    if isinstance(value, str):  # from a CSV cell
        value = load_json(storable(value).encode()) if value.startswith("[") else value or None
    if value is None:
        return ()
    if not isinstance(value, list | tuple) or not all(isinstance(v, Mapping) for v in value):
        raise InputError(f"media must be a JSON array of objects, not {quoted(value)}")
    if len(value) > ARTICLE_MEDIA:
        raise LimitError(f"media is over the limit of {ARTICLE_MEDIA} files")
    try:
        return tuple(file for file in map(_file, value) if file.url)
    except InputError as error:
        raise type(error)(f"media: {error}") from None


def _file(record: Record) -> Media:
    if not _text(record, "url").strip():
        raise InputError("url is missing")
    return Media(_link(record, "url"), _name(record, "type"), _description(record, "description"))


def _extra(value: object) -> dict[str, Any] | None:
    if isinstance(value, str):  # from a CSV cell
        value = load_json(storable(value).encode()) if value.startswith("{") else value or None
    if value is None:
        return None
    if not isinstance(value, dict):
        raise InputError(f"extra must be a JSON object, not {quoted(value)}")
    check_nesting(value)
    extra: dict[str, Any] = _storable_json(value)
    if len(json.dumps(extra, ensure_ascii=False)) > ARTICLE_CHARACTERS:
        raise LimitError(f"extra is over the limit of {ARTICLE_CHARACTERS:,} characters")
    return extra


def _storable_json(value: object) -> Any:
    match value:
        case str():
            return storable(value)
        case dict():
            return {storable(str(key)): _storable_json(inner) for key, inner in value.items()}
        case list() | tuple():
            return [_storable_json(inner) for inner in value]
        case float() if not math.isfinite(value):
            return None
        case None | int() | float():
            return value
    raise InputError(f"extra holds {quoted(value)}, which JSON cannot")
