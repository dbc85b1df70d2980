"""Which two series a selection stands for."""

import numpy as np

from explorer.engine.core.arrays import Ints, lookup
from explorer.engine.model.analysis import Analysis


def pair_for(analysis: Analysis, selection: Ints) -> tuple[int, int, str]:
    """Two series, and why those two."""
    tree, leaves = analysis.tree, analysis.leaves_of(selection)
    if len(selection) == 2:
        return int(selection[0]), int(selection[1]), "The two selected series"
    if len(leaves) == 1:
        distances = lookup(analysis.distances, leaves, np.arange(tree.n))[0]
        distances[leaves] = np.inf
        return (
            int(analysis.rows[leaves[0]]),
            int(analysis.rows[distances.argmin()]),
            "The series and its nearest neighbour",
        )
    node = tree.root
    if len(leaves):  # The lowest merge that holds them all.
        places = tree.starts[leaves]
        node = int(((tree.starts <= places.min()) & (tree.starts + tree.sizes > places.max())).argmax())
    first, second = (_medoid(analysis, tree.leaves(child)) for child in tree.children[node - tree.n])
    return (
        first,
        second,
        f"A typical series from each side of the {'selected' if len(leaves) else 'top'} merge",
    )


def _medoid(analysis: Analysis, leaves: Ints) -> int:
    """Of at most about 500 of the leaves, evenly spread."""
    some = leaves[:: len(leaves) // 500 + 1]
    return int(analysis.rows[some[lookup(analysis.distances, some, some).sum(axis=1).argmin()]])
