"""The ways of keeping track of the distances between clusters as they join."""

from collections.abc import Callable

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import first_least
from explorer.engine.data.dataset import Series
from explorer.engine.hierarchy.lance_williams import Formula, update
from explorer.engine.hierarchy.pairs import FOLDS, MIN, SUM, across, pieces, square

SeriesMetric = Callable[[Series, Series], Floats]
"""A metric between two sets of series, as an array (len(a), len(b))."""


class ByFormula:
    """A full matrix, updated by a Lance-Williams formula."""

    def __init__(self, distances: Distances, formula: Formula, progress: Progress) -> None:
        self._formula = formula
        self._matrix = square(distances, progress)
        n = len(self._matrix)
        for rows in pieces(n, 4 * n, progress):
            self._matrix[rows] = formula.raised(self._matrix[rows])
        self._sizes = np.ones(n)
        self._own = np.zeros(n)

    def apart(self, a: int, others: Ints) -> Floats:
        return self._formula.heights(self._matrix[a].take(others))

    def join(self, a: int, b: int, parts: int) -> None:
        formula = self._formula
        matrix = self._matrix
        sizes = self._sizes
        height = self._matrix[a, b]
        if not formula.by_size:
            sizes[a] = parts
            sizes[b] = 1
        update(formula.rule, float(formula.beta), matrix[a], matrix[b], sizes, self._own, a, b, len(sizes))
        sizes[a] = sizes[a] + sizes[b]
        sizes[b] = 0
        self._own[a] = height
        live = np.flatnonzero(sizes > 0)
        matrix[live, a] = matrix[a].take(live)


class ByMeans:
    """A full matrix of a metric between the clusters' mean series."""

    def __init__(
        self, distances: Distances, series: Series, measure: SeriesMetric, progress: Progress
    ) -> None:
        self._matrix = square(distances, progress)
        self._measure = measure
        self._means = series.block.copy()
        """Those of the `_live` clusters come first, in their order."""
        self._live = np.arange(len(series))
        self._sizes = np.ones(len(series))

    def apart(self, a: int, others: Ints) -> Floats:
        return np.asarray(self._matrix[a].take(others))

    def join(self, a: int, b: int, parts: int) -> None:
        means = self._means
        sizes = self._sizes
        at_a = (self._live == a).argmax()
        at_b = (self._live == b).argmax()
        sizes[a] += sizes[b]
        means[at_a] += (means[at_b] - means[at_a]) * (sizes[b] / sizes[a])
        mean = Series.of(means[[at_a]])
        self._live[at_b] = self._live[-1]
        live = self._live = self._live[:-1]
        means[at_b] = means[len(live)]
        row = self._measure(mean, Series.of(means[: len(live)]))[0]
        self._matrix[a, live] = self._matrix[live, a] = row


class ByMedoids:
    """The distance between medoids. Of members that are equally central, the earliest is the medoid."""

    def __init__(self, distances: Distances, progress: Progress) -> None:
        self._distances = distances
        self._progress = progress
        n = distances.n
        self._labels = np.arange(n)
        self._medoids = np.arange(n)
        self._totals = np.zeros(n)

    def apart(self, a: int, others: Ints) -> Floats:
        return self._distances.block(self._medoids[a : a + 1], self._medoids[others]).ravel()

    def join(self, a: int, b: int, parts: int) -> None:
        in_a = np.flatnonzero(self._labels == a)
        in_b = np.flatnonzero(self._labels == b)
        from_a, from_b = across(SUM, self._distances, in_a, in_b, self._progress)
        self._totals[in_a] += from_a
        self._totals[in_b] += from_b
        self._labels[in_b] = a
        members = np.flatnonzero(self._labels == a)
        self._medoids[a] = members[first_least(self._totals[members])]


@kernel(fastmath={"nnan", "nsz"})
def _better(how: int, best: float, own: float, other: float) -> float:
    """Weigh one more member, by its reach over its own cluster and over the other."""
    if how == MIN:
        return max(best, other)
    return min(best, own + other if how == SUM else max(own, other))


@kernel(fastmath={"nnan", "nsz"})
def _best_of_theirs(how: int, ours: Floats, own: Floats, labels: Ints) -> Floats:
    """By cluster: the best score among its members, whose reach over our cluster is `ours`."""
    best = np.full(len(labels), 0.0 if how == MIN else np.inf)
    for x in range(len(labels)):
        label = np.uint64(labels[x])
        best[label] = _better(how, best[label], own[x], ours[x])
    return best


@kernel(fastmath={"nnan", "nsz"})
def _weigh_ours(how: int, reach: Floats, own: Floats, members: Ints, others: Ints, best: Floats) -> None:
    """Improve the `best` score of a union with each of `others` by our own `members`."""
    for member in members:
        theirs = reach[member]
        for k in range(len(others)):
            best[k] = _better(how, best[k], own[member], theirs[np.uint64(others[k])])


class ByReach:
    """Linkages that one member of the union decides, through its distances to all members of a cluster.

    With the MAX of those distances it is minimax, with their MIN Hausdorff, and with their SUM HACAM.
    """

    def __init__(self, distances: Distances, how: int, progress: Progress) -> None:
        self._how = how
        self._progress = progress
        self._reach = square(distances, progress)  # A row for each leaf, a column for each cluster.
        n = len(self._reach)
        self._labels = np.arange(n)
        self._own = np.zeros(n)
        self._costs = np.zeros(n)
        self._members = dict(enumerate(np.arange(n)[:, None]))

    def apart(self, a: int, others: Ints) -> Floats:
        members = self._members[a]
        out = _best_of_theirs(self._how, self._reach[:, a].copy(), self._own, self._labels)[others]
        for some in pieces(len(members), len(others), self._progress):
            _weigh_ours(self._how, self._reach, self._own, members[some], others, out)
        return out - (self._costs[a] + self._costs[others]) if self._how == SUM else out

    def join(self, a: int, b: int, parts: int) -> None:
        reach = self._reach[:, a]
        FOLDS[self._how](reach, self._reach[:, b], out=reach)
        members = np.append(self._members[a], self._members.pop(b))
        own = self._own[members] = reach[members]
        self._labels[members] = a
        self._members[a] = members
        self._costs[a] = own.min()
