"""Filling the gaps in series."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.notes import Note
from explorer.engine.core.params import Choice, Values
from explorer.engine.core.text import counted
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare.draft import TOO_FEW, Draft, PreparationStep


def fill(series: Series, times: Floats, rule: str) -> Series:
    """Fill by one of `GAP_RULES`. `times` has the time of each row of `series.values`.

    A gap at an end of one channel takes the nearest value. A channel with no value stays empty.
    """
    values = series.values.copy()
    for column in values.T:
        known = np.flatnonzero(~np.isnan(column))
        gaps = np.flatnonzero(np.isnan(column))
        if rule == "zero":
            column[gaps] = 0
        elif len(known):
            owner = np.searchsorted(series.offsets, gaps, side="right") - 1
            first = series.offsets[owner]
            last = series.offsets[owner + 1]
            following = np.searchsorted(known, gaps)
            before = known[np.maximum(following - 1, 0)]
            after = known[np.minimum(following, len(known) - 1)]
            before = np.where((first <= before) & (before < last), before, after)
            after = np.where((first <= after) & (after < last) & (rule != "previous"), after, before)
            width = times[after] - times[before]
            share = np.divide(times[gaps] - times[before], width, out=np.zeros(len(gaps)), where=width != 0)
            filled = column[before] + share * (column[after] - column[before])
            column[gaps] = np.where((first <= before) & (before < last), filled, np.nan)
    return Series(values, series.offsets)


def fill_columns(series: Series, rule: str, like: Series) -> Series:
    """For a feature table, whose neighbouring columns are unrelated: a gap takes its column's mean in `like`."""
    known = np.maximum((~np.isnan(like.block)).sum(axis=0), 1)
    means = np.nansum(like.block, axis=0) / known
    return Series.of(np.where(np.isnan(series.block), 0 if rule == "zero" else means, series.block))


GAP_RULES = {
    "interpolate": "Fill with a straight line",
    "previous": "Repeat the last value",
    "zero": "Fill with 0",
    "exclude": "Leave the series out",
}


def _close_gaps(draft: Draft, values: Values) -> None:
    rule = values["gaps"]
    features = draft.data.kind == "features"
    missing = _fill_features(draft, rule) if features else _crop_and_fill(draft, rule)
    if rule == "exclude":
        draft.leave_out(missing > 0, "left out for having gaps")
    elif missing.any():
        text = f"{counted(int(missing.sum()), 'gap')} filled in {np.count_nonzero(missing):,} series"
        how = "the column's mean" if features and rule != "zero" else GAP_RULES[rule].lower()
        draft.notes.append(Note("filled", text, names=draft.names(missing > 0), values=Values({"rule": how})))


def _fill_features(draft: Draft, rule: str) -> Ints:
    """Returns the number of gaps in each row that stays."""
    missing = draft.series.count_each(np.isnan(draft.series.values))
    empty = missing == draft.series[0].size
    draft.leave_out(empty, TOO_FEW)
    draft.series = fill_columns(draft.series, rule, (draft.like or draft.curves).series)
    return np.asarray(missing[~empty])


def _crop_and_fill(draft: Draft, rule: str) -> Ints:
    """A gap at the edge of the compared part is filled from the values outside it, so cropping comes second."""
    whole = draft.series
    axis = draft.axis
    draft.axis = None if axis is None or np.ptp(draft.firsts) else axis[draft.firsts[0] : draft.ends.max()]
    draft.series = holes = _cropped(draft, whole)
    if not np.isnan(holes.values).any():
        return np.zeros(len(holes), np.int64)
    at = whole.positions + np.repeat(draft.starts, whole.lengths)
    times = at.astype(float) if axis is None or axis.times is None else axis.times[at]
    filled = _cropped(draft, fill(whole, times, rule))
    if draft.axis is not None and holes.even:  # A date on which no compared series has a value is not a gap.
        dated = np.flatnonzero(~np.isnan(holes.block).all(axis=(0, 2)))
        if 1 < len(dated) < len(draft.axis):
            holes = Series.of(holes.block[:, dated])
            filled = Series.of(filled.block[:, dated])
            draft.axis = draft.axis.take(dated)
    missing = holes.count_each(np.isnan(holes.values))
    scarce = missing > (holes.lengths - 2) * holes.channels
    unusable = scarce | (filled.count_each(np.isnan(filled.values)) > 0)
    draft.series = filled
    draft.leave_out(unusable, TOO_FEW)
    return missing[~unusable]


def _cropped(draft: Draft, whole: Series) -> Series:
    lengths = draft.ends - draft.firsts
    if lengths.sum() == len(whole.values):
        return whole
    return whole.spans(whole.offsets[:-1] + draft.firsts - draft.starts, lengths)


GAPS = PreparationStep(
    key="gaps",
    label="Gaps",
    summary="Fill the gaps, or leave out the series that have some.",
    params=(
        Choice(
            "gaps",
            "Gaps",
            "What to do about missing values inside a series.",
            default="interpolate",
            options=GAP_RULES,
        ),
    ),
    apply=_close_gaps,
    kinds=("series", "features"),
    always=True,
)
