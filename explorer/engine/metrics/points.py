"""Euclidean distances that are worked out when they are asked for, so that no matrix is held."""

import math
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.params import NO_VALUES
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.driver import pairwise
from explorer.engine.metrics.pointwise import EUCLIDEAN

ROWS_AT_ONCE = 512
"""Few enough that their distances stay in the processor's cache until they are summed."""


class PointDistances(Distances):
    points: Floats

    def __init__(self, points: Floats) -> None:
        self.points = points
        self.n = len(points)

    def block(self, rows: Ints, columns: Ints) -> Floats:
        from scipy.spatial.distance import cdist

        return np.asarray(cdist(self.points[rows], self.points[columns]))

    def pair(self, i: int, j: int) -> float:
        return math.dist(self.points[i].tolist(), self.points[j].tolist())

    def cluster_sums(self, labels: Ints, objects: slice) -> Floats:
        from scipy import sparse

        left, right = self._factors
        sums = np.zeros((labels.max() + 1, objects.stop - objects.start))
        for first in range(0, self.n, ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE)
            squares = left[rows] @ right[objects].T
            distances = np.sqrt(np.abs(squares, out=squares), out=squares)
            starts = np.arange(len(distances) + 1)
            shape = len(sums), len(distances)
            sums += sparse.csc_array((np.ones(len(distances)), labels[rows], starts), shape) @ distances
        return sums

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """The product of a row of each is a squared distance: |x|² + |y|² − 2 x·y."""
        centred = self.points - self.points.mean(axis=0)
        squares = np.einsum("ij,ij->i", centred, centred)
        ones = np.ones(self.n)
        return np.column_stack([squares, ones, -2 * centred]), np.column_stack([ones, squares, centred])

    def subset(self, kept: Ints, progress: Progress) -> "PointDistances":
        return PointDistances(self.points[kept])

    def condensed(self) -> Floats:
        """Refused if they do not fit in memory."""
        return self._condensed

    @cached_property
    def _condensed(self) -> Floats:
        return pairwise(Series.of(self.points), EUCLIDEAN, NO_VALUES, Progress())

    @property
    def nbytes(self) -> int:
        return 3 * self.points.nbytes
