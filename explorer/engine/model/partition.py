"""Groupings of the series: any partition, and the cuts of a tree."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import TIE, Tree
from explorer.engine.validity.silhouette import Scores, score

if TYPE_CHECKING:
    from explorer.engine.model.analysis import Analysis

PALETTE = 12
"""The number of cluster colours that a theme has."""

Recipe = Mapping[str, Any]
"""The keywords of `Analysis.cut` that give a partition. Undo and project files store this."""


class Partition:
    """A cluster number for each series, counted from 1, with 0 for the unassigned."""

    def __init__(self, analysis: "Analysis", leaf_labels: Ints, recipe: Recipe) -> None:
        self.analysis, self.leaf_labels, self.recipe = analysis, leaf_labels, recipe
        self.k = int(leaf_labels.max())
        self._scores: Scores | None = None

    @cached_property
    def labels(self) -> Ints:
        """In input order."""
        return np.append(self.leaf_labels, 0)[self.analysis.assigned_leaves]

    @cached_property
    def silhouettes(self) -> Floats:
        """In input order. NaN for series outside the tree or unassigned, and at k = 1 and k = n."""
        return np.append(self.scores.silhouettes, np.nan)[self.analysis.leaves]

    @cached_property
    def sizes(self) -> Ints:
        """By label: entry 0 counts the unassigned."""
        return np.bincount(self.labels, minlength=self.k + 1)

    @cached_property
    def keys(self) -> list[int]:
        """By label: a number that depends only on who the members are, so names and plots can follow them."""
        sums = np.zeros(self.k + 1, np.uint64)
        np.add.at(sums, self.labels, self.analysis.fingerprints)
        keys: list[int] = (sums >> 11).tolist()
        return keys

    @cached_property
    def colours(self) -> Ints:
        """By label: a place in the palette, and −1 for the unassigned."""
        return np.arange(-1, self.k)

    @property
    def caveat(self) -> str:
        """Why no height gives this cut, where that needs saying."""
        return ""

    def members(self, label: int) -> Ints:
        return np.flatnonzero(self.labels == label)

    @property
    def scores_at_hand(self) -> bool:
        """Whether `scores` is quick enough for the thread that draws."""
        return self._scores is not None or self.analysis.tree.n <= 500

    @property
    def scores(self) -> Scores:
        return self.score(Progress())

    def score(self, progress: Progress) -> Scores:
        if self._scores is None:
            self._scores = self._score(progress)
        return self._scores

    def _score(self, progress: Progress) -> Scores:
        return score(self.analysis.distances, self.leaf_labels, progress)

    @cached_property
    def mean_silhouettes(self) -> Floats:
        """By label."""
        totals = np.bincount(self.leaf_labels, self.scores.silhouettes)
        return np.asarray(totals / np.maximum(np.bincount(self.leaf_labels), 1))

    def medoid(self, label: int) -> int:
        """The series with the least summed distance to the rest of its cluster."""
        return int(self.analysis.rows[np.where(self.leaf_labels == label, self.scores.own, np.inf).argmin()])


class Cut(Partition):
    """A partition whose clusters are branches of the tree, numbered in leaf order."""

    def __init__(self, analysis: "Analysis", branches: Ints, recipe: Recipe) -> None:
        self.branches = branches
        """Nodes that cover all leaves: the clusters, and those set aside as too small."""
        self.nodes = branches[analysis.tree.sizes[branches] >= recipe.get("min_size", 1)]
        super().__init__(analysis, analysis.tree.labels(self.nodes), recipe)

    @cached_property
    def colours(self) -> Ints:
        return np.append(-1, self.analysis.node_colours[self.nodes])

    @cached_property
    def bounds(self) -> tuple[float, float]:
        """The highest merge that the cut applies, and the lowest that it does not."""
        tree = self.analysis.tree
        reach = np.append(tree.reach, np.inf)
        return float(reach[self.branches].max()), float(reach[tree.parents[self.branches]].min())

    @cached_property
    def height(self) -> float | None:
        """A height that gives this cut, if one does."""
        low, high = self.bounds
        if "height" in self.recipe:
            return float(self.recipe["height"])
        if high <= low * (1 + TIE):
            return None
        return (low + high) / 2 if np.isfinite(high) else low * 1.025

    @property
    def caveat(self) -> str:
        tree = self.analysis.tree
        if self.height is not None:
            return ""
        if "nodes" in self.recipe:
            return "Cut by hand, so no one height gives these clusters."
        if tree.inversions[tree.n - len(self.branches) :].any() and np.isfinite(self.bounds[1]):
            next_height = tree.heights[tree.n - len(self.branches) :].min()
            if next_height < self.bounds[0] * (1 - TIE):
                return "An inversion leaves no height for this cut: a later merge lies lower than an earlier one."
        return "This cut splits a tie: several merges have the same height, and their order decided."

    @property
    def scores_at_hand(self) -> bool:
        return super().scores_at_hand or self.analysis.sums.covers(self.nodes)

    def _score(self, progress: Progress) -> Scores:
        sums = self.analysis.summed(progress)
        return sums.score(self.nodes) if sums.covers(self.nodes) else super()._score(progress)

    def with_branch(self, node: int) -> Recipe:
        """The cut in which `node` is one cluster: what lies under it merges, and a cluster above it splits."""
        return self._by_hand([*self._around(node), node])

    def with_split(self, node: int) -> Recipe:
        """The cut in which the two sides of `node` are clusters."""
        tree = self.analysis.tree
        return self._by_hand([*self._around(node), *tree.children[node - tree.n].tolist()])

    def _by_hand(self, nodes: list[int]) -> Recipe:
        return {"nodes": sorted(nodes), "min_size": self.recipe.get("min_size", 1)}

    def _around(self, node: int) -> list[int]:
        """Branches that hold all leaves but those of `node`, as like this cut's as can be."""
        tree = self.analysis.tree
        first, last = tree.starts[node], tree.starts[node] + tree.sizes[node]
        starts, ends = tree.starts[self.branches], tree.starts[self.branches] + tree.sizes[self.branches]
        apart = (ends <= first) | (starts >= last)
        nodes: list[int] = self.branches[apart].tolist()
        while tree.sizes[node] < tree.sizes[self.branches[~apart]].sum():
            parent = int(tree.parents[node])
            nodes.append(int(tree.children[parent - tree.n].sum()) - node)
            node = parent
        return nodes


def node_colours(tree: Tree) -> Ints:
    """A colour for each node; modulo `PALETTE` it is a place in the palette.

    At a split the larger part keeps the colour, and the other takes the next that neither neighbour has.
    """
    colours, sizes, starts = [0] * (tree.root + 1), tree.sizes.tolist(), tree.starts.tolist()
    beginning, ending, fresh = (
        {0: 0},
        {tree.n: 0},
        0,
    )  # The colours of the clusters on either side of a position.
    for node, pair in zip(range(tree.root, 0, -1), tree.children[::-1].tolist(), strict=False):
        smaller, larger = sorted(pair, key=lambda child: (sizes[child], -child))
        near = colours[node], ending.get(starts[node], 0), beginning.get(starts[node] + sizes[node], 0)
        fresh += 1
        while fresh >= PALETTE and any((fresh - colour) % PALETTE == 0 for colour in near):
            fresh += 1
        for child, colour in ((larger, colours[node]), (smaller, fresh)):
            colours[child] = beginning[starts[child]] = ending[starts[child] + sizes[child]] = colour
    return np.array(colours)


def in_leaf_order(tree: Tree, labels: Ints) -> Ints:
    """The same grouping, with its clusters numbered as they first appear among the leaves."""
    found, firsts = np.unique(labels[tree.order], return_index=True)
    found = found[np.argsort(firsts)]
    numbers = np.zeros(labels.max() + 1, np.int64)
    numbers[found[found > 0]] = np.arange(1, np.count_nonzero(found) + 1)
    return numbers[labels]
