"""From the data as read to series that can be compared."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.notes import Note
from explorer.engine.core.progress import Progress, require_memory
from explorer.engine.core.text import counted, listed
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.data.prepare import gaps, span, steps
from explorer.engine.data.prepare.options import PREPARATION, Preparation
from explorer.engine.data.prepare.steps import SCALINGS

__all__ = ["PREPARATION", "SCALINGS", "Curves", "Preparation", "Prepared", "prepare"]


@dataclass(frozen=True, eq=False)
class Curves:
    """Series without gaps that all begin at the start of `axis`."""

    series: Series
    axis: Axis | None
    channels: Sequence[str]


@dataclass(frozen=True, eq=False)
class Prepared:
    rows: Ints
    """The series of the data set that are compared, ascending."""
    raw: Curves | None
    """Those series over the span compared, in the file's units. None for a distance matrix."""
    scaled: Curves | None
    """The same as the metric sees them."""
    notes: tuple[Note, ...]


def prepare(data: Dataset, plan: Preparation, elastic: bool, progress: Progress) -> Prepared:
    """`elastic` says whether the metric takes series of unequal lengths."""
    progress.stage("Preparing")
    draft = _Draft(data, plan)
    if plan.only:
        draft.leave_out(
            ~_chosen(data.names, plan.only, "series"), "outside the selection", ("Show all", "only", ())
        )
    excluded = _chosen(data.names, plan.exclude, "series")[draft.rows]
    draft.leave_out(excluded, "left out by choice", ("Bring back", "exclude", ()))
    if data.series is None:
        return Prepared(draft.rows, None, None, tuple(draft.notes))
    raw = draft.features(data.series) if data.kind == "features" else draft.aligned(data.series)
    return Prepared(draft.rows, raw, draft.shaped(raw, elastic, progress), tuple(draft.notes))


def _chosen(names: Sequence[str], wanted: Sequence[str], kind: str) -> Bools:
    chosen = set(wanted)
    if not chosen:
        return np.zeros(len(names), bool)
    if unknown := sorted(chosen.difference(names)):
        raise InputError(f'There is no {kind} named "{unknown[0]}". The names are: {listed(names)}.')
    return np.array([name in chosen for name in names])


def _count_each(series: Series, marked: Bools) -> Ints:
    return np.add.reduceat(marked, series.offsets[:-1], dtype=np.int64).sum(axis=1)  # type: ignore[no-any-return]


class _Draft:
    """The series still taking part, and the record of what was done to them."""

    def __init__(self, data: Dataset, plan: Preparation) -> None:
        self.data, self.plan = data, plan
        self.rows = np.arange(len(data))
        self.notes: list[Note] = []

    def names(self, marked: Bools) -> list[str]:
        return [self.data.names[row] for row in self.rows[marked].tolist()]

    def note(self, marked: Bools, text: str, remedy: tuple[str, str, object] | None = None) -> None:
        if marked.any():
            self.notes.append(Note(text.replace("{n}", f"{marked.sum():,}"), self.names(marked), remedy))

    def leave_out(self, marked: Bools, why: str, remedy: tuple[str, str, object] | None = None) -> Ints:
        """Returns the places, among the series that took part until now, of those that stay."""
        self.note(marked, "{n} series " + why, remedy)
        self.rows = self.rows[~marked]
        if len(self.rows) < 2:
            cause = "".join(f" {note}." for note in self.notes)
            raise InputError(
                f"Clustering needs at least 2 series, and there is {len(self.rows) or 'none'}.{cause}"
            )
        return np.flatnonzero(~marked)

    def features(self, table: Series) -> Curves:
        block, axis = table.block[self.rows], self.data.axis
        if self.plan.channels and axis is not None:
            used = _chosen(axis.labels, self.plan.channels, "column")
            block, axis = (
                block[:, used],
                Axis([axis.labels[column] for column in np.flatnonzero(used).tolist()]),
            )
        missing = np.isnan(block).sum(axis=(1, 2))
        kept = self._usable(missing, missing == block[0].size)
        return Curves(gaps.fill_columns(Series.of(block[kept]), self.plan.gaps), axis, self.data.channels)

    def aligned(self, series: Series) -> Curves:
        data, plan, channels = self.data, self.plan, self.data.channels
        if plan.channels:
            used = np.flatnonzero(_chosen(channels, plan.channels, "channel"))
            series = Series(np.ascontiguousarray(series.values[:, used]), series.offsets)
            channels = [channels[channel] for channel in used.tolist()]
        starts = np.zeros(len(data), np.int64) if data.starts is None else data.starts
        firsts, lasts = self._extents(starts, starts + series.lengths, min(2, series.longest))
        axis = None if data.axis is None or np.ptp(firsts) else data.axis[firsts[0] : lasts.max()]

        def crop(whole: Series) -> Series:
            if (lasts - firsts).sum() == len(whole.values):
                return whole
            return whole.spans(whole.offsets[self.rows] + firsts - starts[self.rows], lasts - firsts)

        holes = crop(series)
        missing = np.isnan(holes.values)
        if not missing.any():
            return Curves(holes, axis, channels)
        at = np.arange(len(series.values)) + np.repeat(starts - series.offsets[:-1], series.lengths)
        times = at.astype(float) if data.axis is None or data.axis.times is None else data.axis.times[at]
        filled = crop(gaps.fill(series, times, plan.gaps))
        if axis is not None and holes.even:  # A date on which no compared series has a value is not a gap.
            dated = np.flatnonzero(~np.isnan(holes.block).all(axis=(0, 2)))
            if 1 < len(dated) < len(axis):
                holes, filled = Series.of(holes.block[:, dated]), Series.of(filled.block[:, dated])
                axis, missing = _thinned(axis, dated), np.isnan(holes.values)
        scarce = _count_each(holes, ~missing) < 2 * holes.channels
        kept = self._usable(
            _count_each(holes, missing), scarce | (_count_each(filled, np.isnan(filled.values)) > 0)
        )
        return Curves(filled.take(kept), axis, channels)

    def _extents(self, starts: Ints, ends: Ints, fewest: int) -> tuple[Ints, Ints]:
        """The first position and the end of the part of each series that is compared."""
        axis, plan = self.data.axis, self.plan
        first, last = span.time_range(
            axis, int(ends.max()) if axis is None else len(axis), plan.start, plan.end
        )
        starts, ends = np.maximum(starts[self.rows], first), np.minimum(ends[self.rows], last)
        fewest = min(fewest, last - first) + plan.difference + SCALINGS[plan.normalize].shortens_by
        kept = self.leave_out(ends - starts < fewest, "left out, with too few values to compare")
        starts, ends = starts[kept], ends[kept]
        if axis is None or plan.span in ("own", "stretch") or not (np.ptp(starts) or np.ptp(ends)):
            return starts, ends
        if plan.span == "most" and not span.on_one_calendar(self.data):
            return starts, ends
        common = span.common_span(starts, ends, span.MOST if plan.span == "most" else 1)
        if common is None or common[1] - common[0] < fewest:
            self.notes.append(Note("The series share no useful span, so each is taken over its own dates"))
            return starts, ends
        first, last = common
        self.notes.append(Note(f"Compared from {axis.labels[first]} to {axis.labels[last - 1]}"))
        shared = "all" if span.common_span(starts, ends, 1) else "own"
        short = (starts > first) | (ends < last)
        kept = self.leave_out(short, "left out, not covering those dates", ("Include all", "span", shared))
        return np.full(len(kept), first), np.full(len(kept), last)

    def _usable(self, missing: Ints, scarce: Bools) -> Ints:
        kept = self.leave_out(scarce, "left out, with too few values to compare")
        if self.plan.gaps == "exclude":
            return kept[self.leave_out(missing[kept] > 0, "left out for having gaps")]
        self.note(missing[kept] > 0, f"{counted(int(missing[kept].sum()), 'gap')} filled in {{n}} series")
        return kept

    def shaped(self, raw: Curves, elastic: bool, progress: Progress) -> Curves:
        plan, scaling, series = self.plan, SCALINGS[self.plan.normalize], raw.series
        wanted: list[tuple[object, steps.Step]] = [
            (plan.detrend, steps.detrend),
            (plan.difference, partial(steps.difference, lag=plan.difference)),
            (plan.smooth > 1, partial(steps.smooth, width=plan.smooth)),
            (plan.shorten, partial(steps.shorten, points=plan.shorten)),
        ]
        if min(series.longest - plan.difference, plan.shorten or series.longest) <= scaling.shortens_by:
            raise InputError("These steps leave no values to compare. Difference or shorten less.")
        for step in [step for on, step in wanted if on]:
            series = steps.apply(step, series, progress)
        axis = raw.axis if raw.axis is None else raw.axis[plan.difference :]
        if not series.even and (not elastic or scaling.across_series or plan.span == "stretch"):
            length = series.longest
            require_memory(
                24 * len(series) * length * series.channels, "Stretching the series", "Shorten them."
            )
            self.note(series.lengths < length, f"{{n}} series stretched to {length:,} points")
            series, axis = steps.apply(partial(steps.stretch, length=length), series, progress), None
        if axis is not None and len(axis) > series.longest:
            middles = (np.arange(series.longest) + 0.5) * raw.series.longest / series.longest
            axis = _thinned(axis, np.minimum(middles.astype(np.int64), len(axis) - 1))
        if scaling.needs_positive and (lacking := self.names(_count_each(series, series.values <= 0) > 0)):
            raise InputError(
                f'The scaling "{scaling.label}" needs values above 0, and {len(lacking):,} series have others: '
                f"{listed(lacking)}. Leave them out, or choose another scaling."
            )
        if series.longest > 1 and self.data.kind == "series":
            self.note(steps.constant_series(series), "{n} series with a constant value")
        axis = axis if axis is None else axis[scaling.shortens_by :]
        if scaling.step and scaling.across_series:
            series = Series.of(scaling.step(series.block))
        elif scaling.step:
            series = steps.apply(scaling.step, series, progress)
        return Curves(series, axis, raw.channels)


def _thinned(axis: Axis, positions: Ints) -> Axis:
    return Axis([axis.labels[at] for at in positions], None if axis.times is None else axis.times[positions])
