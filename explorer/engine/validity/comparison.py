"""How well a tree fits its distances, and how far two trees over the same leaves agree.

The cophenetic distance of two leaves is the height at which they first meet. In leaf order, that is at
the latest of the merges that lie between them, so no matrix of these distances is ever needed.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.pairs import pieces
from explorer.engine.hierarchy.tree import Tree


class TreeAgreement(NamedTuple):
    cophenetic: float
    """The correlation of the two trees' cophenetic distances."""
    bakers_gamma: float
    """The same for their ranks."""


def _seams(tree: Tree) -> Ints:
    """The merge between each leaf and the next, in leaf order."""
    return np.argsort(tree.starts[tree.children[:, 1]])


def _pair_counts(tree: Tree) -> Floats:
    """How many pairs of leaves first meet at each merge."""
    return np.asarray(tree.sizes[tree.children].prod(axis=1), np.float64)


def _standardised(tree: Tree, values: Floats) -> Floats:
    """A value for each merge, with mean 0 and length 1 over all pairs of leaves; NaN if all are tied."""
    if np.ptp(values) <= TIE * values.max():
        return np.full(len(values), np.nan)
    counts = _pair_counts(tree)
    values = values / values.max()
    values = values - np.average(values, weights=counts)
    return np.asarray(values / math.sqrt(counts @ values**2))


def _ranks(tree: Tree) -> Floats:
    """The mean rank, among all pairs of leaves, of those that meet at each merge's height."""
    order = np.argsort(tree.heights)
    heights = tree.heights[order]
    levels = np.zeros(len(order), np.int64)
    levels[order[1:]] = np.cumsum(np.diff(heights) > TIE * heights[1:])
    counts = np.bincount(levels, _pair_counts(tree))
    return np.asarray(np.cumsum(counts) - counts / 2)[levels]


@kernel()
def _meetings(seams: Ints, place: int, out: Ints) -> None:
    """The merge at which the leaf at `place` meets the leaf at each other place."""
    latest = 0
    for other in range(np.uint64(place), np.uint64(len(seams))):
        latest = max(latest, seams[other])
        out[other + np.uint64(1)] = latest
    latest = 0
    for back in range(place):
        before = np.uint64(place - 1 - back)
        out[before] = latest = max(latest, seams[before])


@kernel()
def _sum_with_distances(
    seams: Ints,
    places: Ints,
    scores: Floats,
    distances: Floats,
    first: int,
    last: int,
    typical: float,
) -> tuple[float, float, float]:
    """Over some rows: the sums of x, x² and x × score, where x is a distance less the `typical` one."""
    n = len(places)
    total = 0.0
    squares = 0.0
    products = 0.0
    met = np.empty(n, np.int64)
    for i in range(first, last):
        _meetings(seams, places[i], met)
        later = places[i + 1 :]
        row = distances[: len(later)]
        distances = distances[len(later) :]
        for j in range(len(row)):
            x = row[j] - typical
            total = total + x
            squares = squares + x * x
            products += x * scores[np.uint64(met[np.uint64(later[j])])]
    return total, squares, products


@kernel()
def _sum_with_tree(
    seams_a: Ints, scores_a: Floats, seams_b: Ints, scores_b: Floats, places_in_b: Ints, first: int, last: int
) -> tuple[float, float]:
    """Over the pairs that begin at some places of tree a: the summed products of two kinds of score."""
    met = np.empty(len(places_in_b), np.int64)
    heights = 0.0
    ranks = 0.0
    for place in range(first, last):
        _meetings(seams_b, places_in_b[place], met)
        in_a = np.uint64(0)
        seams = seams_a[place:]
        later = places_in_b[place + 1 :]
        for j in range(len(later)):
            in_a = max(in_a, np.uint64(seams[j]))
            in_b = np.uint64(met[np.uint64(later[j])])
            heights += scores_a[in_a, 0] * scores_b[in_b, 0]
            ranks += scores_a[in_a, 1] * scores_b[in_b, 1]
    return heights, ranks


def cophenetic_correlation(tree: Tree, distances: Distances, progress: Progress) -> float:
    """Between the distances and the heights at which the pairs meet. NaN if either are all alike."""
    n = tree.n
    spaced = np.arange(0, n, 1 + n // 32)
    typical = float(np.median(distances.block(spaced, spaced)[np.triu_indices(len(spaced), 1)]))
    given = _seams(tree), tree.starts[:n], _standardised(tree, tree.heights)
    sums = progress.map(
        lambda rows: _sum_with_distances(*given, distances.to_later(rows), rows.start, rows.stop, typical),
        list(pieces(n, n, progress)),
    )
    total, squares, products = map(sum, zip(*sums, strict=True))
    spread = math.sqrt(max(squares - total * total / pair_count(n), 0))
    varied = spread > TIE * typical * math.sqrt(pair_count(n))
    return float(np.clip(products / spread, -1, 1)) if varied else math.nan


def coefficient(tree: Tree) -> float:
    """The agglomerative or divisive coefficient: near 1 where leaves attach far below the top."""
    top = tree.heights.max()
    return float(1 - tree.node_heights[tree.parents[: tree.n]].mean() / top) if top > 0 else math.nan


def compare_trees(a: Tree, b: Tree, progress: Progress) -> TreeAgreement:
    def scores(tree: Tree) -> Floats:
        return np.column_stack([_standardised(tree, tree.heights), _standardised(tree, _ranks(tree))])

    given = _seams(a), scores(a), _seams(b), scores(b), b.starts[a.order]
    sums = progress.map(
        lambda rows: _sum_with_tree(*given, rows.start, rows.stop), list(pieces(a.n, a.n, progress))
    )
    return TreeAgreement(*np.clip(np.sum(sums, axis=0), -1, 1).tolist())


def entanglement(a: Tree, b: Tree) -> float:
    """From 0, where both have one leaf order, to 1, where one is the other reversed."""
    shifts = a.starts[: a.n] - b.starts[: b.n]
    worst = np.arange(1 - a.n, a.n, 2)
    return float((np.abs(shifts) ** 1.5).sum() / (np.abs(worst) ** 1.5).sum())


def _facing(tree: Tree, other: Tree) -> Tree:
    """`tree` with the flips that give the least sum of squared shifts against the order of `other`."""
    running = np.append(0, np.cumsum(other.starts[tree.order]))
    middles = (running[tree.starts + tree.sizes] - running[tree.starts]) / tree.sizes
    flips = middles[tree.children[:, 0]] > middles[tree.children[:, 1]]
    return tree.flipped(flips) if flips.any() else tree


def untangle(a: Tree, b: Tree, progress: Progress) -> tuple[Tree, Tree]:
    """Both trees, flipped so that their leaves line up well, and never worse than they did.

    Each is turned to face the other in turn, from the given orders and from seeded random ones.
    """
    random = np.random.default_rng(0)
    best = (a, b)
    starts = min(max(20_000 // a.n, 2), 40)
    for start in range(starts):
        progress.update(start / starts)
        left = _facing(a, b) if start == 0 else a if start == 1 else a.flipped(random.random(a.n - 1) < 0.5)
        right = _facing(b, left)
        for _ in range(10):
            progress.check()
            if (turned := _facing(left, right)) is left:
                break
            left = turned
            right = _facing(right, turned)
        if entanglement(left, right) < entanglement(*best):
            best = left, right
    return best
