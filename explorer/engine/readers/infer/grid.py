"""The rows of a table, laid out by series and time."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Bools, Ints
from explorer.engine.data.dataset import Axis
from explorer.engine.readers.formats.body import Coded, factorize
from explorer.engine.readers.parse.times import Dates

Keys = dict[int, Coded]
"""Columns of labels, by their place in the table."""

MOST_REPLICATES = 6
_NEARLY_ALWAYS = 0.9


@dataclass(frozen=True)
class Grid:
    axis: Axis
    positions: Ints
    """Each row's place on the axis."""
    family: str
    """As in `Times`."""
    keys: Keys
    """The columns that name the series."""

    @classmethod
    def timeless(cls, rows: int) -> "Grid":
        return cls(Axis([""]), np.zeros(rows, np.int64), "named", {})

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def owners(self) -> Ints:
        """Each row's series, counted in order of appearance."""
        return crossed(self.keys.values()) if self.keys else np.zeros(len(self), np.int64)

    @cached_property
    def count(self) -> int:
        """How many series there are."""
        return int(self.owners.max(initial=0)) + 1

    @property
    def size(self) -> int:
        """How many cells there are: one for each series and time."""
        return self.count * len(self.axis)

    @property
    def cells(self) -> Ints:
        return self.owners * np.int64(len(self.axis)) + self.positions

    @cached_property
    def filled(self) -> int:
        """How many cells have a row."""
        if self.size > 16 * len(self):
            return int(np.count_nonzero(np.diff(np.sort(self.cells)))) + 1
        seen = np.zeros((self.count, len(self.axis)), bool)
        seen[self.owners, self.positions] = True
        return int(np.count_nonzero(seen))

    @property
    def depths(self) -> Ints:
        """How many rows each filled cell has."""
        return np.unique(self.cells, return_counts=True)[1]

    def is_experiment(self) -> bool:
        """Whether several times are counted from a start, not on the calendar."""
        return self.family in ("number", "step", "clock") and len(self.axis) > 2

    def has_replicates(self) -> bool:
        """Whether each series has the same few rows at each time of an experiment."""
        return self.is_experiment() and bool(
            1 < (depths := self.depths).min() == depths.max() <= MOST_REPLICATES
        )

    def keyed(self, keys: Keys) -> "Grid":
        return replace(self, keys=keys)

    def without(self, column: int) -> "Grid":
        return self.keyed({at: coded for at, coded in self.keys.items() if at != column})

    def fewest(self, candidates: Keys) -> "Grid":
        """Keyed by as few of the columns as tell the rows apart at each time, the first ones by preference."""
        best = self.keyed({})
        filled = len(self.axis)
        for column, coded in candidates.items():
            if filled < len(self) and (wider := self.keyed(best.keys | {column: coded})).filled > filled:
                best = wider
                filled = wider.filled
        for column in list(best.keys)[:-1]:
            best = narrower if (narrower := best.without(column)).filled == filled else best
        return best

    def by_day(self) -> "Grid":
        assert self.axis.times is not None
        days, places = np.unique(np.floor(self.axis.times), return_inverse=True)
        return replace(self, axis=Axis(Dates(days).labels(), days), positions=places[self.positions])


def falls_between(falls: Bools, changes: Bools) -> bool:
    """Whether the time falls only where the name changes, and nearly always there."""
    return bool(falls.any() and changes[falls].all() and falls[changes].mean() >= _NEARLY_ALWAYS)


def is_regular(axis: Axis) -> bool:
    """Whether most times follow the last by the same step, as events do not."""
    steps = np.diff([] if axis.times is None else axis.times)
    return not len(steps) or bool(np.isclose(steps, np.median(steps), rtol=0.05).mean() > 0.5)


def crossed(columns: Collection[Coded]) -> Ints:
    """A code for each distinct combination of the columns' texts, in order of appearance."""
    first, *others = columns
    codes = first.codes
    for other in others:
        codes = factorize(codes * np.int64(len(other.texts)) + other.codes)[0]
    return codes
