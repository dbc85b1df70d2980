"""A run of distances, cut into tiles that can be computed in any order and anywhere."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.jit import source_stamp
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import ROUNDING
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.catalogue import METRICS
from explorer.engine.metrics.lanes import WIDTH, whole_lanes
from explorer.engine.metrics.metric import Request
from explorer.engine.metrics.reductions import euclidean

TILE_SECONDS = 0.02
TILE_PAIRS = 1 << 16
"""At most, so that a tile stays in the processor's cache."""
TALLNESS = 4
"""Rows for each column. A kernel must lay the columns out in lanes, and reads the rows as they are."""


class Tiles:
    """Covers each pair of a row below `rows` and a later column in `columns`, whatever the threads."""

    def __init__(self, rows: int, columns: range, pace: float) -> None:
        seconds = min(max(rows * len(columns) * pace / 64, 0.004), TILE_SECONDS)
        area = min(max(int(seconds / pace), 1), TILE_PAIRS)
        wide = max(math.isqrt(area // TALLNESS), area // rows)
        wide = min(whole_lanes(wide), max(len(columns) // WIDTH, 1) * WIDTH)
        self.width = 1 if pace * WIDTH > 2 * TILE_SECONDS else wide
        self.height = min(max(area // self.width, 1), rows)
        self._rows = rows
        self._left = columns.start
        # Counting from the right leaves the one narrow band of columns where there are fewest rows.
        self._rights = range(columns.stop, columns.start, -self.width)
        counts = (-(-min(rows, right - 1) // self.height) for right in self._rights)
        self._firsts = [0, *accumulate(counts)]

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, index: int) -> tuple[slice, slice]:
        band = bisect_right(self._firsts, index) - 1
        top = (index - self._firsts[band]) * self.height
        right = self._rights[band]
        rows = slice(top, min(top + self.height, self._rows, right - 1))
        return rows, slice(max(right - self.width, self._left), right)


@dataclass(frozen=True, eq=False)
class Job:
    """All that decides the results, as plain data that can be sent to another machine."""

    series: Series
    metric: str
    values: Values
    categories: Ints | None
    tiles: Tiles
    rounding: float = ROUNDING
    """The share of the values that may be rounding error."""

    def start(self, progress: Progress) -> Callable[[int], Floats]:
        """Prepare the series, and return the function that computes a tile from its number."""
        metric = METRICS[self.metric]
        request = Request(self.series, self.values, self.categories, progress.quiet())
        if metric.transform:
            measure = euclidean(metric.transform(request))
        else:
            assert metric.prepare is not None
            measure = metric.prepare(request)
        floors = metric.floor(self.series, self.rounding) if metric.floor else None

        def compute(index: int) -> Floats:
            rows, columns = self.tiles[index]
            with np.errstate(over="ignore"):
                block = np.ascontiguousarray(measure(rows, columns, progress))
            if floors is not None:
                _drop_rounding(block, floors[rows], floors[columns])
            if not math.isfinite(block.max()):
                raise InputError(
                    f"Some {metric.label} distances are too large to hold. Scale the series first."
                )
            return block

        return compute


def _drop_rounding(block: Floats, by_row: Floats, by_column: Floats) -> None:
    near = block <= max(by_row.max(), by_column.max())
    if np.count_nonzero(block[near]):
        block[(block <= by_row[:, None]) | (block <= by_column)] = 0


def edition() -> str:
    """Changes whenever the code of the metrics does, so that tiles from different code are never mixed."""
    return source_stamp(Path(__file__).parent)
