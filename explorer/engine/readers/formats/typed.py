"""Cells that come with their types, from a workbook or a data frame. Numbers and times keep their values."""

from collections.abc import Sequence
from datetime import date, time, timedelta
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
from explorer.engine.readers.parse.numbers import Figure
from explorer.engine.readers.parse.stamps import Moment
from explorer.engine.readers.parse.times import days_of

_NUMBERS = (float, int, np.floating, np.integer, Decimal)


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

    def read(self, first: int, text: Sequence[int], decimal: str, progress: Progress) -> Body:
        above = self.heading_rows or 0
        first = max(first, above)
        return typed_body([column[first - above :] for column in self.columns], first, text, progress)


def typed_body(columns: Sequence[NDArray[Any]], first: int, text: Sequence[int], progress: Progress) -> Body:
    texts = {at: _coded(columns[at]) for at in text}
    numeric = [at for at in range(len(columns)) if at not in texts]
    numbers = np.full((len(columns[0]), len(numeric)), np.nan, order="F")
    for place, at in enumerate(numeric):
        progress.check()
        column = columns[at]
        if column.dtype.kind in "fiub":
            numbers[:, place] = column
            continue
        typed = np.array([isinstance(cell, _NUMBERS) for cell in column], bool)
        numbers[typed, place] = column[typed]
        if not typed.all():
            texts[at] = _coded(np.where(typed, "", column) if typed.any() else column)
    return Body.of(first, numbers, texts, text)


def _coded(column: NDArray[Any]) -> Coded:
    if column.dtype.kind == "M" and not np.isnat(column).any():
        return Coded.of_days(days_of(column))
    return Coded.of_texts(list(column) if column.dtype.kind in "mM" else column.tolist()).respelled(shown)


def shown(cell: Any) -> str:
    """A cell as text that keeps the number or the time which it shows."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = cell.astype(f"{cell.dtype.kind}8[us]").item()
    if isinstance(cell, date | time | timedelta):
        return Moment.of(cell)
    if hasattr(cell, "start_time"):
        return Moment.of_period(cell)
    if isinstance(cell, int | np.integer | np.bool_):
        return str(cell) if isinstance(cell, bool) else Figure.of(int(cell))
    if isinstance(cell, _NUMBERS):
        return Figure.of(float(cell))
    return "" if cell is None else str(cell)
