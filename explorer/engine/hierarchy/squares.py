"""Clusters that are known by their sums of squares."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, row_starts
from explorer.engine.core.distances import Distances
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.pairs import MIN, within


class SumsOfSquares:
    """SS(C) is the sum of d² over the pairs in C, divided by |C|. Each cluster goes by one of its leaves."""

    def __init__(self, distances: Distances) -> None:
        self._across = np.square(distances.condensed())
        self._starts = row_starts(distances.n)
        self._within = np.zeros(distances.n)
        self.sizes = np.ones(distances.n)

    def of(self, clusters: int | Ints) -> Floats:
        return np.asarray(self._within[clusters] / self.sizes[clusters])

    def of_unions(self, a: int, others: Ints) -> Floats:
        pairs = self._within[a] + self._within[others] + self._across[self._places(a, others)]
        return np.asarray(pairs / (self.sizes[a] + self.sizes[others]))

    def rises(self, a: int, others: Ints) -> Floats:
        """What joining `a` to each of `others` adds. It is 0 where distances that are not Euclidean make it less."""
        return np.asarray(np.maximum(self.of_unions(a, others) - self.of(a) - self.of(others), 0))

    def join(self, a: int, b: int) -> None:
        self._within[a] += self._within[b] + self._across[self._places(a, np.array([b]))[0]]
        self.sizes[a] += self.sizes[b]
        self.sizes[b] = 0
        live = np.flatnonzero(self.sizes)
        others = live[live != a]
        self._across[self._places(a, others)] += self._across[self._places(b, others)]

    def _places(self, a: int, others: Ints) -> Ints:
        return np.asarray(self._starts[np.minimum(a, others)] + np.maximum(a, others))


class ByLikelihood:
    """The loss of likelihood when two round Gaussians, each with a spread of its own, become one."""

    def __init__(self, distances: Distances, prior: float, progress: Progress) -> None:
        """α is `prior` times the square of the median distance to a nearest neighbour that is no copy."""
        nearest = within(MIN, distances, np.arange(distances.n), progress)
        usual = (
            np.median(nearest[nearest > 0]) if nearest.any() else distances.condensed().max() / distances.n
        )
        self._squares = SumsOfSquares(distances)
        self._alpha = prior * usual**2 or 1.0

    def apart(self, a: int, others: Ints) -> Floats:
        squares = self._squares
        sizes = squares.sizes
        together = self._cost(squares.of_unions(a, others), sizes[a] + sizes[others])
        return together - self._cost(squares.of(a), sizes[a]) - self._cost(squares.of(others), sizes[others])

    def join(self, a: int, b: int, parts: int) -> None:
        self._squares.join(a, b)

    def _cost(self, sums: Floats, sizes: Floats) -> Floats:
        """c(C) less |C| ln α, which cancels in every merge."""
        return np.asarray(sizes * np.log((sums / self._alpha + 1) / sizes))
