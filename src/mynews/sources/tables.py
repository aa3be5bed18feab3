"""CSV and TSV as spreadsheets and people save them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from mynews.errors import InputError, LimitError
from mynews.limits import ARTICLE_CHARACTERS
from mynews.sources.strings import quoted

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")

Row = tuple[int, dict[str, object]]


def table_rows(text: str, required: Collection[str], field_of: Callable[[str], str]) -> list[Row]:
    """Each row with its line. The header is the first line that names the `required` fields."""
    # The limit is the whole process's, and by default shorter than a long article.
    csv.field_size_limit(max(csv.field_size_limit(), ARTICLE_CHARACTERS))
    lines = io.StringIO(text, newline="").readlines()
    start, separator, header = _find_header(lines, required, field_of)
    try:
        cells = list(_cells(lines, start, separator, quoting=True))
    except InputError:
        if separator != "\t" or any('""' in line for line in lines):
            raise
        # In plain TSV a quotation mark is just a character.
        cells = list(_cells(lines, start, separator, quoting=False))
    titles = cells[0][1]
    return [
        (line, _record(line, row, header, required))
        for line, row in cells[1:]
        if any(row) and row != titles  # joined files repeat their header
    ]


def _find_header(
    lines: list[str], required: Collection[str], field_of: Callable[[str], str]
) -> tuple[int, str, list[str]]:
    for index, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), []
            )
            header = [field_of(cell) for cell in cells]
            if all(field in header for field in required):
                for field in filter(None, header):
                    if header.count(field) > 1:
                        raise InputError(f"line {index + 1}: two columns give {field}; keep one")
                return index, separator, header
    number, first = next((n, line) for n, line in enumerate(lines, start=1) if line.strip())
    raise InputError(
        f"line {number}: expected a header with the columns {' and '.join(required)},"
        f" but found {quoted(first.strip())}"
    )


def _cells(
    lines: list[str], start: int, separator: str, quoting: bool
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


def _record(
    line: int, row: list[str], header: list[str], required: Collection[str]
) -> dict[str, object]:
    if any(row[len(header) :]):
        raise InputError(
            f"line {line}: {len(row)} cells under {len(header)} columns;"
            " put quotation marks around any cell that holds the separator"
        )
    record = dict(zip(header, row, strict=False))
    for field in required:
        if "E+" in record.get(field, "") and _ROUNDED.fullmatch(record[field]):
            raise InputError(
                f"line {line}: a spreadsheet has rounded {field} to {record[field]};"
                " format the column as text and save it again"
            )
    return dict(record)
