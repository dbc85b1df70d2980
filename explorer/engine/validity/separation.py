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
OUTLINE_SCALE = 1 / 12
NECK_SCALE = 1 / 30
"""The shares of the objects over which the weights fall, to see the outline of the whole and to see a neck in it."""
HARMONIC = 0.55
"""The least likeness of a curve's modes to pure harmonics."""
NECK = 0.08
"""A place that less than this share of the usual weight of links crosses is a neck."""
MUTUAL = 0.76
MUTUAL_AMONG = 10
"""In a smooth range, an object is among that many nearest neighbours of this share of its own."""


def partedness(square: Floats) -> Floats:
    """For k = 2, 3, …: how nearly the graph of near neighbours falls into k parts."""
    leaks, _ = _slowest_modes(_neighbour_graph(square), min(MOST_PARTS, len(square) // 2) - 1)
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


def is_even_curve(square: Floats) -> bool:
    """Whether the objects are strung along one curve, open or closed, that has no narrow neck.

    The slowest modes of such a graph are the harmonics of a string or of a ring. Those of groups are steps.
    """
    n = len(square)
    _, modes = _slowest_modes(_neighbour_graph(square, OUTLINE_SCALE * n), 4)
    along = np.pi * _places(modes[:, 0]) * (1, 2, 3)
    around = 2 * np.pi * _places(np.arctan2(modes[:, 0], modes[:, 1])) * (1, 2)
    as_string = _overlap(modes[:, :3], np.cos(along))
    as_ring = _overlap(modes, np.hstack([np.cos(around), np.sin(around)]))
    return max(as_string, as_ring) > HARMONIC and not _has_neck(square, modes[:, 0])


def is_smooth_range(square: Floats) -> bool:
    """Whether the objects fill a curve or a sheet, however bent, that has no narrow neck.

    Neighbours are mutual there. Where objects vary in many ways, a few are the neighbours of all.
    """
    n = len(square)
    ranks = _ranks(square)
    near = (ranks > 0) & (ranks <= min(MUTUAL_AMONG, n // 4))
    _, modes = _slowest_modes(_neighbour_graph(square, OUTLINE_SCALE * n), 1)
    return bool(near.T[near].mean() > MUTUAL) and not _has_neck(square, modes[:, 0])


def _has_neck(square: Floats, along: Floats) -> bool:
    """Whether few links cross some place away from the ends, with the objects in the order of `along`."""
    n = len(square)
    order = np.argsort(along)
    onward = np.triu(_neighbour_graph(square, NECK_SCALE * n)[np.ix_(order, order)])
    crossing = np.cumsum(onward.sum(axis=1) - onward.sum(axis=0))[n // 7 : n - 1 - n // 7]
    return bool(crossing.min() <= NECK * np.median(crossing))


def _ranks(square: Floats) -> Ints:
    """In each row, the object itself has 0 and its nearest neighbour 1."""
    keys = on_grid(square)
    np.fill_diagonal(keys, -1)
    ranks = np.empty_like(keys)
    np.put_along_axis(ranks, np.argsort(keys, axis=1, kind="stable"), np.arange(len(keys)), axis=1)
    return ranks


def _neighbour_graph(square: Floats, scale: float = 0) -> Floats:
    """Symmetric weights, which fall by a factor of e over `scale` ranks, or over `NEIGHBOUR_SCALE` if more."""
    by_rank = np.append(0, np.exp(-np.arange(1, len(square)) / max(scale, NEIGHBOUR_SCALE)))
    weights = by_rank[_ranks(square)]
    return np.asarray(weights + weights.T)


def _slowest_modes(weights: Floats, count: int) -> tuple[Floats, Floats]:
    """Of a random walk on a graph, after the constant mode: 1 − each eigenvalue, and the eigenvectors."""
    from scipy.linalg import eigh

    n = len(weights)
    roots = np.sqrt(weights.sum(axis=1))
    values, vectors = eigh(weights / np.outer(roots, roots), subset_by_index=(n - 1 - count, n - 2))
    return 1 - values[::-1], vectors[:, ::-1] / roots[:, None]


def _places(values: Floats) -> Floats:
    """A column of ranks, spread evenly between 0 and 1."""
    return (np.argsort(np.argsort(values))[:, None] + 0.5) / len(values)


def _overlap(first: Floats, second: Floats) -> float:
    """The least share of any mixture of the columns of `first` that those of `second` account for."""
    from scipy.linalg import subspace_angles

    return float(np.cos(subspace_angles(first - first.mean(axis=0), second).max()) ** 2)
