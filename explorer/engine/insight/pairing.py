"""Which two series a selection stands for."""

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.tolerance import first_least
from explorer.engine.model.analysis import Analysis


def pair_for(analysis: Analysis, selection: Ints) -> tuple[int, int, str]:
    """Two series, and why those two."""
    tree = analysis.tree
    leaves = analysis.leaves_of(selection)
    if len(selection) == 2:
        return int(selection[0]), int(selection[1]), "The two selected series"
    if len(leaves) == 1:
        distances = analysis.leaf_distances.block(leaves, np.arange(tree.n))[0]
        distances[leaves] = np.inf
        return (
            int(analysis.leaf_rows[leaves[0]]),
            int(analysis.leaf_rows[first_least(distances)]),
            "The series and its nearest neighbour",
        )
    node = tree.meeting(leaves) if len(leaves) else tree.root
    first, second = (_medoid(analysis, tree.leaves(child)) for child in tree.children[node - tree.n])
    return (
        first,
        second,
        f"A typical series from each side of the {'selected' if len(leaves) else 'top'} merge",
    )


def _medoid(analysis: Analysis, leaves: Ints) -> int:
    """Of at most about 500 of the leaves, evenly spread."""
    some = leaves[:: len(leaves) // 500 + 1]
    return int(analysis.leaf_rows[some[analysis.leaf_distances.block(some, some).sum(axis=1).argmin()]])
