"""The distances within and between clusters, for all the top cuts of a tree at once.

Each pair of leaves parts at one k and stays apart, so a total by that k, accumulated, serves every cut.
Arrays are by k.
"""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count, row_starts
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.pairs import pieces
from explorer.engine.hierarchy.tree import Tree

RANKED_PAIRS = 4_000_000
"""With more pairs than this, an even sample of this many is ranked."""


def partings(tree: Tree) -> Ints:
    """For each leaf in leaf order but the last: the first k at which the next leaf is in another cluster."""
    counts = np.empty(tree.n - 1, np.int64)
    counts[tree.starts[tree.children[:, 1]] - 1] = np.arange(tree.n, 1, -1)
    return counts


@kernel()
def _tabulate(distances: Floats, atoms: Ints, first: int, last: int, table: Floats) -> None:
    """Fold the `distances` of some rows into the sum, sum of squares, least and greatest by pair of atoms."""
    n = len(atoms)
    at = np.uint64(0)
    for i in range(first, last):
        row = table[atoms[i]]
        for j in range(i + 1, n):
            d = distances[at]
            at += np.uint64(1)
            b = np.uint64(atoms[np.uint64(j)])
            row[b, 0] += d
            row[b, 1] += d * d
            row[b, 2] = min(row[b, 2], d)
            row[b, 3] = max(row[b, 3], d)


class Pairs:
    """Exact totals for every k up to `depth`. The clusters of that deepest cut are called atoms."""

    def __init__(self, tree: Tree, distances: Distances, depth: int, progress: Progress) -> None:
        progress.stage("Summing the distances")
        nodes = tree.nodes_at(depth)
        borders = partings(tree)
        self.depth = depth
        self.atoms = tree.labels(nodes) - 1
        self._sizes = tree.sizes[nodes]
        self._borders = borders[borders <= depth]
        self.parting = np.full((depth, depth), depth + 1)
        """By pair of atoms: the first k at which they are apart."""
        for a in range(depth - 1):
            self.parting[a, a + 1 :] = self.parting[a + 1 :, a] = np.minimum.accumulate(self._borders[a:])

        table = np.tile([0.0, 0.0, np.inf, 0.0], (depth, depth, 1))
        for rows in pieces(tree.n, tree.n, progress):
            progress.update(1 - (1 - rows.start / tree.n) ** 2)
            _tabulate(distances.to_later(rows), self.atoms, rows.start, rows.stop, table)
        self._sums, self._squares, least, greatest = np.moveaxis(table, 2, 0)
        self._counts = (np.outer(self._sizes, self._sizes) - np.diag(self._sizes)) / 2

        self.count = pair_count(tree.n)
        self.mean = self._sums.sum() / self.count
        self.deviation = np.sqrt(max(0.0, self._squares.sum() / self.count - self.mean**2))
        self.within_count, self.between_count = _sides(np.add, self.parting, self._counts, depth)
        within, between = _sides(np.add, self.parting, self._sums, depth)
        with np.errstate(invalid="ignore"):
            self.within_mean = within / self.within_count
            self.between_mean = between / self.between_count
        self.widest_within = _sides(np.maximum, self.parting, greatest, depth)[0]
        self.nearest_between = _sides(np.minimum, self.parting, least, depth, np.inf)[1]

    def sum_of_squares(self, k: int) -> float:
        """Over the clusters: the squared distances of the pairs within, divided by the cluster's size."""
        clusters = self._clusters(k)
        within = self._squares.sum(axis=1, where=self.parting > k)
        return float((np.bincount(clusters, within) / np.bincount(clusters, self._sizes)).sum())

    def correlation(self, apart: Floats) -> float:
        """Over all pairs, of their distance with the entry of the k × k table `apart` for their clusters."""
        clusters = self._clusters(len(apart))
        other = apart[np.ix_(clusters, clusters)]
        other -= (other * self._counts).sum() / self.count
        spread = np.sqrt((other**2 * self._counts).sum() / self.count)
        return float((other * self._sums).sum() / (self.count * spread * self.deviation))

    def _clusters(self, k: int) -> Ints:
        return np.append(0, np.cumsum(self._borders <= k))


def _sides(
    fold: np.ufunc, parting: Ints, values: Floats, depth: int, start: float = 0.0
) -> tuple[Floats, Floats]:
    """By k: `values` folded over the pairs that are still together, and over those that have parted."""
    totals = np.full(depth + 2, start)
    fold.at(totals, parting.ravel(), values.ravel())
    return fold.accumulate(totals[::-1])[-2::-1], fold.accumulate(totals)[:-1]


@kernel()
def _rank(ascending: Floats, parting: Ints, depth: int) -> tuple[Floats, Floats]:
    """Each rank from 0, averaged over ties; and by k, the ties between a pair within and a pair between."""
    ranks = np.empty(len(ascending))
    ties = np.zeros(depth + 1)
    parted = np.zeros(depth + 2)
    first = 0
    for last in range(1, len(ascending) + 1):
        if last < len(ascending) and ascending[last] == ascending[first]:
            continue
        for i in range(first, last):
            ranks[i] = (first + last - 1) / 2
        if last - first > 1:
            for i in range(first, last):
                parted[parting[i]] += 1
            between = 0.0
            for k in range(depth + 1):
                between += parted[k]
                ties[k] += between * (last - first - between)
                parted[k] = 0
        first = last
    return ranks, ties


def _sampled(distances: Distances, count: int, progress: Progress) -> tuple[Ints, Ints, Floats]:
    """A random pair from each of `count` even stretches of all pairs: its two objects, and their distance."""
    n = distances.n
    edges = np.arange(count + 1) * pair_count(n) // count
    at = np.random.default_rng(0).integers(edges[:-1], edges[1:])
    starts = row_starts(n)
    firsts = starts + np.arange(n) + 1
    rows = np.searchsorted(firsts, at, side="right") - 1
    values = np.empty(count)
    for some in pieces(n, n, progress):
        progress.update(0.5 * some.start / n)
        theirs = slice(*np.searchsorted(rows, [some.start, some.stop]))
        values[theirs] = distances.to_later(some)[at[theirs] - firsts[some.start]]
    return rows, at - starts[rows], values


class Ranks:
    """How the distances within clusters rank among all distances, from one sort."""

    def __init__(self, pairs: Pairs, distances: Distances, progress: Progress) -> None:
        progress.stage("Ranking the distances")
        self.count = count = min(pairs.count, RANKED_PAIRS)
        rows, columns, values = _sampled(distances, count, progress)
        parting = pairs.parting[pairs.atoms[rows], pairs.atoms[columns]]
        order = np.argsort(values)
        progress.update(0.7)
        values = values[order]
        parting = parting[order]
        ranks, ties = _rank(values, parting, pairs.depth)
        progress.update(0.9)

        within, between = _sides(np.add, parting, np.ones(count), pairs.depth)
        rank_sums = _sides(np.add, parting, ranks, pairs.depth)[0]
        self.comparisons = within * between
        """Of a distance within a cluster with one between clusters."""
        self.discordant = rank_sums - within * (within - 1) / 2 - ties / 2
        """The comparisons in which the distance within is the greater."""
        self.concordant = self.comparisons - self.discordant - ties

        running = np.append(0, np.cumsum(values))
        least = running[within.astype(int)]
        most = running[-1] - running[between.astype(int)]
        total = _sides(np.add, parting, values, pairs.depth)[0]
        self.excess = np.where(self.discordant > 0, total - least, 0.0)
        """How far the summed distance within lies above the least that so many distances can sum to."""
        self.greatest_excess = most - least
