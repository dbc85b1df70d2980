"""Which child of each merge is drawn first."""

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.progress import Progress
from explorer.engine.registry import Method, registry

LEAF_ORDERS = registry(
    Method(key="similar", label="Similar neighbours", summary="Turns each branch so that similar ends meet."),
)


def order_leaves(tree: Tree, distances: Floats, key: str, progress: Progress) -> Tree:
    n = tree.n

    def gap(i: int, j: int) -> float:
        low, high = min(i, j), max(i, j)
        return float(distances[low * (2 * n - low - 3) // 2 + high - 1])

    ends, turned = [(leaf, leaf) for leaf in range(n)], [False] * (2 * n - 1)
    for a, b in tree.children.tolist():
        _, turned[a], turned[b] = min(
            (gap(ends[a][not x], ends[b][y]), x, y) for x in (False, True) for y in (False, True)
        )
        ends.append((ends[a][turned[a]], ends[b][not turned[b]]))
    for node in range(tree.root, n - 1, -1):
        for child in tree.children[node - n].tolist():
            turned[child] ^= turned[node]
    return tree.flipped(np.array(turned[n:]))
