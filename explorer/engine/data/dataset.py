"""The data as the rest of the program sees it, whatever file it came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.distances import DistanceMatrix
from explorer.engine.core.notes import Note
from explorer.engine.core.progress import Progress
from explorer.engine.core.text import natural_key

Kind = Literal["series", "features", "distances"]

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def offsets_of(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths)])


@dataclass(frozen=True, eq=False)
class Series:
    """Series of any lengths, laid end to end. `series[i]` is an array (length, channels)."""

    values: Floats
    """(total length, channels), C-ordered and writable, so that each kernel compiles once."""
    offsets: Ints
    """Series i is `values[offsets[i]:offsets[i + 1]]`."""

    @classmethod
    def of(cls, items: Floats | Sequence[Floats]) -> "Series":
        """From an array (n, length) or (n, length, channels), or a list of (length[, channels]) arrays."""
        if isinstance(items, np.ndarray):
            block = np.require(np.atleast_3d(items), np.float64, ["C", "W"])
            n, length, channels = block.shape
            return cls(block.reshape(n * length, channels), np.arange(n + 1, dtype=np.int64) * length)
        parts = [item[:, None] if item.ndim == 1 else item for item in items]
        offsets = np.cumsum([0, *map(len, parts)], dtype=np.int64)
        return cls(np.require(np.concatenate(parts), np.float64, ["C", "W"]), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Floats:
        index = range(len(self))[index]
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def __iter__(self) -> Iterator[Floats]:
        return (self[index] for index in range(len(self)))

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @cached_property
    def longest(self) -> int:
        return int(self.lengths.max())

    @cached_property
    def even(self) -> bool:
        """Whether all have one length."""
        return bool(self.lengths.min() == self.longest)

    @cached_property
    def ranges(self) -> tuple[Floats, Floats]:
        """The lowest and the highest value of each series, over all its channels."""
        firsts = self.offsets[:-1] * self.channels
        flat = self.values.ravel()
        return np.minimum.reduceat(flat, firsts), np.maximum.reduceat(flat, firsts)

    @property
    def magnitudes(self) -> Floats:
        """The size of each series' largest value."""
        lows, highs = self.ranges
        return np.maximum(highs, -lows)

    @property
    def positions(self) -> Ints:
        """For each row of `values`, its place in its own series."""
        return np.arange(len(self.values)) - np.repeat(self.offsets[:-1], self.lengths)

    def count_each(self, marked: Bools) -> Ints:
        """For each series, how many of its `values` are marked."""
        return np.asarray(np.add.reduceat(marked, self.offsets[:-1], dtype=np.int64).sum(axis=1))

    @property
    def channels(self) -> int:
        return int(self.values.shape[1])

    @property
    def block(self) -> Floats:
        """Series of one length as a view (n, length, channels)."""
        return self.values.reshape(len(self), self.longest, self.channels)

    def take(self, rows: Ints) -> "Series":
        return (
            Series.of(self.block[rows]) if self.even else self.spans(self.offsets[rows], self.lengths[rows])
        )

    def spans(self, firsts: Ints, lengths: Ints) -> "Series":
        """New series, each a run of `values` that starts at one of `firsts`."""
        offsets = offsets_of(lengths)
        return Series(
            self.values[np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], lengths)], offsets
        )


@dataclass(frozen=True, eq=False)
class Axis:
    """The positions that the series share: a calendar, numbered times, or a feature table's columns."""

    labels: Sequence[str]
    """One for each position, oldest first, as users read it: "1960", "2020-01-22", "2002 Q1", "Murder"."""
    times: Floats | None = None
    """Ascending: days since 1970 for dates, the number itself for years and numbers. None if only named."""

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def periods(self) -> list[tuple[int, str]]:
        """For dates: where each year begins, or else each month, if there are several but fewer than dates."""
        if self.times is not None and len(self) > 12 and self.labels[0][:4].isdigit():
            for width in (4, 7):
                heads = [label[:width] for label in self.labels]
                firsts = [(at, heads[at]) for at in range(1, len(heads)) if heads[at] != heads[at - 1]]
                if 2 <= len(firsts) < len(heads) - 1:
                    return firsts
        return []

    def take(self, positions: Ints) -> "Axis":
        labels = [self.labels[at] for at in positions.tolist()]
        return Axis(labels, None if self.times is None else self.times[positions])

    def __getitem__(self, part: slice) -> "Axis":
        return Axis(self.labels[part], None if self.times is None else self.times[part])


@dataclass(frozen=True, eq=False)
class Pieces:
    """Where the days, weeks, months or years that were split from long series lie on the calendar."""

    period: str
    firsts: Ints
    ends: Ints
    """Each covers the days from its `firsts` up to its `ends`, counted from 1970."""
    sources: Ints
    """The long series of each, as a place in `source_names`."""
    source_names: Sequence[str]

    def take(self, rows: Ints) -> "Pieces":
        return replace(self, firsts=self.firsts[rows], ends=self.ends[rows], sources=self.sources[rows])


@dataclass(frozen=True)
class StepRecord:
    """What came of one step of reshaping."""

    key: str
    outcome: str
    """Such as "365 days"."""
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """Series with their names and label columns, as `explorer.load` gives them. `len` counts them.

    Attributes
    ----------
    names : sequence of str
        One for each series, all different.
    series : Series or None
        `series[i]` is an array (length, channels), oldest first, with NaN for a gap.
        None for a distance matrix.
    classes : sequence of str or None
        The known class of each series, if a column gives them.
    annotations : mapping
        Every label column, by heading.

    Examples
    --------
    >>> data = explorer.cluster([[1, 2, 3], [3, 2, 1, 0]]).data
    >>> data.names, data.series[1].shape
    (['1', '2'], (4, 1))
    """

    names: Sequence[str]
    series: Series | None = None
    """Empty ends are cut off, except in a feature table. An empty row of an array is kept, and is all NaN."""
    distances: Floats | None = None
    """Condensed, in SciPy's order, where the file was a distance matrix."""
    kind: Kind = "series"
    channels: Sequence[str] = ("value",)
    axis: Axis | None = None
    """None where positions are only counted, or where each series has times of its own."""
    starts: Ints | None = None
    """Where each series begins on `axis`. None if all begin at its start."""
    annotations: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Label columns by heading, as text, one entry for each series."""
    class_column: str | None = None
    """The annotation that holds the known classes."""
    prices: bool = False
    """Whether the values look like market prices, for which returns with Pearson is offered."""
    unordered: bool = False
    """Whether the positions are separate samples, whose order means nothing. They are not warped by default."""
    title: str = ""
    notes: Sequence[str] = ()
    """What reading left out or changed, as short phrases: "10 empty rows left out"."""
    paths: Sequence[str] = ()
    """The files or folder it was read from; none for samples, arrays and pasted tables."""
    project: str = ""
    """The project file that it was taken from, if it was not read from `paths` just now."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The reading options that were given, as plain JSON values: `load(paths, **options)` reads it again."""
    history: tuple[StepRecord, ...] = ()
    """The steps of reshaping that made it from its source."""
    pieces: Pieces | None = None

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: Ints) -> "Dataset":
        """Some of the series, with their names and labels."""
        places = rows.tolist()
        distances = None
        if self.distances is not None:
            distances = DistanceMatrix(self.distances).subset(rows, Progress()).condensed()
        return replace(
            self,
            names=[self.names[row] for row in places],
            series=None if self.series is None else self.series.take(rows),
            distances=distances,
            starts=None if self.starts is None else self.starts[rows],
            annotations={
                heading: [cells[row] for row in places] for heading, cells in self.annotations.items()
            },
            pieces=self.pieces and self.pieces.take(rows),
        )

    @property
    def firsts(self) -> Ints:
        """Where each series begins on `axis`."""
        return np.zeros(len(self), np.int64) if self.starts is None else self.starts

    @cached_property
    def label_columns(self) -> Mapping[str, Sequence[str]]:
        """The annotations that say more than the names do."""
        names = list(self.names)
        return {heading: cells for heading, cells in self.annotations.items() if list(cells) != names}

    @property
    def nbytes(self) -> int:
        return sum(
            array.nbytes
            for array in (self.series.values if self.series else None, self.distances)
            if array is not None
        )

    @property
    def classes(self) -> Sequence[str] | None:
        """The known class of each series, if a column gives them."""
        return None if self.class_column is None else self.annotations[self.class_column]

    @cached_property
    def categories(self) -> Ints | None:
        """For a feature table: a code for each row and describing text column, or −1 where it is empty."""
        if self.kind != "features":
            return None
        columns = []
        for heading, cells in self.annotations.items():
            kinds, codes = np.unique(np.array(cells), return_inverse=True)
            if heading != self.class_column and len(kinds) < len(self):
                columns.append(np.where(kinds[codes] == "", -1, codes))
        return np.array(columns, np.int64).reshape(len(columns), len(self)).T


def class_codes(cells: Sequence[str]) -> tuple[list[str], Ints]:
    """The different texts in natural order, and each cell's place among them from 1; 0 if it is empty."""
    kinds = sorted(set(cells) - {""}, key=natural_key)
    for cycle in (WEEKDAYS, MONTHS):
        if set(kinds) <= set(cycle):
            kinds.sort(key=cycle.index)
    places = {kind: place for place, kind in enumerate(kinds, start=1)}
    return kinds, np.array([places.get(cell, 0) for cell in cells])


def rows_by_name(wanted: Sequence[str], names: Sequence[str]) -> Ints:
    """For each of the `wanted` names, its place in `names`, or −1."""
    if wanted is names:
        return np.arange(len(names))
    places = {name: place for place, name in enumerate(names)}
    return np.array([places.get(name, -1) for name in wanted], np.int64)


def label_numbers(cells: Sequence[str]) -> Floats | None:
    """A label as numbers, with NaN where it is empty, if it holds nothing else."""
    try:
        numbers = np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).any() else None
