"""A tree with all that it was made from: what the stages give, and what a project stores of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Ints
from explorer.engine.core.distances import Distances
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare import Prepared
from explorer.engine.hierarchy import LINKAGES, Linkage
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics import Metric
from explorer.engine.model.spec import Spec


@dataclass(frozen=True, eq=False)
class StoredTree:
    """The slow parts of an analysis, as a project file holds them. They serve any spec with the same merges."""

    spec: Spec
    leaf_rows: Ints
    tree: Tree
    assigned_leaves: Ints
    distances: Distances | None = None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LinkedData:
    """Rows count the series of `data` in their own order. Leaves count those in the tree, by `ranking`."""

    source: Dataset
    data: Dataset
    spec: Spec
    """Complete, and with no cut of its own."""
    prepared: Prepared
    leaf_rows: Ints
    """The series of each leaf: all of them, unless some were left out or a sample was drawn."""
    leaf_distances: Distances
    tree: Tree
    assigned_leaves: Ints
    """For each series, the leaf whose cluster it takes: its own, its nearest in a sample, or −1 if left out."""

    @property
    def approximate(self) -> bool:
        """Whether the tree is of a sample."""
        return self.tree.n < len(self.prepared.rows)

    @property
    def metric(self) -> Metric:
        return self.spec.measure

    @property
    def linkage(self) -> Linkage:
        return LINKAGES[self.spec.linkage]

    @property
    def stored(self) -> StoredTree:
        return StoredTree(self.spec, self.leaf_rows, self.tree, self.assigned_leaves)

    @cached_property
    def leaves(self) -> Ints:
        """For each series, its leaf, or −1."""
        leaves = np.full(len(self.data), -1)
        leaves[self.leaf_rows] = np.arange(self.tree.n)
        return leaves

    @cached_property
    def leaf_names(self) -> list[str]:
        return [self.data.names[row] for row in self.leaf_rows.tolist()]

    @cached_property
    def node_numbers(self) -> Ints:
        """For each node of `tree`, its number in `linkage_matrix`."""
        return node_numbers(self.leaf_rows)

    def leaves_of(self, rows: Ints) -> Ints:
        """The leaves of those of the series `rows` that are in the tree."""
        leaves = self.leaves[rows]
        return leaves[leaves >= 0]


def node_numbers(leaf_rows: Ints) -> Ints:
    """For each node of a tree of these series, its number as SciPy has it: the leaves count by their rows."""
    numbers = np.arange(2 * len(leaf_rows) - 1)
    numbers[np.argsort(leaf_rows)] = np.arange(len(leaf_rows))
    return numbers
