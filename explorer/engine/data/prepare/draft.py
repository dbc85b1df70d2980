"""The series while they are being prepared, and what a step of preparation is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.core.arrays import Bools
from explorer.engine.core.errors import InputError
from explorer.engine.core.notes import Note, Remedy
from explorer.engine.core.params import Values
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Axis, Dataset, Series
from explorer.engine.data.prepare.blocks import Transform, transformed
from explorer.engine.data.steps import Step

TOO_FEW = "left out, with too few values to compare"


@dataclass(frozen=True, eq=False)
class Curves:
    """Series without gaps that all begin at the start of `axis`."""

    series: Series
    axis: Axis | None
    channels: Sequence[str]


class Draft:
    """The series still taking part, and the record of what was done to them. Steps change it in place."""

    def __init__(self, data: Dataset, dropped: int, progress: Progress, like: Curves | None = None) -> None:
        self.data = data
        self.dropped = dropped
        """How many values the steps and the scaling will take from the start of each series."""
        self.progress = progress
        self.like = like
        """Series that were clustered before, as they were read, if these are to be placed among them."""
        self.notes: list[Note] = []
        self.rows = np.arange(len(data))
        self._series = data.series
        self.axis = data.axis
        self.channels = data.channels
        self.starts = data.firsts
        """Where each series begins on the axis."""
        self.firsts = self.starts
        self.ends = self.starts + (data.series.lengths if data.series else 0)
        """From `firsts` to `ends` is the part of each series that is compared."""
        self._raw: Curves | None = None

    @property
    def series(self) -> Series:
        """One for each of `rows`. A distance matrix has none."""
        assert self._series is not None
        return self._series

    @series.setter
    def series(self, series: Series) -> None:
        self._series = series

    @property
    def curves(self) -> Curves:
        return Curves(self.series, self.axis, self.channels)

    @property
    def raw(self) -> Curves:
        """As they were before the first `transform`, in the file's units."""
        return self._raw or self.curves

    def names(self, marked: Bools) -> list[str]:
        return [self.data.names[row] for row in self.rows[marked].tolist()]

    def leave_out(self, marked: Bools, why: str, remedy: Remedy | None = None) -> None:
        if marked.any():
            text = f"{marked.sum():,} series {why}"
            self.notes.append(Note("left out", text, names=self.names(marked), remedy=remedy))
        kept = np.flatnonzero(~marked)
        if len(kept) < (1 if self.like else 2):
            cause = "".join(f" {note}." for note in self.notes)
            raise InputError(
                f"Clustering needs at least 2 series, and there is {len(kept) or 'none'}.{cause}"
            )
        if len(kept) == len(marked):
            return
        self.rows = self.rows[kept]
        self.starts = self.starts[kept]
        self.firsts = self.firsts[kept]
        self.ends = self.ends[kept]
        if self._series:
            self._series = self._series.take(kept)
        if self._raw:
            self._raw = replace(self._raw, series=self._raw.series.take(kept))

    def transform(self, function: Transform, *, drops: int = 0, together: bool = False) -> None:
        """Change the values. The function `drops` some from the start; any other loss is evenly spread.

        With `together`, it gets all series in one block.
        """
        self._raw = self.raw
        if self.series.lengths.min() <= drops:
            raise InputError("These steps leave no values to compare. Difference or shorten less.")
        if together:
            self.series = Series.of(function(self.series.block))
        else:
            self.series = transformed(function, self.series, self.progress)
        if self.axis is not None:
            self.axis = _thinned(self.axis[drops:], self.series.longest)


def _thinned(axis: Axis, length: int) -> Axis:
    if len(axis) <= length:
        return axis
    middles = (np.arange(length) + 0.5) * len(axis) / length
    return axis.take(middles.astype(np.int64))


@dataclass(frozen=True, kw_only=True)
class PreparationStep(Step):
    apply: Callable[[Draft, Values], None]
    shortens_by: Callable[[Values], int] = lambda values: 0
    """How many values it takes from the start of each series."""
