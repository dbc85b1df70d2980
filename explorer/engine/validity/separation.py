"""How far objects come apart into groups. Each measure reads a square table of distances."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.tolerance import on_grid

NEIGHBOUR_SCALE = 3
"""The weight of a neighbour falls by a factor of e over this many ranks."""
MOST_PARTS = 8
LEAST_LEAK = 1e-4
"""Parts that are linked more weakly than this count as not linked at all."""
MOST_WITNESSES = 7
"""Empty space counts once for each member of a group after the first, up to this many times."""


def partedness(square: Floats) -> Floats:
    """For k = 2, 3, …: how nearly the graph of near neighbours falls into k parts."""
    leaks, _ = slowest_modes(neighbour_graph(square), min(MOST_PARTS, len(square) // 2) - 1)
    return np.asarray(-np.log(np.cumsum(leaks + LEAST_LEAK)))


def isolation(square: Floats) -> Floats:
    """One number: how much empty space lies around the best isolated branch of the single-linkage tree.

    The space is the logarithm of the height at which the branch joins another, over that at which it formed.
    """
    n = len(square)
    merges = _single_linkage(square)
    heights = _logarithms(merges[:, 2], merges[:, 2])
    joins_at = np.zeros(2 * n - 1)
    joins_at[merges[:, :2].astype(np.int64)] = heights[:, None]
    smaller_side = np.minimum(merges[:-1, 3], n - merges[:-1, 3])
    witnesses = np.minimum(smaller_side - 1, MOST_WITNESSES)
    return np.array([np.max(witnesses * (joins_at[n:-1] - heights[:-1]))])


def clearance(square: Floats) -> Floats:
    """One number: how far the gaps between all the clusters of some cut exceed the width of the widest.

    It is the logarithm of Dunn's index, counted once for each merge below the cut. Merges in the largest cluster
    count only as far as others match them, or a lone outlier would make a perfect cut.
    """
    n = len(square)
    merges = _single_linkage(square)
    members = [[leaf] for leaf in range(n)]
    spans = []
    for first, second in merges[:-1, :2].astype(np.int64).tolist():
        spans.append(square[np.ix_(members[first], members[second])].max())
        members.append(members[first] + members[second])
    widths = _logarithms(np.maximum.accumulate(spans), merges[:, 2])
    gaps = _logarithms(merges[1:, 2], merges[:, 2])
    made = np.arange(1, n - 1)
    outside_largest = made - (np.maximum.accumulate(merges[:-1, 3]) - 1)
    return np.array([np.max(np.minimum(made, 2 * outside_largest) * (gaps - widths), initial=0)])


def _single_linkage(square: Floats) -> Floats:
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    return np.asarray(linkage(squareform(square, checks=False), "single"))


def _logarithms(distances: Floats, heights: Floats) -> Floats:
    """No distance counts as less than the median height, since some pairs are very close by chance."""
    apart = heights[heights > 0]
    usual = np.median(apart) if len(apart) else 1.0
    return np.asarray(np.log(np.maximum(distances, usual)))


def neighbour_ranks(square: Floats) -> Ints:
    """In each row, the object itself has 0 and its nearest neighbour 1."""
    keys = on_grid(square)
    np.fill_diagonal(keys, -1)
    ranks = np.empty_like(keys)
    np.put_along_axis(ranks, np.argsort(keys, axis=1, kind="stable"), np.arange(len(keys)), axis=1)
    return ranks


def neighbour_graph(square: Floats, scale: float = 0) -> Floats:
    """Symmetric weights, which fall by a factor of e over `scale` ranks, or over `NEIGHBOUR_SCALE` if more."""
    by_rank = np.append(0, np.exp(-np.arange(1, len(square)) / max(scale, NEIGHBOUR_SCALE)))
    weights = by_rank[neighbour_ranks(square)]
    return np.asarray(weights + weights.T)


def slowest_modes(weights: Floats, count: int) -> tuple[Floats, Floats]:
    """Of a random walk on a graph, after the constant mode: 1 − each eigenvalue, and the eigenvectors."""
    from scipy.linalg import eigh

    n = len(weights)
    roots = np.sqrt(weights.sum(axis=1))
    values, vectors = eigh(weights / np.outer(roots, roots), subset_by_index=(n - 1 - count, n - 2))
    return 1 - values[::-1], vectors[:, ::-1] / roots[:, None]
