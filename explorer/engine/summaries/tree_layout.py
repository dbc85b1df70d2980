"""Where a dendrogram's lines go. Leaf i of the leaf order stands at position i + 0.5."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Bools, Floats, Ints
from explorer.engine.core.cache import memoised
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.insight.comparison import Comparison
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.view import Display, Zoom

COLLAPSED_SHARE = 1 / 24
"""The room of a collapsed branch, as a share of the leaves that are left."""


@dataclass(frozen=True, eq=False)
class Links:
    ends: Floats
    """Rows of height, position, height, position."""
    nodes: Ints
    """The node that each line belongs to: its crossbar, or the stem that leads to it."""
    stems: Bools


class TreeLayout:
    def __init__(self, tree: Tree, collapsed: Sequence[int] = ()) -> None:
        """A `collapsed` branch takes only a few places, which some of its leaves fill."""
        self.tree = tree
        self.collapsed = _outermost(tree, collapsed)
        drawn = _drawn_places(tree, self.collapsed)
        self.order = tree.order[drawn]
        """The leaf at each place."""
        self.count = len(self.order)
        before = np.append(0, np.cumsum(drawn))
        self.starts = before[tree.starts]
        self.ends = before[tree.starts + tree.sizes]
        """The places of a node run from its start up to its end."""
        self._folded = np.zeros(tree.root + 1, bool)
        for node in self.collapsed:
            self._folded |= _under(tree, node)
        groups = [-1] * (tree.root + 1) if tree.groups is None else [-1] * tree.n + tree.groups.tolist()
        middles: list[float] = ((self.starts + self.ends) / 2).tolist()
        firsts = middles.copy()
        lasts = middles.copy()
        for node, (a, b) in enumerate(tree.pairs(), start=tree.n):
            if node not in self.collapsed:
                firsts[node] = firsts[a] if groups[a] == groups[node] >= 0 else middles[a]
                lasts[node] = lasts[b] if groups[b] == groups[node] >= 0 else middles[b]
                middles[node] = (firsts[node] + lasts[node]) / 2
        self.positions = np.array(middles)
        self._firsts = np.array(firsts)
        self._lasts = np.array(lasts)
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
        opened = (tree.sizes > max(thinnest, 1)) & (self.ends > first) & (self.starts < last)
        opened &= ~self._folded
        merges = np.flatnonzero(opened)
        children = tree.children[merges - tree.n].ravel()
        heights = tree.node_heights[merges]
        at = self.positions[children]
        bars = np.column_stack([heights, at[::2], heights, at[1::2]])
        tips = np.where(opened[children] | self._folded[children], tree.node_heights[children], 0)
        stems = np.column_stack([np.repeat(heights, 2), at, tips, at])
        nodes = np.concatenate([merges, children])
        return Links(np.concatenate([bars, stems]), nodes, np.arange(len(nodes)) >= len(merges))

    def shared(self, nodes: Ints, leaf_labels: Ints) -> Ints:
        """For each node, the label that all its leaves have, or −1 if they differ."""
        labels = leaf_labels[self.tree.order]
        changes = np.cumsum(np.diff(labels, prepend=labels[0]) != 0)
        starts = self.tree.starts[nodes]
        return np.where(changes[starts] == changes[starts + self.tree.sizes[nodes] - 1], labels[starts], -1)

    def runs(self, leaf_labels: Ints) -> Ints:
        """Rows of first position, end and label, for each stretch of leaves with one label."""
        labels = leaf_labels[self.order]
        firsts = np.flatnonzero(np.diff(labels, prepend=labels[0] - 1))
        return np.column_stack([firsts, np.append(firsts[1:], len(labels)), labels[firsts]])

    def collapsed_at(self, place: int) -> int | None:
        return next((node for node in self.collapsed if self.starts[node] <= place < self.ends[node]), None)

    def name_at(self, place: int, leaf_names: Sequence[str]) -> str:
        if (node := self.collapsed_at(place)) is None:
            return leaf_names[int(self.order[place])]
        return f"{self.tree.sizes[node]:,} series" if place == int(self.positions[node]) else ""

    def zoom_to(self, node: int) -> Zoom:
        """The view that a branch fills. A leaf stands for the branch above it."""
        node = int(self.tree.parents[node]) if node < self.tree.n else node
        share = (1.08 * self.tree.reach[node] - self.floor) / (self.top - self.floor)
        width = float(min(share, 1)) or 1.0
        places = max(self.ends[node] - self.starts[node], 1)
        return Zoom.at(1 - width, float(self.starts[node] / self.count), width, float(places / self.count))

    def beside(self, node: int, deeper: int, onward: int) -> int:
        """A step from `node`: to its first child or its parent, or else to its sibling or the next leaf."""
        tree = self.tree
        parent = min(int(tree.parents[node]), tree.root)
        if deeper < 0:
            return parent
        if deeper > 0:
            return node if node < tree.n else int(tree.children[node - tree.n, 0])
        if node < tree.n:
            return int(tree.order[np.clip(tree.starts[node] + onward, 0, tree.n - 1)])
        return int(tree.children[parent - tree.n, max(onward, 0)])

    def bands(self, nodes: Ints) -> Floats:
        """Rows of height, position, height, position: the corners of the bands of tied merges among `nodes`."""
        tree = self.tree
        if tree.ranges is None or tree.groups is None:
            return np.zeros((0, 4))
        nodes = nodes[nodes >= tree.n]
        whole = np.diff(tree.groups, append=-1) != 0  # The last merge of a group spans the others.
        nodes = nodes[(whole & (tree.ranges > 0))[nodes - tree.n]]
        heights = tree.node_heights[nodes]
        return np.column_stack(
            [heights + tree.ranges[nodes - tree.n], self._firsts[nodes], heights, self._lasts[nodes]]
        )


def _under(tree: Tree, node: int) -> Bools:
    """Which nodes are `node` or lie under it."""
    ends = tree.starts + tree.sizes
    return np.asarray((tree.starts >= tree.starts[node]) & (ends <= ends[node]))


def _outermost(tree: Tree, nodes: Sequence[int]) -> tuple[int, ...]:
    kept: list[int] = []
    for node in sorted(nodes, reverse=True):
        if tree.n <= node < tree.root and not any(_under(tree, outer)[node] for outer in kept):
            kept.append(node)
    return tuple(kept)


def _drawn_places(tree: Tree, collapsed: Sequence[int]) -> Bools:
    """Which leaves, in leaf order, have a place. Those of a collapsed branch are evenly spaced."""
    drawn = np.ones(tree.n, bool)
    room = max(1, round(COLLAPSED_SHARE * (tree.n - tree.sizes[list(collapsed)].sum())))
    for node in collapsed:
        start = tree.starts[node]
        size = tree.sizes[node]
        drawn[start : start + size] = False
        drawn[start + ((np.arange(room) + 0.5) * size / room).astype(np.int64)] = True
    return drawn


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


def arranged(analysis: Analysis, display: Display) -> TreeLayout:
    """The layout with the branches that the user has flipped and collapsed. The latest is kept."""
    if not display.flipped and not display.collapsed:
        return layout_of(analysis)
    latest = _latest_arrangement(analysis)
    key = display.flipped, display.collapsed
    if (layout := latest.get(key)) is None:
        tree = analysis.tree
        flips = np.isin(np.arange(tree.n, tree.root + 1), display.flipped)
        layout = TreeLayout(tree.flipped(flips), display.collapsed)
        latest.clear()
        latest[key] = layout
    return layout


@memoised
def _latest_arrangement(analysis: Analysis) -> dict[object, TreeLayout]:
    return {}


@memoised
def facing_layouts(comparison: Comparison) -> tuple[TreeLayout, TreeLayout]:
    first, second = comparison.trees
    return TreeLayout(first), TreeLayout(second)


@memoised
def longest_names(analysis: Analysis) -> list[str]:
    """Some of the longest names, but not the few very longest, to size a column by."""
    names = sorted(analysis.leaf_names, key=len)
    return names[: len(names) - len(names) // 25][-8:]
