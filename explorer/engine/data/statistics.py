"""One number for each series, by which it can be sorted or kept."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.cache import memoised
from explorer.engine.data.dataset import Dataset

STATISTICS = {
    "sd": "Spread",
    "total": "Total",
    "mean": "Mean",
    "min": "Lowest value",
    "max": "Highest value",
    "missing": "Missing share",
}
"""Labels by key."""


@memoised
def series_statistics(data: Dataset) -> dict[str, Floats]:
    """By the keys of `STATISTICS`, skipping gaps. A distance matrix has none.

    They are of the first channel, as the others may have other units.
    The missing share is of all the times on the axis, or else of the series' own length.
    """
    series = data.series
    if series is None:
        return {}
    values = series.values[:, 0]
    firsts = series.offsets[:-1]
    sizes = series.lengths
    known = ~np.isnan(values)
    counts = np.add.reduceat(known, firsts, dtype=np.int64)
    totals = np.add.reduceat(np.where(known, values, 0), firsts)
    with np.errstate(all="ignore"):
        means = totals / counts
        squares = np.where(known, np.square(values - np.repeat(means, sizes)), 0)
        spreads = np.sqrt(np.add.reduceat(squares, firsts) / (counts - 1))
    possible = sizes if data.axis is None or data.pieces else len(data.axis)
    return {
        "sd": np.where(counts > 1, spreads, np.nan),
        "total": totals,
        "mean": means,
        "min": np.fmin.reduceat(values, firsts),
        "max": np.fmax.reduceat(values, firsts),
        "missing": 1 - counts / possible,
    }
