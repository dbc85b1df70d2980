"""Tables, as CSV and for the clipboard. Text stays text in each."""

import codecs
import csv
import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, TextIO

import numpy as np
import orjson

from explorer.engine.core.arrays import Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import guarded
from explorer.engine.insight.members import Column


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Iterable[Sequence[Any]]
    """Of text and plain numbers, with NaN for an empty cell. A row may end in an array of finite
    numbers, a cell each. The rows may be read only once.
    """
    length: int
    columns: Mapping[str, Column] = field(default_factory=dict)
    """The cells by heading, where they are at hand."""
    scores: Collection[str] = ()
    """The headings of silhouettes, shares and the like, which a workbook rounds."""
    labels: Sequence[str] = ()
    """Names or times that stand among other headings or cells. If all are dates, a workbook has them so."""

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


def _lines(table: Table, progress: Progress, separator: str = ",") -> Iterator[bytes]:
    line = io.StringIO()
    cells = csv.writer(line, delimiter=separator)  # It quotes a cell that holds either part of its "\r\n".
    for row in table.paced(progress):
        line.seek(0)
        line.truncate()
        numbers = b""
        if isinstance(row[-1], np.ndarray):  # orjson spells floats exactly, and much faster than `repr`.
            numbers = b"," + orjson.dumps(row[-1], option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
            row = row[:-1]
        cells.writerow(map(_cell, row))
        yield b"".join((line.getvalue()[:-2].encode(errors="replace"), numbers, b"\n"))


def write_text(file: TextIO, table: Table, progress: Progress) -> None:
    file.writelines(line.decode() for line in _lines(table, progress))


def write_csv(file: BinaryIO, table: Table, progress: Progress) -> None:
    """With a byte-order mark, without which Excel garbles accents and Chinese."""
    file.write(codecs.BOM_UTF8)
    file.writelines(_lines(table, progress))


def clipboard_text(columns: Mapping[str, Column], rows: Ints) -> str:
    chosen = {
        heading: each[rows] if isinstance(each, np.ndarray) else [each[row] for row in rows]
        for heading, each in columns.items()
    }
    return b"".join(_lines(Table.of(chosen), Progress(), "\t")).decode()
