"""A run of distances, cut into tiles that can be computed in any order and anywhere."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path
from zlib import crc32

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Values
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.catalogue import METRICS
from explorer.engine.metrics.lanes import WIDTH, whole_lanes
from explorer.engine.metrics.metric import Request

TILE_SECONDS = 0.02
TILE_PAIRS = 1 << 16
"""At most, so that a tile stays in the processor's cache."""


class Tiles:
    """Covers each pair of a row below `rows` and a later column in `columns`, whatever the threads."""

    def __init__(self, rows: int, columns: range, pace: float) -> None:
        seconds = min(max(rows * len(columns) * pace / 64, 0.002), TILE_SECONDS)
        area = min(max(int(seconds / pace), 1), TILE_PAIRS)
        wide = max(math.isqrt(area), area // rows)
        wide = min(whole_lanes(wide), max(len(columns) // WIDTH, 1) * WIDTH)
        self.width = 1 if pace * WIDTH > 2 * TILE_SECONDS else wide
        self.height = min(max(area // self.width, 1), rows)
        self._rows, self._left = rows, columns.start
        # Counting from the right leaves the one narrow band of columns where there are fewest rows.
        self._rights = range(columns.stop, columns.start, -self.width)
        counts = (-(-min(rows, right - 1) // self.height) for right in self._rights)
        self._firsts = [0, *accumulate(counts)]

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, index: int) -> tuple[slice, slice]:
        band = bisect_right(self._firsts, index) - 1
        top, right = (index - self._firsts[band]) * self.height, self._rights[band]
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

    def start(self, progress: Progress) -> Callable[[int], Floats]:
        """Prepare the series, and return the function that computes a tile from its number."""
        metric = METRICS[self.metric]
        assert metric.prepare is not None
        measure = metric.prepare(Request(self.series, self.values, self.categories, progress.quiet()))

        def compute(index: int) -> Floats:
            with np.errstate(over="ignore"):
                block = np.ascontiguousarray(measure(*self.tiles[index], progress))
            if not math.isfinite(block.max()):
                raise InputError(
                    f"Some {metric.label} distances are too large to hold. Scale the series first."
                )
            return block

        return compute


@cache
def edition() -> int:
    """Changes whenever the code of the metrics does, so that tiles from different code are never mixed."""
    return crc32(
        "".join(path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))).encode()
    )
