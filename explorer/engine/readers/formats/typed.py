"""Cells that come with their types, from a workbook or a data frame. A number is never parsed again."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.progress import Progress
from explorer.engine.readers.formats.body import Body, Coded
from explorer.engine.readers.formats.cells import Cells
from explorer.engine.readers.formats.files import check_cells
from explorer.engine.readers.options import Options
from explorer.engine.readers.parse.numbers import spelled
from explorer.engine.readers.parse.times import days_of

_NUMBERS = (float, int, np.floating, np.integer, Decimal)
_SPREADSHEET_ZERO = datetime(1899, 12, 31)


class TypedCells(Cells):
    def __init__(
        self, columns: Sequence[NDArray[Any]], headings: Sequence[list[Any]], options: Options
    ) -> None:
        """Each column is an array of numbers, of dates, or of any objects. `headings` stand above them."""
        height = len(columns[0]) if columns else 0
        check_cells(height, len(columns))
        self.columns = columns
        self.heading_rows = len(headings) or None
        rows = chain(headings, zip(*columns, strict=True))
        super().__init__(([shown(cell) for cell in row] for row in rows), options)

    def is_written(self, row: int, column: int) -> bool:
        return isinstance(self.columns[column][max(row - (self.heading_rows or 0), 0)], str)

    def read(self, first: int, text: Sequence[int], decimal: str, progress: Progress) -> Body:
        above = self.heading_rows or 0
        first = max(first, above)
        columns = [column[first - above :] for column in self.columns]
        numeric = sorted(set(range(self.width)) - set(text))
        numbers = np.full((len(columns[0]), len(numeric)), np.nan, order="F")
        written = {}
        for place, at in enumerate(numeric):
            progress.check()
            column = columns[at]
            if column.dtype.kind in "fiub":
                numbers[:, place] = column
                continue
            typed = np.array([isinstance(cell, _NUMBERS) for cell in column], bool)
            numbers[typed, place] = column[typed]
            if not typed.all():
                cells = zip(column, typed.tolist(), strict=True)
                written[at] = Coded.of_texts(["" if plain else shown(cell) for cell, plain in cells])
        places = {at: place for place, at in enumerate(numeric)}
        labels = {at: _coded(columns[at]) for at in text}
        return Body(first + np.arange(len(numbers)), places, numbers, labels, written)


def _coded(column: NDArray[Any]) -> Coded:
    import pandas as pd

    if column.dtype.kind == "M" and not np.isnat(column).any():
        return Coded.of_days(days_of(column))
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    named = Coded.of_texts([shown(cell) for cell in distinct])
    return Coded(named.codes[codes], named.texts)


def shown(cell: Any) -> str:
    """A cell as a heading or a name. A spreadsheet holds a long duration as a date early in 1900."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float | np.floating):
        return spelled(float(cell))
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = cell.astype(f"{cell.dtype.kind}8[us]").item()
    if isinstance(cell, datetime):
        cell = cell.replace(tzinfo=None)
        if cell.time() == time():
            return str(cell.date())
        if timedelta() <= cell - _SPREADSHEET_ZERO < timedelta(59):
            cell -= _SPREADSHEET_ZERO
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        return f"{'-' * (cell < timedelta())}{minutes // 60:.0f}:{minutes % 60:02.0f}:{'0' * (seconds < 10)}{seconds:g}"
    return "" if cell is None else str(int(cell) if isinstance(cell, np.bool_) else cell)
