"""Two measures of how far objects come apart into groups. Each reads a square table of distances."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.tolerance import on_grid

NEIGHBOUR_SCALE = 3
"""The weight of a neighbour falls by a factor of e over this many ranks."""
NEIGHBOURS = 10 * NEIGHBOUR_SCALE
MOST_PARTS = 8
LEAST_LEAK = 1e-4
"""Parts that are linked more weakly than this count as not linked at all."""


def neighbour_graph(square: Floats) -> Floats:
    """Symmetric weights, which fall with the rank of one object among the other's neighbours."""
    n = len(square)
    count = min(NEIGHBOURS, n - 1)
    keys = on_grid(square)
    np.fill_diagonal(keys, -1)
    nearest = np.argsort(keys, axis=1, kind="stable")[:, 1 : count + 1]
    weights = np.zeros((n, n))
    np.put_along_axis(weights, nearest, np.exp(-np.arange(1, count + 1) / NEIGHBOUR_SCALE), axis=1)
    return (weights + weights.T) / 2


def partedness(square: Floats) -> Floats:
    """For k = 2, 3, …: how nearly the graph of neighbours falls into k parts."""
    from scipy.linalg import eigvalsh

    n = len(square)
    weights = neighbour_graph(square)
    roots = np.sqrt(weights.sum(axis=1))
    parts = min(MOST_PARTS, n // 2)
    leaks = 1 - eigvalsh(weights / np.outer(roots, roots), subset_by_index=(n - parts, n - 2))[::-1]
    return np.asarray(-np.log(np.cumsum(leaks + LEAST_LEAK)))


def isolation(square: Floats) -> Floats:
    """How much empty space lies around the best isolated groups, however small they are."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    n = len(square)
    merges = linkage(squareform(square, checks=False), "single")
    heights = np.maximum(merges[:, 2], 1e-9 * merges[-1, 2])
    sizes = merges[:, 3]
    parents = np.zeros(2 * n - 1, np.int64)
    parents[merges[:, :2].astype(np.int64)] = np.arange(n - 1)[:, None]
    moats = np.log(heights[parents[n:-1]] / heights[:-1])
    members = np.minimum(sizes[:-1], n - sizes[:-1])
    by_branch = (members - 1) * moats
    outside_largest = np.arange(1, n) - (np.maximum.accumulate(sizes) - 1)
    by_level = outside_largest[:-1] * np.diff(np.log(heights))
    return np.array([max(by_branch.max(), by_level.max())])
