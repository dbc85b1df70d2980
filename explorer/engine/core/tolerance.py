"""Where a difference is only round-off, and so no difference. Each share is of the values' own size."""

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.core.arrays import Bools, Floats, Ints

ROUNDING = 1e-13
"""Values that vary by less than this share are constant, and series that differ by less are identical."""
TIE = 1e-10
"""Distances, heights and scores that differ by less than this share are tied."""
GRID_BITS = 18
"""The last bits of a float that `on_grid` rounds away. A step of its grid is smaller than `TIE`."""


def first_least(values: Floats) -> int:
    """The place of the least value, or of the first among those that are tied with it."""
    at = int(values.argmin())
    least = values.item(at)
    limit = least * (1 + TIE if least > 0 else 1 - TIE)
    return int((values[: at + 1] <= limit).argmax())


def first_least_by_column(values: Floats) -> Ints:
    """`first_least` of each column of values that are not negative."""
    return np.asarray((values <= values.min(axis=0) * (1 + TIE)).argmax(axis=0))


def on_grid(values: ArrayLike) -> Ints:
    """Sort keys that hide the last bits of values that are not negative. Unlike ties, they are transitive."""
    bits = np.abs(np.asarray(values, np.float64)).view(np.int64)
    return (bits + (1 << GRID_BITS - 1)) >> GRID_BITS


def constant(block: Floats, source: Floats | None = None, axis: int = 1) -> Bools:
    """Where `block` varies by no more than the rounding error of `source`, from which it was computed."""
    source = block if source is None else source
    size = np.maximum(source.max(axis, keepdims=True), -source.min(axis, keepdims=True))
    return np.asarray(np.ptp(block, axis, keepdims=True) <= ROUNDING * size)
