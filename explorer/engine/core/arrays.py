"""Names for the array types that the engine passes around, and the layout of condensed distances."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


NO_ROWS: Ints = np.zeros(0, np.int64)


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


def side_of(distances: Floats) -> int:
    """The number of objects behind condensed distances."""
    return (1 + math.isqrt(1 + 8 * len(distances))) // 2


def row_starts(n: int) -> Ints:
    """The distance between i and j > i is at `row_starts(n)[i] + j`."""
    rows = np.arange(n)
    return rows * (2 * n - rows - 3) // 2 - 1
