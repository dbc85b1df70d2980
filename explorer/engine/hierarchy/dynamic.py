"""The hybrid dynamic cut of Langfelder, Zhang and Horvath (2008): branches are judged by their shape."""

import math
from dataclasses import dataclass, field

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE
from explorer.engine.hierarchy.pairs import SUM, across, within
from explorer.engine.hierarchy.tree import Tree

_SCATTER_BY_DEPTH = (0.64, 0.73, 0.82, 0.91, 0.95)
"""How loose a cluster's core may be, as a share of the heights in use."""


@dataclass(eq=False)
class _Branch:
    """A branch with no clusters inside it."""

    leaves: list[int]
    """In the order of joining. The first few are its core."""
    node: int
    """The merge that it grew from."""
    scatter: tuple[int, float] = (0, 0.0)
    """The size of the core when it was last measured, and its mean distance."""


@dataclass
class _Search:
    distances: Distances
    progress: Progress
    min_size: int
    most_scatter: float
    least_gap: float
    lowest_split: float
    clusters: list[_Branch] = field(default_factory=list)
    too_small: list[_Branch] = field(default_factory=list)
    """Branches that had the shape of a cluster. They are assigned whole."""

    def scatter(self, branch: _Branch) -> float:
        size = len(branch.leaves)
        base = self.min_size / 2 + 1
        core = int(base + math.sqrt(size - base)) if base < size else size
        if branch.scatter[0] != core:
            total = within(SUM, self.distances, np.sort(branch.leaves[:core]), self.progress).sum()
            branch.scatter = core, total / (core * (core - 1))
        return branch.scatter[1]

    def distinct(self, branch: _Branch, height: float) -> bool:
        scatter = self.scatter(branch)
        return scatter <= self.most_scatter and height - scatter >= self.least_gap

    def dissolves(self, branch: _Branch, height: float) -> bool:
        """Whether `branch` loses itself in the one that it meets at `height`."""
        if len(branch.leaves) == 1 or height == 0 or not self.distinct(branch, height):
            return True
        if len(branch.leaves) < self.min_size or height < self.lowest_split:
            self.too_small.append(branch)
            return True
        return False

    def close(self, branch: _Branch, height: float) -> None:
        if len(branch.leaves) >= self.min_size and self.distinct(branch, height):
            self.clusters.append(branch)


def usual_min_size(tree: Tree) -> int:
    return max(2, min(20, tree.n // 15))


def dynamic_cut(
    tree: Tree, distances: Distances, progress: Progress, *, min_size: int, depth: int, assign: bool = True
) -> Ints:
    """A label for each leaf: clusters count from 1, the largest first, and 0 is unassigned.

    A greater `depth`, from 0 to 4, splits more readily. With `assign`, leaves that lie between the
    clusters of a branch go to the nearest of those.
    """
    if depth not in range(len(_SCATTER_BY_DEPTH)):
        raise InputError(f'The depth of a dynamic cut must be a whole number from 0 to 4, not "{depth}".')
    if min_size < 2:
        raise InputError(f'The least size of a cluster must be 2 or more, not "{min_size}".')
    n = tree.n
    heights = np.sort(tree.reach[tree.n :])
    floor = heights[max(round(0.05 * (n - 1)), 1) - 1]
    span = 0.99 * (heights[-1] - floor)
    share = _SCATTER_BY_DEPTH[depth]
    search = _Search(distances, progress, min_size, floor + share * span, 0.75 * (1 - share) * span, floor)
    homes = _grow(tree, search, floor + span)

    labels = np.zeros(n, np.int64)
    for label, cluster in enumerate(search.clusters, 1):
        labels[cluster.leaves] = label
    if assign:
        _assign(tree, search, homes, labels, floor + span)
    by_size = np.argsort(-np.bincount(labels)[1:], kind="stable")
    return np.append(0, np.argsort(by_size) + 1)[labels]


def _grow(tree: Tree, search: _Search, ceiling: float) -> Ints:
    """Find the clusters. Returns, for each leaf outside them, the node where it met some, or else −1."""
    n = tree.n
    homes = np.full(tree.n, -1)
    plain = {leaf: _Branch([leaf], leaf) for leaf in range(n)}  # Any other node has clusters inside it.
    merges = zip(np.sort(tree.children).tolist(), tree.reach[n:].tolist(), strict=True)
    for node, (pair, height) in enumerate(merges, n):
        search.progress.check()
        if height > ceiling:
            continue
        met = sorted((plain.pop(child) for child in pair if child in plain), key=lambda b: len(b.leaves))
        lost = next((branch for branch in met if search.dissolves(branch, height)), None)
        if lost is None:
            for branch in met:
                search.close(branch, height)
        elif len(met) == 1:
            homes[lost.leaves] = node
        else:
            plain[node] = kept = met[met[0] is lost]
            kept.leaves += lost.leaves
            if len(kept.leaves) == 2:
                kept.leaves.sort()  # A core can end inside a pair, and then takes the earlier leaf.
                kept.node = node
    for branch in plain.values():
        search.close(branch, ceiling)
    return homes


def _assign(tree: Tree, search: _Search, homes: Ints, labels: Ints, ceiling: float) -> None:
    """Give each stray to the cluster under its home that is nearest on average, if that is near enough."""
    units = np.arange(tree.n)
    for branch in sorted(search.too_small, key=lambda branch: branch.node):
        units[branch.leaves] = branch.node
    strays = np.flatnonzero(homes >= 0)
    firsts = tree.starts[homes[strays]]
    sizes = tree.sizes[homes[strays]]
    least = np.full(tree.n, np.inf)
    chosen = np.zeros(tree.n, np.int64)
    for label, cluster in enumerate(search.clusters, 1):
        start = tree.starts[cluster.node]
        members = np.sort(cluster.leaves)
        near = strays[(firsts <= start) & (start < firsts + sizes)]
        if len(near):
            totals, _ = across(SUM, search.distances, near, members, search.progress)
            _, unit, counts = np.unique(units[near], return_inverse=True, return_counts=True)
            means = (np.bincount(unit, totals) / counts)[unit] / len(members)
            radius = within(SUM, search.distances, members, search.progress).max() / (len(members) - 1)
            nearer = means < least[near] * (1 - TIE)
            least[near[nearer]] = means[nearer]
            chosen[near[nearer]] = np.where(means[nearer] < max(radius, ceiling), label, 0)
    labels[strays] = chosen[strays]
