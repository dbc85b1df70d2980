"""Euclidean distances that are worked out when they are asked for, so that no matrix is held."""

import math
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.driver import among_points
from explorer.engine.metrics.lanes import WIDTH, in_lanes, load, scratch, square_root, store
from explorer.engine.metrics.metric import in_units
from explorer.engine.metrics.profiles import flat, norms
from explorer.engine.metrics.reductions import HEIGHT, euclidean, squares_to_rows

COLUMNS_AT_ONCE = 512
"""Few enough to stay in the processor's cache."""


class PointDistances(Distances):
    points: Floats

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.n = len(points)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        if len(rows) > len(columns):  # The shorter list is the one to be laid out in lanes.
            return self.block(columns, rows).T.copy()
        lanes = in_lanes(self.points[rows])
        out = np.empty((len(rows), len(columns)))
        for first in range(0, len(columns), COLUMNS_AT_ONCE):
            some = slice(first, first + COLUMNS_AT_ONCE)
            points = self.points.take(columns[some], axis=0)
            out[:, some] = _summed(_whole_heights(points), np.arange(len(points)), lanes)[:, : len(rows)].T
        return out

    def pair(self, i: int, j: int) -> float:
        return math.dist(self.points[i].tolist(), self.points[j].tolist())

    def cluster_sums(self, labels: Ints, objects: slice) -> Floats:
        sums = _summed(self._padded, labels, in_lanes(self.points[objects]))
        return sums[:, : objects.stop - objects.start].copy()

    @cached_property
    def _padded(self) -> Floats:
        return _whole_heights(self.points)

    def subset(self, kept: Ints, progress: Progress) -> "PointDistances":
        return PointDistances(self.points[kept])

    def to_later(self, rows: slice) -> Floats:
        block = euclidean(self.points)(rows, slice(rows.start, self.n), Progress(1))
        return np.concatenate([row[place + 1 :] for place, row in enumerate(block)])

    def condensed(self) -> Floats:
        """Refused if they do not fit in memory."""
        return self._condensed

    @cached_property
    def _condensed(self) -> Floats:
        return among_points(self.points, Progress())

    @property
    def nbytes(self) -> int:
        return 2 * self.points.nbytes


def as_copies(series: Series, rounding: float) -> Floats:
    """A row for each series. One that differs from the last only by the share `rounding` is made its exact copy.

    In the order of the leaves, such series follow each other.
    """
    points = flat(series)
    differing = norms(np.diff(points, axis=0)) > in_units(series, rounding)[1:]
    originals = np.flatnonzero(np.append(True, differing))
    return np.asarray(points[originals[np.append(0, np.cumsum(differing))]])


def _whole_heights(points: Floats) -> Floats:
    """With spare rows for the kernel to read."""
    spare = -len(points) % HEIGHT
    return np.ascontiguousarray(np.vstack([points, np.zeros((spare, points.shape[1]))]) if spare else points)


def _summed(points: Floats, labels: Ints, lanes: Floats) -> Floats:
    """A row for each label: the summed distances from the `points` that have it to the point in each lane."""
    sums = np.zeros((labels.max() + 1, len(lanes) * WIDTH))
    _add_distances(points, labels, lanes, scratch(HEIGHT), sums)
    return sums


@kernel(_nrt=False)
def _add_distances(points: Floats, labels: Ints, lanes: Floats, work: Floats, sums: Floats) -> None:
    for first in range(0, len(labels), HEIGHT):
        for s in range(len(lanes)):
            squares_to_rows(lanes[s], points, first, points.shape[1], work)
            for row in range(first, min(first + HEIGHT, len(labels))):
                at = labels[row] * sums.shape[1] + s * WIDTH
                store(sums, at, load(sums, at) + square_root(load(work, (row - first) * WIDTH)))
