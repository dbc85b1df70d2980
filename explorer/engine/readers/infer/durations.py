"""Clock times that are values, as the splits of a race or the hours of a timesheet are."""

import re
from copy import copy

from explorer.engine.readers.formats.cells import Cells, is_data
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import seconds
from explorer.engine.readers.parse.stamps import any_stamp

_FEWEST = 4
"""So many columns of them side by side are no times of the rows."""
_ROWS_TRIED = 8


def with_durations(cells: Cells) -> Cells:
    """The same cells, with durations counted as numbers."""
    if not (columns := _duration_columns(cells)):
        return cells
    marked = copy(cells)
    marked.kinds = [
        "".join(
            "n" if at in columns and seconds(cells.cell(row, at)) is not None else kind
            for at, kind in enumerate(kinds)
        )
        for row, kinds in enumerate(cells.kinds)
    ]
    return marked


def _duration_columns(cells: Cells) -> set[int]:
    """The first of a run gives the time, if it is headed so."""
    rows = [row for row, kinds in enumerate(cells.kinds) if is_data(kinds)][-_ROWS_TRIED:]
    clocks = {at for row in rows for at, cell in enumerate(cells.rows[row]) if ":" in cell}
    marks = "".join(
        "c" if at in clocks and _has_durations(cells, at, rows) else " " for at in range(cells.width)
    )
    columns: set[int] = set()
    for run in re.finditer("c+", marks):
        above = (cells.cell(row, run.start()) for row in range(rows[-1]))
        timely = any(words.says_time(cell) and not any_stamp(cell) for cell in above)  # Mon may be a month.
        own = range(run.start() + timely, run.end())
        columns.update(own if len(own) >= _FEWEST else ())
    return columns


def _has_durations(cells: Cells, column: int, rows: list[int]) -> bool:
    """Headings such as 08:00 may come again, but are always the same."""
    durations = {seconds(cells.cell(row, column)) for row in rows} - {None}
    return len(durations) > 1
