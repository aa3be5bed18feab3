"""A log as a table of articles and a table of events, under any column names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.errors import InputError
from mynews.evaluation.folders import ARTICLES, EVENTS, needed
from mynews.evaluation.splits import Sample
from mynews.sources.files import file_errors, read_articles, read_event_records
from mynews.sources.records import Record, event_from
from mynews.sources.strings import quoted
from mynews.sources.times import DateOrder

ARTICLE_FIELDS = ("id", "title", "summary", "body", "url", "source", "category", "published")
EVENT_FIELDS = ("user", "article", "at", "type", "request_id", "position", "clicked")
IGNORE = "ignore"

_UNDATED = datetime.min.replace(tzinfo=UTC)
_CLICKED = {
    **dict.fromkeys(["1", "1.0", "true", "t", "yes", "y"], True),
    **dict.fromkeys(["0", "0.0", "false", "f", "no", "n"], False),
}


@dataclass(frozen=True, slots=True)
class Names:
    """What a log calls things, where that differs from MyNews."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """By field, its column. With `clicked`, each row is an impression that may have been read."""
    types: Mapping[str, str] = field(default_factory=dict)
    """By the log's word for it, a type of event, or `IGNORE`."""

    def __post_init__(self) -> None:
        _check("field", set(self.columns), ARTICLE_FIELDS + EVENT_FIELDS)
        _check("type of event", set(self.types.values()), (*EventType, IGNORE))

    def of(self, fields: tuple[str, ...]) -> dict[str, str]:
        return {name: column for name, column in self.columns.items() if name in fields}


def table_articles(folder: Path, names: Names) -> list[Article]:
    columns = names.of(ARTICLE_FIELDS)
    return [each for path in needed(folder, ARTICLES) for each in read_articles(path, columns)]


def table_events(folder: Path, names: Names, sample: Sample) -> list[Event]:
    types = {word.strip().casefold(): kind for word, kind in names.types.items()}

    def events_of(record: Record, order: DateOrder | None) -> list[Event]:
        kind = types.get(str(record.get("type")).strip().casefold()) if types else None
        if kind == IGNORE:
            return []
        event = event_from({**record, "type": kind} if kind else record, _UNDATED, order)
        if event.at == _UNDATED:
            raise InputError("the event has no time; a replay needs `at` on each")
        return _impression(event, record.get("clicked")) if "clicked" in names.columns else [event]

    events = []
    for path in needed(folder, EVENTS):
        rows = read_event_records(path, names.of(EVENT_FIELDS), events_of)
        events += (kept := [event for row in rows for event in row if sample.has(event.user)])
        with file_errors(path):
            sample.count(len(kept))
    return events


def _impression(event: Event, clicked: object) -> list[Event]:
    shown = replace(event, type=EventType.SHOWN)
    if (is_read := _CLICKED.get(str(clicked).strip().lower())) is None:
        raise InputError(f"clicked must be 1 or 0, or true or false, not {quoted(clicked or '')}")
    # With the impression's id, the read would be taken for a retry of it.
    return [shown, replace(event, type=EventType.READ, id="")] if is_read else [shown]


def _check(kind: str, given: set[str], known: tuple[str, ...]) -> None:
    if unknown := sorted(given.difference(known)):
        raise InputError(
            f"There is no {kind} {quoted(unknown[0])}. Choose from {', '.join(known)}."
        )
