"""Where a dendrogram's lines go. Leaf i of the leaf order stands at position i + 0.5."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.cache import memoised
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.insight.comparison import Comparison
from explorer.engine.model.analysis import Analysis


@dataclass(frozen=True, eq=False)
class Links:
    ends: Floats
    """Rows of height, position, height, position."""
    nodes: Ints
    """The node that each line belongs to: its crossbar, or the stem that leads to it."""
    stems: Bools


class TreeLayout:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        groups = [-1] * (tree.root + 1) if tree.groups is None else [-1] * tree.n + tree.groups.tolist()
        middles: list[float] = (tree.starts[: tree.n] + 0.5).tolist()
        firsts = middles.copy()
        lasts = middles.copy()
        for node, (a, b) in enumerate(tree.children.tolist(), start=tree.n):
            firsts.append(firsts[a] if groups[a] == groups[node] >= 0 else middles[a])
            lasts.append(lasts[b] if groups[b] == groups[node] >= 0 else middles[b])
            middles.append((firsts[-1] + lasts[-1]) / 2)
        self.positions = np.array(middles)
        self._firsts = np.array(firsts)
        self._lasts = np.array(lasts)
        self._ends = tree.starts + tree.sizes
        highest = float((tree.heights if tree.ranges is None else tree.heights + tree.ranges).max())
        self.top = highest * 1.05 or 1.0
        """A height just above everything that is drawn."""
        self.floor = min(0.0, float(tree.heights.min()))
        self.levels = np.array([self.top, *np.maximum.accumulate(tree.heights)[::-1], self.floor])
        """A cut between `levels[k]` and `levels[k - 1]` gives k clusters."""
        _ = tree.reach, tree.parents, tree.inversions  # Worked out here, on the worker, for the drawing.

    def links(self, first: float, last: float, thinnest: float) -> Links:
        """The lines between two positions. A branch of at most `thinnest` leaves is one line to the floor."""
        tree = self.tree
        opened = (tree.sizes > max(thinnest, 1)) & (self._ends > first) & (tree.starts < last)
        merges = np.flatnonzero(opened)
        children = tree.children[merges - tree.n].ravel()
        heights = tree.node_heights[merges]
        at = self.positions[children]
        bars = np.column_stack([heights, at[::2], heights, at[1::2]])
        tips = np.where(opened[children], tree.node_heights[children], 0)
        stems = np.column_stack([np.repeat(heights, 2), at, tips, at])
        nodes = np.concatenate([merges, children])
        return Links(np.concatenate([bars, stems]), nodes, np.arange(len(nodes)) >= len(merges))

    def shared(self, nodes: Ints, leaf_labels: Ints) -> Ints:
        """For each node, the label that all its leaves have, or −1 if they differ."""
        labels = leaf_labels[self.tree.order]
        changes = np.cumsum(np.diff(labels, prepend=labels[0]) != 0)
        starts = self.tree.starts[nodes]
        return np.where(changes[starts] == changes[self._ends[nodes] - 1], labels[starts], -1)

    def runs(self, leaf_labels: Ints) -> Ints:
        """Rows of first position, end and label, for each stretch of leaves with one label."""
        labels = leaf_labels[self.tree.order]
        firsts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
        return np.column_stack([firsts, np.append(firsts[1:], len(labels)), labels[firsts]])

    def bands(self, nodes: Ints) -> Floats:
        """Rows of height, position, height, position: the corners of the bands of tied merges among `nodes`."""
        tree = self.tree
        if tree.ranges is None:
            return np.zeros((0, 4))
        nodes = nodes[nodes >= tree.n]
        nodes = nodes[tree.ranges[nodes - tree.n] > 0]
        heights = tree.node_heights[nodes]
        return np.column_stack(
            [heights + tree.ranges[nodes - tree.n], self._firsts[nodes], heights, self._lasts[nodes]]
        )


def distinct(pixels: Floats) -> Ints:
    """The rows of coordinates that do not repeat another, to the whole pixel."""
    if not len(pixels):
        return np.zeros(0, np.int64)
    whole = (pixels - pixels.min(axis=0)).astype(np.int64)
    return np.unique(np.ravel_multi_index(tuple(whole.T), tuple(whole.max(axis=0) + 1)), return_index=True)[1]


def nearest_line(ends: Floats, x: float, y: float, reach: float) -> int | None:
    """Among upright and level lines, the one nearest to a point, if it is within reach."""
    dx = np.maximum(np.minimum(ends[:, 0], ends[:, 2]) - x, x - np.maximum(ends[:, 0], ends[:, 2]))
    dy = np.maximum(np.minimum(ends[:, 1], ends[:, 3]) - y, y - np.maximum(ends[:, 1], ends[:, 3]))
    gaps = np.hypot(np.maximum(dx, 0), np.maximum(dy, 0))
    return int(gaps.argmin()) if len(gaps) and gaps.min() <= reach else None


@memoised
def layout_of(analysis: Analysis) -> TreeLayout:
    return TreeLayout(analysis.tree)


@memoised
def facing_layouts(comparison: Comparison) -> tuple[TreeLayout, TreeLayout]:
    first, second = comparison.trees
    return TreeLayout(first), TreeLayout(second)


@memoised
def longest_names(analysis: Analysis) -> tuple[list[str], list[str]]:
    """Some of the longest names, to size a column by: without the few very longest, and with them."""
    names = sorted(analysis.leaf_names, key=len)
    return names[: len(names) - len(names) // 25][-8:], names[-50:]
