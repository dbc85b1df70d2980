"""Gathering the values of series into the cells of new ones."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.memory import require_memory
from explorer.engine.data.dataset import Dataset, Series

BYTES_A_CELL = 32
"""For each channel, with the counts and sums that it is made from."""


def series_of(data: Dataset) -> Series:
    """The steps that call it are never given a distance matrix."""
    assert data.series is not None
    return data.series


def for_each_value(data: Dataset, by_series: Ints) -> Ints:
    return np.repeat(by_series, series_of(data).lengths)


def axis_positions(data: Dataset) -> Ints:
    """The place of each value on the axis."""
    series = series_of(data)
    return np.arange(len(series.values)) + for_each_value(data, data.firsts - series.offsets[:-1])


def last_positions(data: Dataset) -> Ints:
    return data.firsts + series_of(data).lengths - 1


def combined(values: Floats, cells: Ints, count: int, how: str) -> Floats:
    """(count, channels): the sum, mean, median or count of the values in each cell, skipping gaps.

    A cell with no value is a gap, but its count is 0.
    """
    require_memory(BYTES_A_CELL * count * values.shape[1], "Reshaping the series", "Use longer periods.")
    out = np.empty((count, values.shape[1]))
    for channel, column in enumerate(values.T):
        known = ~np.isnan(column)
        chosen = slice(None) if known.all() else known
        out[:, channel] = _combined(column[chosen], cells[chosen], count, how)
    return out


def _combined(values: Floats, cells: Ints, count: int, how: str) -> Floats:
    if how == "median":
        import pandas as pd

        return np.asarray(pd.Series(values).groupby(cells, sort=False).median().reindex(range(count)))
    counts = np.bincount(cells, minlength=count).astype(float)
    if how == "count":
        return counts
    counts[counts == 0] = np.nan
    sums = np.bincount(cells, values, count)
    return np.asarray(sums / (counts if how == "mean" else np.sign(counts)))
