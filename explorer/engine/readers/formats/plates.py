"""A plate that is laid out as a grid of wells for each time, turned into a table with a column for each well."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from explorer.engine.core.text import counted
from explorer.engine.readers.formats.cells import Cells, kind_of
from explorer.engine.readers.formats.files import Request
from explorer.engine.readers.formats.typed import TypedCells
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import any_stamp

_HEIGHTS = {3: 2, 4: 3, 6: 4, 8: 6, 12: 8, 24: 16}
"""Of the standard plates, by their widths."""
_FEWEST_GRIDS = 3
_BY_HAND = {"layout", "header_row", "first_row", "last_row"}
_TIME = re.compile(r"\d+:\d\d(?::\d\d)?|(?:\d+(?:\.\d+)? ?(?:h|min|s(?:ec)?)\b ?)+|\d+(?:[.,]\d+)?")

Row = Sequence[str]


class _Grid(NamedTuple):
    times: list[str]
    """What may be its time, the likeliest first."""
    wells: list[str]


def unstacked(cells: Cells, request: Request) -> TypedCells | None:
    """None unless the cells hold several grids whose titles rise in time."""
    columns = next(filter(None, map(_numbered_columns, cells.rows)), None)
    if columns is None or cells.heading_rows or _BY_HAND & request.options.keys():
        return None
    if len(list(_grids(cells.rows, columns))) < _FEWEST_GRIDS:
        return None
    grids = list(_grids(cells.all_rows(request.progress), columns))
    times = next(filter(_rise, zip(*(grid.times for grid in grids), strict=False)), None)
    if times is None:
        return None
    letters = ascii_uppercase[: _HEIGHTS[len(columns)]]
    wells = [f"{letter}{number}" for letter in letters for number in range(1, len(columns) + 1)]
    table = np.array([[time, *grid.wells] for time, grid in zip(times, grids, strict=True)], object)
    request.notes.append(f"from {counted(len(grids), 'grid')} of a plate")
    return TypedCells(list(table.T), [["Time", *wells]], request.options)


def _numbered_columns(row: Row) -> range | None:
    """Those that are headed 1, 2, 3 and so on, as far as a plate is wide."""
    if "1" not in row[1:]:
        return None
    first = row.index("1", 1)
    said = [cell for cell in row[first:] if cell]
    counts = len(said) in _HEIGHTS and said == [str(number) for number in range(1, len(said) + 1)]
    return range(first, first + len(said)) if counts else None


def _grids(rows: Sequence[Row], columns: range) -> Iterator[_Grid]:
    """A grid's rows are lettered from A, or only the first has a time and the others have nothing beside them."""
    height = _HEIGHTS[len(columns)]
    end = 0
    for top in range(1, len(rows) - height + 1):
        if top < end:
            continue
        block = [[*row, *[""] * (columns.stop - len(row))] for row in rows[top : top + height]]
        margins = [[cell for cell in row[: columns.start] if cell] for row in block]
        lettered = [margin[-1:] for margin in margins] == [[letter] for letter in ascii_uppercase[:height]]
        timed = margins[0] and any_stamp(margins[0][0]) and not any(margins[1:])
        wells = [row[at] for row in block for at in columns]
        if (lettered or timed) and "n" in map(kind_of, wells):
            yield _Grid(_times_in(rows[end:top]) if lettered else margins[0][:1], wells)
            end = top + height


def _times_in(titles: Sequence[Row]) -> list[str]:
    """From the grid upwards: clocks and durations, then numbers that are called a time, then those of cycles."""
    found: list[tuple[int, str]] = []
    for row in reversed(titles):
        columns = _numbered_columns(row)
        line = " ".join(row[: columns.start if columns else None])
        for text in map(str.strip, _TIME.findall(line)):
            signs = kind_of(text) == "d", words.mentions_time(line), "cycle" in words.words(line)
            found += [(signs.index(True), text)] if any(signs) else []
    return [text for _, text in sorted(found, key=lambda pair: pair[0])]


def _rise(times: Sequence[str]) -> bool:
    values = [
        any_number(text) if kind_of(text) == "n" else (found := any_stamp(text)) and found.value
        for text in times
    ]
    return bool((np.diff(np.array(values, float)) > 0).all())
