"""Running the steps and the scaling, and what comes of it."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.memory import require_memory
from explorer.engine.core.notes import Note
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import listed
from explorer.engine.core.tolerance import ROUNDING
from explorer.engine.data.dataset import Dataset, Series
from explorer.engine.data.prepare.catalogue import PREPARATION
from explorer.engine.data.prepare.draft import Curves, Draft
from explorer.engine.data.prepare.scalings import Scaling, constant_series, standardise_like
from explorer.engine.data.prepare.transforms import stretch
from explorer.engine.data.steps import steps_to_run

MOST_ROUNDING = 1e-8
"""However far a scaling magnifies rounding error, no more than this share of a value is put down to it."""


@dataclass(frozen=True, eq=False)
class Prepared:
    rows: Ints
    """The series of the data set that are compared, ascending."""
    raw: Curves | None
    """Those series over the span compared, in the file's units. None for a distance matrix."""
    scaled: Curves | None
    """The same as the metric sees them."""
    notes: tuple[Note, ...]
    rounding: float = ROUNDING
    """The share of the scaled values that may be rounding error."""
    stepped: Curves | None = None
    """The same after the steps, and before the scaling."""

    @property
    def nbytes(self) -> int:
        held = {curves.series for curves in (self.raw, self.stepped, self.scaled) if curves}
        return sum(series.values.nbytes for series in held)

    def places(self, rows: Ints) -> Ints:
        """Where the series `rows` stand among the prepared series."""
        return np.searchsorted(self.rows, rows)

    def series_of(self, rows: Ints) -> Series:
        """The series `rows` as the metric sees them. A distance matrix has none."""
        assert self.scaled is not None
        series = self.scaled.series
        return series if np.array_equal(rows, self.rows) else series.take(self.places(rows))


def prepare(
    data: Dataset,
    given: Values,
    scaling: Scaling,
    progress: Progress,
    *,
    elastic: bool,
    like: Prepared | None = None,
) -> Prepared:
    """`given` are the steps' values. `elastic` says whether the metric takes series of unequal lengths.

    Series that are to be compared with earlier ones, `like`, take their length and their columns' scale.
    """
    progress.stage("Preparing")
    steps = steps_to_run(PREPARATION, given)
    dropped = scaling.shortens_by + sum(step.shortens_by(values) for step, values in steps)
    draft = Draft(data, dropped, progress, like.raw if like else None)
    draft.leave_out(_empty(data), "left out, with no values")
    for step, values in steps:
        if data.series is not None or data.kind in step.kinds:
            known = len(draft.notes)
            step.apply(draft, values)
            draft.notes[known:] = [replace(note, step=step.key) for note in draft.notes[known:]]
    if data.series is None:
        return Prepared(draft.rows, None, None, tuple(draft.notes))
    earlier = like.stepped.series if like and like.stepped else None
    if not elastic or scaling.across_series or given.get("span") == "stretch":
        _stretch(draft, (earlier or draft.series).longest)
    if earlier and scaling.across_series:
        scaling = replace(scaling, transform=partial(standardise_like, earlier.block))
    stepped = draft.curves
    _scale(draft, scaling)
    rounding = _rounding(draft.raw.series, draft.series)
    return Prepared(draft.rows, draft.raw, draft.curves, tuple(draft.notes), rounding, stepped)


def _empty(data: Dataset) -> Bools:
    """Few series need a closer look than at their first value."""
    if data.series is None:
        return np.zeros(len(data), bool)
    empty = np.asarray(np.isnan(data.series.values[data.series.offsets[:-1]]).all(axis=1))
    for row in np.flatnonzero(empty).tolist():
        empty[row] = np.isnan(data.series[row]).all()
    return empty


def _stretch(draft: Draft, length: int) -> None:
    series = draft.series
    if (series.lengths == length).all():
        return
    require_memory(24 * len(series) * length * series.channels, "Stretching the series", "Shorten them.")
    names = draft.names(series.lengths != length)
    draft.notes.append(
        Note("stretched", f"{len(names):,} series stretched to {length:,} points", names=names)
    )
    draft.transform(partial(stretch, length=length))
    draft.axis = None


def _scale(draft: Draft, scaling: Scaling) -> None:
    series = draft.series
    if scaling.needs_positive and (lacking := draft.names(series.ranges[0] <= 0)):
        raise InputError(
            f'The scaling "{scaling.label}" needs values above 0, and {len(lacking):,} series have others: '
            f"{listed(lacking)}. Leave them out, or choose another scaling."
        )
    if series.longest > 1 and draft.data.kind == "series" and (names := draft.names(constant_series(series))):
        draft.notes.append(Note("constant", f"{len(names):,} series with a constant value", names=names))
    if scaling.transform:
        draft.transform(scaling.transform, drops=scaling.shortens_by, together=scaling.across_series)


def _rounding(raw: Series, scaled: Series) -> float:
    """Taking a large level away from a series leaves its rounding error as a larger share of what remains."""
    if scaled is raw:
        return ROUNDING
    with np.errstate(all="ignore"):
        before, after = (np.subtract(*series.ranges) / series.magnitudes for series in (raw, scaled))
        magnified = after / before
    most = float(magnified[np.isfinite(magnified)].max(initial=1))
    return min(ROUNDING * most, MOST_ROUNDING)
