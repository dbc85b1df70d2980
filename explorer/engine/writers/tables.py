"""Tables as CSV, as a workbook, and for the clipboard. Text stays text in each."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, TextIO

import numpy as np
import orjson

from explorer.engine.core.arrays import Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.insight.members import Column

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELLS = 1_048_575, 16_384, 5_000_000

_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)(\s*[-=+@]|[\t\r])")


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


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that begins like a formula; an apostrophe before it keeps it text."""
    if isinstance(cell, str):
        return "'" + cell if _FORMULA.match(cell) else cell
    return cell if cell == cell else ""


def write_text(file: TextIO, table: Table, progress: Progress, separator: str = ",") -> None:
    lines = csv.writer(file, delimiter=separator, lineterminator="\n")
    for row in table.paced(progress):
        if isinstance(row[-1], np.ndarray):  # orjson spells floats exactly, and much faster than `repr`.
            csv.writer(file, delimiter=separator, lineterminator="", quoting=csv.QUOTE_ALL).writerow(
                map(_inert, row[:-1])
            )
            numbers = orjson.dumps(row[-1], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].decode()
            file.write(f"{separator}{numbers.replace(',', separator)}\n")
        else:
            lines.writerow(map(_inert, row))


def write_csv(file: BinaryIO, table: Table, progress: Progress) -> None:
    """With a byte-order mark, without which Excel garbles accents and Chinese."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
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
    import xlsxwriter

    for title, table in tables.items():
        width = len(table.headings)
        if table.length > SHEET_ROWS or width > SHEET_COLUMNS or table.length * width > SHEET_CELLS:
            raise InputError(
                f'"{title}" has {table.length:,} × {width:,} cells, too many for a workbook. Save it as CSV.'
            )
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for title, table in tables.items():
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, 0, 24)
            sheet.set_column(1, len(table.headings), 14)
            for line, row in enumerate(table.paced(progress)):
                for place, cell in enumerate(
                    [*row[:-1], *row[-1]] if isinstance(row[-1], np.ndarray) else row
                ):
                    if isinstance(cell, str):
                        sheet.write_string(line, place, cell, None if line else bold)
                    elif cell == cell:
                        sheet.write_number(line, place, cell)
    file.write(packed.getbuffer())
