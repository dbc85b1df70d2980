"""The binary tree that every linkage builds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.tolerance import TIE


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered as in SciPy: 0 to n − 1 are the leaves, and merge i makes node n + i.

    Leaf i is object i of the distances that the tree was built from.
    """

    children: Ints
    """(n − 1, 2), in merge order. The first child comes first in leaf order."""
    heights: Floats
    """Of each merge. They ascend, except at inversions."""
    groups: Ints | None = None
    """With ties merged at once: the many-way node that each merge belongs to, counted from 0.

    The merges of one group are consecutive and have one height.
    """
    ranges: Floats | None = None
    """With `groups`: how far above its height the band of each merge's group reaches."""

    @property
    def n(self) -> int:
        return len(self.heights) + 1

    @property
    def root(self) -> int:
        return 2 * self.n - 2

    def pairs(self, step: int = 1) -> Iterator[tuple[int, int]]:
        """The children of each merge. A list for each would keep the garbage collector busy."""
        return zip(*self.children[::step].T.tolist(), strict=True)

    @cached_property
    def node_heights(self) -> Floats:
        return np.concatenate([np.zeros(self.n), self.heights])

    @cached_property
    def parents(self) -> Ints:
        """Of each node; the root's is one past the last node."""
        parents = np.full(self.root + 1, self.root + 1)
        parents[self.children] = np.arange(self.n, self.root + 1)[:, None]
        return parents

    @cached_property
    def sizes(self) -> Ints:
        """The number of leaves under each node."""
        sizes = [1] * self.n
        for first, second in self.pairs():
            sizes.append(sizes[first] + sizes[second])
        return np.array(sizes)

    @cached_property
    def starts(self) -> Ints:
        """The leaves of a node are `order[starts[node]:starts[node] + sizes[node]]`."""
        starts = [0] * (self.root + 1)
        sizes = self.sizes.tolist()
        for node, (first, second) in zip(range(self.root, 0, -1), self.pairs(-1), strict=False):
            starts[first], starts[second] = starts[node], starts[node] + sizes[first]
        return np.array(starts)

    @cached_property
    def order(self) -> Ints:
        """The leaves from the first drawn to the last."""
        return np.argsort(self.starts[: self.n])

    @cached_property
    def reach(self) -> Floats:
        """The greatest height at or under each node: its own, except above an inversion."""
        reach = [0.0] * self.n
        for (first, second), height in zip(self.pairs(), self.heights.tolist(), strict=True):
            reach.append(max(height, reach[first], reach[second]))
        return np.array(reach)

    @cached_property
    def inversions(self) -> Bools:
        """Which merges lie lower than one of their children."""
        return np.asarray(self.heights < self.node_heights[self.children].max(axis=1) * (1 - TIE))

    @cached_property
    def parts(self) -> Ints:
        """For each merge, how many of the clusters that join in its group are already in its newer child."""
        merges = np.arange(self.n - 1)
        return (
            np.ones_like(merges)
            if self.groups is None
            else merges - self.groups.searchsorted(self.groups) + 1
        )

    @property
    def linkage_matrix(self) -> Floats:
        return np.column_stack([self.children, self.heights, self.sizes[self.n :]])

    def leaves(self, node: int) -> Ints:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    def meeting(self, leaves: Ints) -> int:
        """The lowest node that holds all of `leaves`."""
        places = self.starts[leaves]
        return int(((self.starts <= places.min()) & (self.starts + self.sizes > places.max())).argmax())

    def flipped(self, flips: Bools) -> "Tree":
        """The same clusters, with the children of the marked merges swapped."""
        return replace(self, children=np.where(flips[:, None], self.children[:, ::-1], self.children))

    def attainable(self, k: int) -> int:
        """The nearest count to `k` that splits no tie merged at once; the smaller of two as near."""
        if self.groups is None:
            return k
        counts = np.append(self.n - np.flatnonzero(np.diff(self.heights, prepend=-1)), 1)[::-1]
        return int(counts[np.abs(counts - k).argmin()])

    def nodes_at(self, k: int) -> Ints:
        """The clusters after the first n − k merges, in leaf order."""
        return self._tops(np.arange(self.root + 1) < 2 * self.n - k)

    def nodes_below(self, height: float) -> Ints:
        """The largest subtrees that lie wholly at or below `height`, in leaf order."""
        return self._tops(self.reach <= max(height, 0) * (1 + TIE))

    def labels(self, nodes: Ints) -> Ints:
        """For each leaf, the place in `nodes` of the node above it, counted from 1; 0 under none."""
        steps = np.zeros(self.n + 1, np.int64)
        numbers = np.arange(1, len(nodes) + 1)
        steps[self.starts[nodes]] += numbers
        steps[self.starts[nodes] + self.sizes[nodes]] -= numbers
        return np.cumsum(steps)[self.starts[: self.n]]

    def _tops(self, made: Bools) -> Ints:
        nodes = np.flatnonzero(made & ~np.append(made, False)[self.parents])
        return nodes[np.argsort(self.starts[nodes])]


def restricted(tree: Tree, leaves: Ints) -> Tree:
    """The tree that `tree` induces on some of its leaves. Its leaf i is `leaves[i]`."""
    renumbered = np.full(tree.n, -1)
    renumbered[leaves] = np.arange(len(leaves))
    nodes = renumbered.tolist()
    children = []
    kept: list[int] = []
    for merge, (first, second) in enumerate(tree.pairs()):
        a = nodes[first]
        b = nodes[second]
        if min(a, b) < 0:
            nodes.append(max(a, b))
        else:
            nodes.append(len(leaves) + len(kept))
            children.append((a, b))
            kept.append(merge)
    return Tree(
        np.array(children, np.int64).reshape(-1, 2),
        tree.heights[kept],
        None if tree.groups is None else np.unique(tree.groups[kept], return_inverse=True)[1],
        None if tree.ranges is None else tree.ranges[kept],
    )
