"""Names for the array types that the engine passes around, and the layout of condensed distances."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def pair_count(n: int) -> int:
    return n * (n - 1) // 2


def side_of(distances: Floats) -> int:
    """The number of objects behind condensed distances."""
    return (1 + math.isqrt(1 + 8 * len(distances))) // 2


def row_starts(n: int) -> Ints:
    """The distance between i and j > i is at `row_starts(n)[i] + j`."""
    rows = np.arange(n)
    return rows * (2 * n - rows - 3) // 2 - 1


def lookup(distances: Floats, rows: Ints, columns: Ints) -> Floats:
    """The block `rows` × `columns` of the square matrix that condensed `distances` stand for."""
    low, high = np.minimum.outer(rows, columns), np.maximum.outer(rows, columns)
    at = low * (2 * side_of(distances) - low - 3) // 2 + high - 1
    return np.where(low == high, 0.0, distances[at])


def restrict(distances: Floats, kept: Ints) -> Floats:
    """The condensed distances among the objects `kept`, which must ascend."""
    starts = row_starts(side_of(distances))[kept]
    out, at = np.empty(pair_count(len(kept))), 0
    for i, start in enumerate(starts[:-1]):
        later = kept[i + 1 :]
        out[at : at + len(later)] = distances[start + later]
        at += len(later)
    return out
