"""Whether a row of numbers heads the columns, or is the first row of values."""

import re

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.readers.formats.cells import Cells
from explorer.engine.readers.parse import words
from explorer.engine.readers.parse.numbers import any_number
from explorer.engine.readers.parse.stamps import any_stamp
from explorer.engine.readers.parse.times import is_sorted

_COLUMNS_TRIED = 100
_ROWS_TRIED = 30
_RARE = 0.2
"""A pattern that fewer than this share of the values below follow sets the row apart."""
_APART = 3
"""Wavelengths and the like are at least this many times as large as the values below them."""


def _numbers(cells: Cells, row: int, columns: list[int]) -> Floats:
    values = np.array([any_number(cells.cell(row, column)) for column in columns], np.float64)
    return np.where(np.abs(values) < 1e150, values, np.nan)


def are_headings(cells: Cells, kinds: str, row: int, under_headings: bool) -> bool:
    """Years, wavelengths or ids above the values, as opposed to a first series."""
    columns = [at for at, kind in enumerate(cells.kinds[row]) if kind == "n"][:_COLUMNS_TRIED]
    below = [other for other in range(row + 1, len(cells.rows))[:_ROWS_TRIED] if "n" in cells.kinds[other]]
    if not below or not columns:
        return False
    run = _numbers(cells, row, columns)
    body = np.array([_numbers(cells, other, columns) for other in below])
    if all(any_stamp(cells.cell(row, at)) for at in columns) and _are_years(run, body):
        return not under_headings or _is_even(run) or len(set(cells.rows[row - 1])) <= len(run) // 2 + 2
    if under_headings or is_mirrored(np.vstack([run, body])):
        return False
    corner = [(cells.cell(row, at), cells.cell(below[0], at)) for at in range(columns[0])]
    if any(
        _heads_labels(cell, under, kinds[at], cells.kinds[row][at]) for at, (cell, under) in enumerate(corner)
    ):
        return True
    if len(run) < 2 or not is_sorted(run) or any(_are_alike(*pair) for pair in corner):
        return False
    blank_corner = not any(cell for cell, _ in corner) and any(under for _, under in corner)
    return blank_corner or _is_a_scale(run, body)


def _is_even(run: Floats) -> bool:
    return bool(np.ptp(np.diff(run)) == 0 and run[0] != run[1])


def _are_years(run: Floats, body: Floats) -> bool:
    """Whether numbers that could be years or dates are close together, and unlike the values below."""
    if len(run) < 2 or (run % 1).any() or (run.min() < 1e5 and np.diff(np.unique(run)).max(initial=0) > 100):
        return False
    unlike = np.mean(np.abs(body - run) <= 0.05 * run) < _RARE
    return bool(unlike or len(run) > 3) if _is_even(run) else bool(unlike and len(run) > 2)


def _heads_labels(cell: str, under: str, column_kind: str, kind: str) -> bool:
    """Whether the cell is a word above numbers, or a word such as Name or Year."""
    if re.search(r"\d", cell):
        return False
    telling = len(cell) > 1 and cell != under and (words.says_label(cell) or words.says_time(cell))
    return telling or (column_kind == "n" and kind == "t")


def _is_a_scale(run: Floats, body: Floats) -> bool:
    """Whether sorted numbers mark off the columns: in even, round steps, or far from all the values below."""
    steps = np.diff(body, axis=1)
    even = np.allclose(np.diff(run), run[1] - run[0], rtol=1e-3, atol=0) and (run.round(3) == run).all()
    if even and np.isclose(steps, steps[:, :1]).all(axis=1).mean() < _RARE:
        whole = (run % 1 == 0).all() and np.mean(np.nan_to_num(body) % 1 != 0) > 0.5
        return len(run) >= (3 if whole and run[0] in (0, 1) else 8)
    monotone = np.any((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1))
    apart = np.abs(run).min() > _APART * np.abs(np.nan_to_num(body)).max()
    return len(run) >= 12 and len(body) >= 5 and bool(apart and not monotone)


def _are_alike(name: str, other: str) -> bool:
    """A and B, or s1 and s2."""
    stems = {re.sub(r"\d+", "0", text) for text in (name, other)}
    return bool(name) and (len(stems) == 1 or len(name) == len(other) == 1)


def is_row_of_times(cells: Cells, kinds: str, row: int, block: list[int]) -> bool:
    """Whether rising numbers beside a word such as Time, under other headings, are the times of the columns."""
    if "d" in kinds or any(cells.kinds[above].count("d") > 1 for above in block):
        return False
    columns = [at for at, kind in enumerate(cells.kinds[row]) if kind == "n" and kinds[at] == "n"][
        :_COLUMNS_TRIED
    ]
    corner = cells.rows[row][: min(columns, default=0)]
    if len(columns) < 3 or (np.diff(_numbers(cells, row, columns)) <= 0).any():
        return False
    above = [cells.cell(block[-1], at) for at in columns] if block else []
    if any(words.says_time(cell) and len(cell) > 1 for cell in corner):
        return not (above and all(map(any_stamp, above))) and corner != cells.rows[row + 1][: len(corner)]
    return len(set(above)) == 1 and bool(corner) and not any(corner)


def is_mirrored(block: Floats) -> bool:
    """Whether this is the corner of a distance matrix."""
    side = min(block.shape)
    corner = block[:side, :side]
    return side > 2 and not corner.diagonal().any() and np.array_equal(corner, corner.T)
