"""Filling the gaps in series."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.data.dataset import Series


def fill(series: Series, times: Floats, rule: str) -> Series:
    """Fill by a rule of `GAPS`. `times` has the time of each row of `series.values`.

    A gap at an end of one channel takes the nearest value. A channel with no value stays empty.
    """
    values = series.values.copy()
    for column in values.T:
        known, gaps = np.flatnonzero(~np.isnan(column)), np.flatnonzero(np.isnan(column))
        if rule == "zero":
            column[gaps] = 0
        elif len(known):
            owner = np.searchsorted(series.offsets, gaps, side="right") - 1
            first, last = series.offsets[owner], series.offsets[owner + 1]
            following = np.searchsorted(known, gaps)
            before, after = known[np.maximum(following - 1, 0)], known[np.minimum(following, len(known) - 1)]
            before = np.where((first <= before) & (before < last), before, after)
            after = np.where((first <= after) & (after < last) & (rule != "previous"), after, before)
            width = times[after] - times[before]
            share = np.divide(times[gaps] - times[before], width, out=np.zeros(len(gaps)), where=width != 0)
            filled = column[before] + share * (column[after] - column[before])
            column[gaps] = np.where((first <= before) & (before < last), filled, np.nan)
    return Series(values, series.offsets)


def fill_columns(series: Series, rule: str) -> Series:
    """For a feature table, whose neighbouring columns are unrelated: a gap takes its column's mean."""
    block = series.block
    known = np.maximum((~np.isnan(block)).sum(axis=0), 1)
    return Series.of(
        np.where(np.isnan(block), 0 if rule == "zero" else np.nansum(block, axis=0) / known, block)
    )
