"""Tables as CSV, as a workbook, and for the clipboard. Text stays text in each."""

import csv
import io
import tempfile
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Iterable[Sequence[Any]]
    """Of text and plain numbers, with NaN for an empty cell. A row may end in an array of finite
    numbers, a cell each. The rows may be read only once.
    """
    length: int

    @classmethod
    def of(cls, columns: Mapping[str, Column]) -> "Table":
        cells = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()]
        return cls(list(columns), zip(*cells, strict=True), len(cells[0]))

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


def write_workbook(file: BinaryIO, tables: Mapping[str, Table], progress: Progress) -> None:
    for title, table in tables.items():
        width = len(table.headings)
        if table.length > SHEET_ROWS or width > SHEET_COLUMNS or table.length * width > SHEET_CELLS:
            raise InputError(
                f'"{title}" has {table.length:,} × {width:,} cells, too many for a workbook. Save it as CSV.'
            )
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        _pack_workbook(packed, tables, scratch, progress)
    file.write(packed.getbuffer())


def _pack_workbook(packed: BinaryIO, tables: Mapping[str, Table], scratch: str, progress: Progress) -> None:
    import xlsxwriter

    book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
    bold = book.add_format({"bold": True})
    for title, table in tables.items():
        sheet = book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, 0, 24)
        sheet.set_column(1, len(table.headings), 14)
        for line, row in enumerate(table.paced(progress)):
            cells = [*row[:-1], *row[-1]] if isinstance(row[-1], np.ndarray) else row
            for place, cell in enumerate(cells):
                if isinstance(cell, str):
                    sheet.write_string(line, place, cell, None if line else bold)
                elif cell == cell:
                    sheet.write_number(line, place, cell)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        failure = error.args[0]  # The OSError from one of its scratch files.
        traceback.clear_frames(failure.__traceback__)  # Its zip must be closed before `packed` is.
        raise failure from None
