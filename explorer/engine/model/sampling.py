"""A tree of a sample, and the places in it of all the other series."""

from collections.abc import Callable

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import first_least, first_least_by_column
from explorer.engine.validity.silhouette import NodeSums

ASSIGNED_AT_ONCE = 8192
MOST_CANDIDATES = 256
"""Of the leaves under its nearest prototype, a series is compared with at most this many."""


def drawn_sample(ranked_rows: Ints, size: int) -> Ints:
    """A seeded sample, in the same order. A `size` of 0 stands for all."""
    if not 0 < size < len(ranked_rows):
        return ranked_rows
    return ranked_rows[np.sort(np.random.default_rng(0).choice(len(ranked_rows), size, replace=False))]


def nearest_leaves(
    rows: Ints, leaf_rows: Ints, sums: NodeSums, measure: Callable[[Ints, Ints], Floats], progress: Progress
) -> Ints:
    """A leaf for each of the series `rows`: the nearest under its nearest prototype.

    The prototypes are the medoids of the finest stored cut. `measure` gives the distances between two lists of rows.
    """
    tree = sums.tree
    nodes = tree.nodes_at(sums.levels)
    own = sums.score(nodes).own
    parts = sorted((np.sort(tree.leaves(node)) for node in nodes), key=lambda part: part[0])
    prototypes = np.array([part[first_least(own[part])] for part in parts])

    compared = 0

    def nearest(some: Ints, leaves: Ints) -> Ints:
        nonlocal compared
        found = []
        for first in range(0, len(some), ASSIGNED_AT_ONCE):
            batch = some[first : first + ASSIGNED_AT_ONCE]
            found.append(first_least_by_column(measure(leaf_rows[leaves], batch)))
            compared += len(batch) * len(leaves)
            progress.update(min(compared / len(rows) / (len(parts) + tree.n / len(parts)), 0.99))
        return np.concatenate(found)

    progress.stage("Assigning the other series")
    owners = nearest(rows, prototypes)
    assigned = prototypes[owners]
    for owner, part in enumerate(parts):
        following = np.flatnonzero(owners == owner)
        if len(part) > 1 and len(following):
            candidates = part[:: 1 + (len(part) - 1) // MOST_CANDIDATES]
            assigned[following] = candidates[nearest(rows[following], candidates)]
    return assigned
