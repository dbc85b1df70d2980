"""Tables as the sheets of a workbook, with real dates, rounded scores and filters. Other text stays text."""

import io
import math
import tempfile
import traceback
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time
from functools import cache
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.writers.sheets import Table

SHEET_ROWS = 1_048_575
SHEET_COLUMNS = 16_384
SHEET_CELLS = 5_000_000
SCORE_DECIMALS = 3
FIRST_DATE = datetime(1900, 3, 1)
"""Spreadsheets count earlier days wrongly or not at all."""
DATE_FORMATS = {
    "%Y-%m-%d": "yyyy-mm-dd",
    "%Y-%m-%d %H:%M": "yyyy-mm-dd hh:mm",
    "%Y-%m-%d %H:%M:%S": "yyyy-mm-dd hh:mm:ss",
    "%Y-%m": "yyyy-mm",
    "%H:%M": "hh:mm",
    "%H:%M:%S": "hh:mm:ss",
}
NARROWEST_COLUMN = 14
WIDEST_HEADING = 26
WIDEST_COLUMN = 80
MARGIN = 6
WIDEST_PRINT = 220
"""A sheet up to this wide is shrunk to the width of a printed page. These five are in letters."""
LINE_POINTS = 15
MOST_LINES = 12
INDENT = 2
"""Of numbers, so that a filter's button does not cover their heading."""


class _Date(NamedTuple):
    value: datetime | time
    number_format: str


@dataclass(frozen=True)
class _Column:
    width: int
    textual: bool
    rounded: bool
    dates: Mapping[str, _Date]
    """By their text."""


def write_workbook(file: BinaryIO, tables: Mapping[str, Table], progress: Progress) -> None:
    for title, table in tables.items():
        width = len(table.headings)
        if table.length > SHEET_ROWS or width > SHEET_COLUMNS or table.length * width > SHEET_CELLS:
            raise InputError(
                f'"{title}" has {table.length:,} × {width:,} cells, too many for a workbook. Save it as CSV.'
            )
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        _pack(packed, tables, scratch, progress)
    file.write(packed.getbuffer())


def _pack(packed: BinaryIO, tables: Mapping[str, Table], scratch: str, progress: Progress) -> None:
    import xlsxwriter

    book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
    for title, table in tables.items():
        _write_sheet(book, book.add_worksheet(title), table, progress)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        failure = error.args[0]  # The OSError from one of its scratch files.
        traceback.clear_frames(failure.__traceback__)  # Its zip must be closed before `packed` is.
        raise failure from None


def _write_sheet(book: Any, sheet: Any, table: Table, progress: Progress) -> None:
    @cache
    def cell_format(number_format: str, textual: bool, heading: bool) -> Any:
        align = {"align": "left", "indent": 1} if textual else {"align": "right", "indent": INDENT}
        return book.add_format({"num_format": number_format, "bold": heading, "text_wrap": True, **align})

    dated_labels = _dates(table.labels)
    columns = [_column(table, heading, dated_labels) for heading in table.headings]
    _lay_out(sheet, columns, table.length)
    for line, row in enumerate(table.paced(progress)):
        cells = [*row[:-1], *row[-1]] if isinstance(row[-1], np.ndarray) else row
        if (lines := _lines(cells, columns)) > 1:  # LibreOffice would not make room for them by itself.
            sheet.set_row(line, lines * LINE_POINTS)
        for place, (cell, column) in enumerate(zip(cells, columns, strict=False)):
            if cell == cell and cell != "":
                value, number_format = _stored(cell, column)
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(line, place, value, cell_format(number_format, column.textual, line == 0))


def _lay_out(sheet: Any, columns: Sequence[_Column], length: int) -> None:
    for place, column in enumerate(columns):
        sheet.set_column(place, place, column.width)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    if sum(column.width for column in columns) <= WIDEST_PRINT:
        sheet.fit_to_pages(1, 0)
    if len(columns) > 1:
        sheet.autofilter(0, 0, length, len(columns) - 1)


def _lines(cells: Sequence[Any], columns: Sequence[_Column]) -> int:
    """How many the longest text of a row takes when it wraps."""
    texts = ((cell, column) for cell, column in zip(cells, columns, strict=False) if isinstance(cell, str))
    lines = (math.ceil(len(text) / (column.width - MARGIN)) for text, column in texts)
    return min(max(lines, default=1), MOST_LINES)


def _stored(cell: Any, column: _Column) -> tuple[Any, str]:
    """The cell's value and number format."""
    if isinstance(cell, str):
        return column.dates.get(cell, (cell, "General"))
    if column.rounded:
        return round(cell, SCORE_DECIMALS), "0." + "0" * SCORE_DECIMALS
    return cell, "General"


def _column(table: Table, heading: str, dated_labels: Mapping[str, _Date]) -> _Column:
    cells = table.columns.get(heading, ())
    texts = set() if isinstance(cells, np.ndarray) else {cell for cell in cells if isinstance(cell, str)}
    letters = max([min(len(heading), WIDEST_HEADING), *map(len, texts)]) + MARGIN
    return _Column(
        width=min(max(letters, NARROWEST_COLUMN), WIDEST_COLUMN),
        textual=bool(texts),
        rounded=heading in table.scores,
        dates=_dates(texts - {""}) or dated_labels,
    )


def _dates(texts: Iterable[str]) -> dict[str, _Date]:
    """Nothing, unless every text is a date or a time of day, and all are written in one way."""
    for pattern, number_format in DATE_FORMATS.items():
        with suppress(ValueError):
            return {text: _Date(_parsed(text, pattern), number_format) for text in texts}
    return {}


def _parsed(text: str, pattern: str) -> datetime | time:
    moment = datetime.strptime(text, pattern)
    dated = "%Y" in pattern
    if moment.strftime(pattern) != text or (dated and moment < FIRST_DATE):
        raise ValueError(f"A spreadsheet would not show {text} as it is written.")
    return moment if dated else moment.time()
