"""Tables as CSV, as a workbook, and for the clipboard. Text stays text in each."""

import csv
import io
import tempfile
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, BinaryIO, TextIO

import numpy as np
import orjson

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import guarded
from explorer.engine.insight.members import Column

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
}
COLUMN_WIDTHS = 12, 60
"""The least and the most, in letters."""


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Iterable[Sequence[Any]]
    """Of text and plain numbers, with NaN for an empty cell. A row may end in an array of finite
    numbers, a cell each. The rows may be read only once.
    """
    length: int
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The same cells by heading, where they are at hand."""
    scores: Collection[str] = ()
    """The headings of silhouettes, shares and the like, which a workbook rounds."""

    @classmethod
    def of(cls, columns: Mapping[str, Column], scores: Collection[str] = ()) -> "Table":
        cells = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
        return cls(list(columns), zip(*cells, strict=True), len(cells[0]), columns, scores)

    def paced(self, progress: Progress) -> Iterator[Sequence[Any]]:
        yield self.headings
        for done, row in enumerate(self.rows):
            progress.update(done / self.length)
            yield row


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return guarded(value)
    return value if value == value else ""


def write_text(file: TextIO, table: Table, progress: Progress, separator: str = ",") -> None:
    line = io.StringIO()
    cells = csv.writer(
        line, delimiter=separator, lineterminator="\r\n"
    )  # So it quotes a cell that holds either.
    for row in table.paced(progress):
        line.seek(0)
        line.truncate()
        numbers = ""
        if isinstance(row[-1], np.ndarray):  # orjson spells floats exactly, and much faster than `repr`.
            spelled = orjson.dumps(row[-1], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode()
            numbers = separator + spelled.replace(",", separator)
            row = row[:-1]
        cells.writerow(map(_cell, row))
        file.write(f"{line.getvalue()[:-2]}{numbers}\n")


def write_csv(file: BinaryIO, table: Table, progress: Progress) -> None:
    """With a byte-order mark, without which Excel garbles accents and Chinese."""
    text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
    write_text(text, table, progress)
    text.detach()


def clipboard_text(columns: Mapping[str, Column], rows: Ints) -> str:
    chosen = {
        heading: each[rows] if isinstance(each, np.ndarray) else [each[row] for row in rows]
        for heading, each in columns.items()
    }
    text = io.StringIO()
    write_text(text, Table.of(chosen), Progress(), "\t")
    return text.getvalue()


@dataclass(frozen=True)
class _Style:
    """How a column's cells are stored and shown."""

    convert: Callable[[Any], Any] = lambda cell: cell
    number_format: str = "General"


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
    styles = [_style(table, heading) for heading in table.headings]
    formats = {
        each: book.add_format({"num_format": each}) for each in {style.number_format for style in styles}
    }
    bold = book.add_format({"bold": True})
    rows = table.paced(progress)
    for place, heading in enumerate(next(rows)):
        sheet.set_column(place, place, _width(table, heading))
        sheet.write_string(0, place, heading, bold)
    sheet.freeze_panes(1, 0)
    if len(table.headings) > 1:
        sheet.autofilter(0, 0, table.length, len(table.headings) - 1)
    for line, row in enumerate(rows, start=1):
        cells = [*row[:-1], *row[-1]] if isinstance(row[-1], np.ndarray) else row
        for place, (cell, style) in enumerate(zip(cells, styles, strict=False)):
            if cell == cell and cell != "":
                value = style.convert(cell)
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(line, place, value, formats[style.number_format])


def _style(table: Table, heading: str) -> _Style:
    if heading in table.scores:
        return _Style(lambda score: round(score, SCORE_DECIMALS), "0." + "0" * SCORE_DECIMALS)
    texts = _texts(table, heading)
    for pattern, shown in DATE_FORMATS.items():
        if dates := _dates(texts, pattern):
            return _Style(dates.get, shown)
    return _Style()


def _texts(table: Table, heading: str) -> Sequence[str]:
    cells = table.columns.get(heading, ())
    return [] if isinstance(cells, np.ndarray) else [cell for cell in cells if isinstance(cell, str) and cell]


def _dates(texts: Sequence[str], pattern: str) -> dict[str, datetime]:
    """Nothing, unless every text is a date that the pattern writes back letter for letter."""
    with suppress(ValueError):
        dates = {text: datetime.strptime(text, pattern) for text in texts}
        if all(date >= FIRST_DATE and date.strftime(pattern) == text for text, date in dates.items()):
            return dates
    return {}


def _width(table: Table, heading: str) -> int:
    longest = max(map(len, [heading, *_texts(table, heading)])) + 4
    return min(max(longest, COLUMN_WIDTHS[0]), COLUMN_WIDTHS[1])
