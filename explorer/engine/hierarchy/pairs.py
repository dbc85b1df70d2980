"""Reading many condensed distances at once, in pieces short enough to cancel."""

from collections.abc import Iterator

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, row_starts
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress

SUM, MIN, MAX = range(3)
FOLDS: dict[int, np.ufunc] = {SUM: np.add, MIN: np.minimum, MAX: np.maximum}
_NEUTRAL = {SUM: 0.0, MIN: np.inf, MAX: 0.0}

PIECE = 2_000_000
"""How many distances are read between two looks at Cancel."""


def pieces(count: int, width: int, progress: Progress) -> Iterator[slice]:
    """Runs of `count` rows that cost `width` each. Cancel is checked before each run."""
    rows = max(PIECE // max(width, 1), 1)
    for first in range(0, count, rows):
        progress.check()
        yield slice(first, min(first + rows, count))


def square(distances: Distances, progress: Progress) -> Floats:
    n = distances.n
    condensed = distances.condensed()
    matrix = np.zeros((n, n))
    starts = row_starts(n)
    for rows in pieces(n, n, progress):
        for i in range(rows.start, rows.stop):
            matrix[i, i + 1 :] = condensed[starts[i] + i + 1 : starts[i] + n]
        matrix[rows, : rows.start] = matrix[: rows.start, rows].T
        matrix[rows, rows] += matrix[rows, rows].T
    return matrix


@kernel()
def _fold(
    how: int, distances: Floats, n: int, rows: Ints, columns: Ints, by_row: Floats, by_column: Floats
) -> None:
    """Fold the distance from each row to each later column into the results of both."""
    for r in range(len(rows)):
        start = rows[r] * (2 * n - rows[r] - 3) // 2 - 1
        result = by_row[r]
        for c in range(len(columns) - 1, -1, -1):
            if columns[c] <= rows[r]:
                break
            value = distances[np.uint64(start + columns[c])]
            if how == SUM:
                result = result + value
                by_column[c] = by_column[c] + value
            elif how == MIN:
                result = min(result, value)
                by_column[c] = min(by_column[c], value)
            else:
                result = max(result, value)
                by_column[c] = max(by_column[c], value)
        by_row[r] = result


def _fold_later(
    how: int, distances: Distances, rows: Ints, columns: Ints, by_row: Floats, by_column: Floats
) -> None:
    """`_fold`, whether the distances are stored or not."""
    if distances.points is None:
        _fold(how, distances.condensed(), distances.n, rows, columns, by_row, by_column)
        return
    later = slice(np.searchsorted(columns, rows[0]), None)
    block = distances.block(rows, columns[later])
    block[rows[:, None] >= columns[later]] = _NEUTRAL[how]
    fold = FOLDS[how]
    fold(by_row, fold.reduce(block, axis=1, initial=_NEUTRAL[how]), out=by_row)
    fold(by_column[later], fold.reduce(block, axis=0), out=by_column[later])


def within(how: int, distances: Distances, members: Ints, progress: Progress) -> Floats:
    """The SUM, MIN or MAX of the distances from each of the ascending `members` to the others."""
    out = np.full(len(members), _NEUTRAL[how])
    for rows in pieces(len(members), len(members), progress):
        _fold_later(how, distances, members[rows], members, out[rows], out)
    return out


def across(how: int, distances: Distances, a: Ints, b: Ints, progress: Progress) -> tuple[Floats, Floats]:
    """The same from each of `a` to all of `b`, and from each of `b` to all of `a`. Both ascend."""
    from_a = np.full(len(a), _NEUTRAL[how])
    from_b = np.full(len(b), _NEUTRAL[how])
    for own, other, from_own, from_other in ((a, b, from_a, from_b), (b, a, from_b, from_a)):
        for rows in pieces(len(own), len(other), progress):
            _fold_later(how, distances, own[rows], other, from_own[rows], from_other)
    return from_a, from_b
