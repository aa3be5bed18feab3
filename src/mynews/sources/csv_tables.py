"""Reading CSV and TSV, tolerating the quirks of spreadsheets and hand-edited files."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from mynews.errors import InputError, LimitError
from mynews.limits import ARTICLE_CHARACTERS
from mynews.sources.strings import quoted

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")
_WHOLE = re.compile(r"\d{1,15}[.,]0")
_IDS = frozenset(("id", "user", "article", "request_id"))
_TOTALS = ("total", "totals", "sum", "grand total")

# How databases and statistics packages write a missing value. A loose null could be a real name, so
# it counts only in fields that never hold words.
_NULLS = {"NULL", "\\N"}
_LOOSE_NULLS = {"null", "None", "NA", "N/A", "n/a", "NaN", "nan", "NaT"}
_NON_TEXT_FIELDS = {
    *("published", "url", "image", "comments", "media", "extra"),
    *("at", "position", "dwell"),
}

Row = tuple[int, dict[str, Any]]
Lines = Callable[[], Iterable[str]]
"""Gives a text's lines from its start, with their endings, each time that it is called."""


def table_rows(
    lines: Lines, required: Mapping[str, str], field_of: Callable[[str], str]
) -> Iterator[Row]:
    """Each row with its line. The table is read twice, and never held in memory.

    The header is the first line that names the `required` fields, and two fields at least.
    `required` gives each one's column, for the message if there is no such line.
    """
    # This limit is process-wide, and its default is shorter than a long article.
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_CHARACTERS))
    start, separator, header = _find_header(lines, required, field_of)
    quoting = separator != "\t" or _has_quoted_cells(lines, start)

    def rows() -> Iterator[Row]:
        body = _body(_cells(lines(), start, separator, quoting))
        return ((line, _record(line, row, header)) for line, row in body)

    floats = _saved_as_floats(rows(), _IDS.intersection(header))
    for line, record in rows():
        yield line, _with_ids_restored(line, record, floats)


def _has_quoted_cells(lines: Lines, start: int) -> bool:
    """In plain TSV a quotation mark is just a character."""
    try:
        deque(_cells(lines(), start, "\t", quoting=True), maxlen=0)
    except InputError:
        return any('""' in line for line in lines())
    return True


def _body(cells: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    last = first = next(cells)
    for line, row in cells:
        # Concatenated files repeat their header.
        if any(row) and row != first[1]:
            last = line, row
            yield last
    if last is not first and last[1][0].lower() in _TOTALS and not all(last[1]):
        raise InputError(f"line {last[0]}: this looks like a row of totals; remove it")


def _find_header(
    lines: Lines, required: Mapping[str, str], field_of: Callable[[str], str]
) -> tuple[int, str, list[str]]:
    for index, line in enumerate(islice(lines(), _LINES_ABOVE_HEADER)):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []
            )
            header = [field_of(cell) for cell in cells]
            if all(field in header for field in required) and len(set(header) - {""}) > 1:
                for field in filter(None, header):
                    if header.count(field) > 1:
                        raise InputError(f"line {index + 1}: two columns give {field}; keep one")
                return index, separator, header
    number, first = next((n, line) for n, line in enumerate(lines(), start=1) if line.strip())
    columns = " and ".join([*required.values(), "another field"][: max(len(required), 2)])
    raise InputError(
        f"line {number}: expected a header with the columns {columns},"
        f" but found {quoted(first.strip())}"
    )


def _cells(
    lines: Iterable[str], start: int, separator: str, quoting: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        islice(lines, start, None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = start + 1
    try:
        for row in reader:
            yield line, [cell.strip().lstrip("\ufeff").replace("\r\n", "\n") for cell in row]
            line = start + reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise LimitError(
                f"line {line}: a cell is over the limit of {ARTICLE_CHARACTERS:,} characters,"
                " or a quotation mark is never closed"
            ) from None
        raise InputError(
            f"line {line}: a quoted cell does not end at its closing quotation mark;"
            ' inside a quoted cell, write each " twice'
        ) from None


def _record(line: int, row: list[str], header: list[str]) -> dict[str, Any]:
    if any(row[len(header) :]):
        raise InputError(
            f"line {line}: {len(row)} cells under {len(header)} columns;"
            " put quotation marks around any cell that holds the separator"
        )
    return {
        field: cell
        for field, cell in zip(header, row, strict=False)
        if cell not in _NULLS and (cell not in _LOOSE_NULLS or field not in _NON_TEXT_FIELDS)
    }


def _saved_as_floats(rows: Iterable[Row], fields: Iterable[str]) -> set[str]:
    """Those of the fields in which every id ends in ".0"."""
    floats = set(fields)
    for _, record in rows:
        floats = {f for f in floats if not record.get(f) or _WHOLE.fullmatch(record[f])}
    return floats


def _with_ids_restored(line: int, record: dict[str, Any], floats: set[str]) -> dict[str, Any]:
    """Strip the ".0" from ids that were saved as floats, and raise if any was rounded."""
    for field in _IDS.intersection(record):
        if field in floats:
            record[field] = record[field][:-2]
        elif _ROUNDED.fullmatch(record[field]):
            raise InputError(
                f"line {line}: a spreadsheet has rounded {field} to {record[field]};"
                " format the column as text and save it again"
            )
    return record
