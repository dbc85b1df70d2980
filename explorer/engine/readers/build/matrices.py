"""Distance matrices: square, triangular and condensed."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.core.arrays import Floats, pair_count, side_of
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.readers.build.assemble import numbered, unique
from explorer.engine.readers.parse.numbers import quoted


def from_square(square: Floats, names: Sequence[str] | None = None) -> Dataset:
    """Either half of the matrix, and its diagonal, may be NaN. Rounding errors are forgiven."""
    n = len(square)
    if square.shape != (n, n):
        size = " × ".join(map(str, square.shape))
        raise InputError(f"A distance matrix has as many rows as columns, but this one is {size}.")
    names = unique(names or numbered(n))
    scale = max(float(np.nan_to_num(square[[0, -1]], posinf=0).max(initial=0)), 1e-300) if n else 1.0
    if (own := np.abs(square.diagonal()) > 1e-6 * scale).any():
        at = int(own.argmax())
        raise InputError(
            f"The distance from {quoted(names[at])} to itself is {square[at, at]:g}, not 0. "
            "If these are similarities, turn them into distances first."
        )
    distances = np.empty(pair_count(n))
    at = 0
    for start in range(0, n, 64):
        band = np.ascontiguousarray(square[start:, start : start + 64].T)
        for row in range(start, min(start + 64, n - 1)):
            upper = square[row, row + 1 :]
            lower = band[row - start, row - start + 1 :]
            if not (upper == lower).all():
                with np.errstate(invalid="ignore"):
                    differs = np.abs(upper - lower) > 1e-6 * np.abs(upper) + 1e-12 * scale
                if differs.any():
                    other = int(differs.argmax())
                    raise InputError(
                        f"The distance from {quoted(names[row])} to {quoted(names[row + 1 + other])} is "
                        f"{upper[other]:g}, but {lower[other]:g} the other way. Make the two halves agree."
                    )
                upper = np.where(np.isnan(upper), lower, upper)
            distances[at : at + len(upper)] = upper
            at += len(upper)
    return from_condensed(distances, names)


def from_condensed(distances: Floats, names: Sequence[str] | None = None) -> Dataset:
    n = side_of(distances)
    if n < 2 or pair_count(n) != len(distances):
        raise InputError(f"{len(distances):,} distances are not one for each pair of two or more items.")
    names = names or numbered(n)
    if not (distances.min() >= 0 and distances.max() < np.inf):
        at = int(np.argmin((distances >= 0) & (distances < np.inf)))
        ends = np.cumsum(np.arange(n - 1, 0, -1))
        row = int(np.searchsorted(ends, at, side="right"))
        raise InputError(
            f"The distance from {quoted(names[row])} to {quoted(names[at - ends[row] + n])} is "
            f"{'missing' if np.isnan(distances[at]) else distances[at]}. Each pair needs a number from 0 up."
        )
    return Dataset(names=names, distances=np.require(distances, np.float64, ["C", "W"]), kind="distances")
