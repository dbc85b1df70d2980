"""The distances among some objects, whatever holds them."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.core.arrays import Floats, Ints, pair_count, side_of
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress

SUBSET_ROWS = 256
"""Copied between two looks at Cancel."""


class Distances(ABC):
    """Symmetric distances among `n` objects, which count from 0. Only `condensed` needs them all at once."""

    n: int
    points: Floats | None = None
    """A row for each object, where the distances are Euclidean between these and are not stored."""

    @abstractmethod
    def block(self, rows: Ints, columns: Ints) -> Floats:
        """A new array (len(rows), len(columns))."""

    @abstractmethod
    def pair(self, i: int, j: int) -> float:
        """The distance between two different objects."""

    @abstractmethod
    def cluster_sums(self, labels: Ints, objects: slice) -> Floats:
        """A row for each label from 0: the summed distance from each of `objects` to all with that label."""

    @abstractmethod
    def subset(self, kept: Ints, progress: Progress) -> "Distances":
        """The distances among the objects `kept`, in that order."""

    @abstractmethod
    def to_later(self, rows: slice) -> Floats:
        """From each of `rows` to all later objects: their stretch of `condensed`."""

    @abstractmethod
    def condensed(self) -> Floats:
        """One for each pair, in SciPy's order. The caller must not change them."""

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The memory that it holds."""


class DistanceMatrix(Distances):
    """Every distance, stored."""

    def __init__(self, condensed: ArrayLike) -> None:
        self._values: Floats = np.require(condensed, np.float64, ("C", "W"))
        self.n = side_of(self._values)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        low = np.minimum.outer(rows, columns)
        high = np.maximum.outer(rows, columns)
        at = low * (2 * self.n - low - 3) // 2 + high - 1
        return np.where(low == high, 0.0, self._values[at])

    def pair(self, i: int, j: int) -> float:
        if i > j:
            i, j = j, i
        return self._values.item(i * (2 * self.n - i - 3) // 2 + j - 1)

    def cluster_sums(self, labels: Ints, objects: slice) -> Floats:
        sums = np.zeros((labels.max() + 1, objects.stop - objects.start))
        _add_distances(self._values, self.n, labels, objects.start, sums)
        return sums

    def subset(self, kept: Ints, progress: Progress) -> "DistanceMatrix":
        if np.array_equal(kept, np.arange(self.n)):
            return self
        places = np.argsort(kept)
        ascending = kept[places]
        out = np.empty(pair_count(len(kept)))

        def copy_rows(first: int) -> None:
            _copy_rows(self._values, self.n, ascending, places, first, first + SUBSET_ROWS, out)

        progress.quiet().map(copy_rows, range(0, len(kept), SUBSET_ROWS))
        return DistanceMatrix(out)

    def to_later(self, rows: slice) -> Floats:
        last = len(self._values)
        return self._values[last - pair_count(self.n - rows.start) : last - pair_count(self.n - rows.stop)]

    def condensed(self) -> Floats:
        return self._values

    @property
    def nbytes(self) -> int:
        return self._values.nbytes


@kernel(_nrt=False)
def _copy_rows(values: Floats, n: int, kept: Ints, places: Ints, first: int, last: int, out: Floats) -> None:
    """Read along the rows `kept[first:last]`, which ascend. Object `kept[i]` becomes object `places[i]`."""
    m = len(kept)
    for i in range(first, min(last, m)):
        start = kept[i] * (2 * n - kept[i] - 3) // 2 - 1
        for j in range(np.uint64(i + 1), np.uint64(m)):
            low = min(places[i], places[j])
            high = max(places[i], places[j])
            out[np.uint64((low * (2 * m - low - 3) >> 1) + high - 1)] = values[np.uint64(start + kept[j])]


@kernel()
def _add_distances(distances: Floats, n: int, labels: Ints, first: int, sums: Floats) -> None:
    """Add to `sums[c, i]` the distance from object `first + i` to each object labelled c."""
    last = first + sums.shape[1]
    for j in range(last - 1):  # Down the columns, where the block's entries are neighbours in memory.
        begin = first if first > j else j + 1
        start = j * (2 * n - j - 3) // 2 - 1
        column = distances[start + begin : start + last]
        target = sums[labels[j], begin - first :]
        for i in range(len(column)):
            target[i] += column[i]
    for i in range(first, last):
        start = i * (2 * n - i - 3) // 2 - 1
        for j in range(i + 1, n):
            sums[np.uint64(labels[j]), i - first] += distances[np.uint64(start + j)]
