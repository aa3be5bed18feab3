"""The files of MIND (Wu et al., 2020): tab-separated, with no header and no quoting."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from mynews.domain.articles import Article
from mynews.domain.events import Event, EventType
from mynews.errors import InputError
from mynews.sources.strings import quoted, utf8
from mynews.sources.times import DateOrder, parse_time

_NEWS = ("id", "category", "subcategory", "title")
_BEHAVIOURS = ("impression", "user", "time", "history", "shown articles")


def read_news(path: Path) -> list[Article]:
    return [
        Article(id_, title, summary="".join(rest[:1]), category=f"{top}/{sub}".strip("/"))
        for _, (id_, top, sub, title, *rest) in _rows(path, _NEWS)
    ]


def read_behaviours(paths: list[Path]) -> tuple[list[Event], dict[str, list[str]]]:
    """The impressions and clicks, and each user's history as of their first impression."""
    events: list[Event] = []
    histories: dict[str, tuple[datetime, list[str]]] = {}
    for path in paths:
        for line, (_, user, time, history, shown, *_) in _rows(path, _BEHAVIOURS):
            try:
                at = parse_time(time, DateOrder.MONTH_FIRST)
                # Impression ids start again in each file.
                events += _impression(user, at, shown, request_id=f"{path.name}:{line}")
            except InputError as error:
                raise InputError(f"{path}, line {line}: {error}") from None
            if user not in histories or at < histories[user][0]:
                histories[user] = at, history.split()
    return events, {user: history for user, (_, history) in histories.items()}


def _impression(user: str, at: datetime, shown: str, request_id: str) -> list[Event]:
    """MIND shuffles each list, so there are no positions."""
    impressions, reads = [], []
    for entry in shown.split():
        article, _, label = entry.rpartition("-")
        if not article or label not in ("0", "1"):
            raise InputError(f"{quoted(entry)} should end in -1 if it was clicked, or else -0")
        impressions.append(Event(user, article, at, EventType.SHOWN, request_id))
        if label == "1":
            reads.append(Event(user, article, at, EventType.READ, request_id))
    return impressions + reads


def _rows(path: Path, columns: tuple[str, ...]) -> Iterator[tuple[int, list[str]]]:
    try:
        text = utf8(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}, {error}") from None
    for line, row in enumerate(re.split(r"\r\n?|\n", text), start=1):
        cells = [_unquoted(cell.strip(" \xa0\ufeff")) for cell in row.split("\t")]
        if not any(cells):
            continue
        if len(cells) < len(columns):
            raise InputError(
                f"{path}, line {line}: expected {', '.join(columns)}, separated by tabs,"
                f" but found {quoted(row)}"
            )
        yield line, cells


def _unquoted(cell: str) -> str:
    """A spreadsheet adds quotation marks that MIND itself does not use."""
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell
