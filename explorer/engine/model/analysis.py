"""A finished tree, with all that is needed to cut and judge it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.notes import Note
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Number, find
from explorer.engine.data.dataset import Dataset
from explorer.engine.data.prepare.draft import Prepared
from explorer.engine.hierarchy import LINKAGES, build_tree
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.model.partition import Cut, Partition, in_leaf_order, node_colours
from explorer.engine.model.spec import Settings
from explorer.engine.summaries.tree_layout import TreeLayout
from explorer.engine.validity import RULES
from explorer.engine.validity.assessment import STRONG
from explorer.engine.validity.evidence import Evidence
from explorer.engine.validity.silhouette import STORED_LEVELS, NodeSums

MIN_SIZE = Number(
    "min_size", "Smallest cluster", "Set smaller clusters aside as outliers.", 1, 1, 10**6, True
)
DYNAMIC = Number(
    "dynamic", "Dynamic cut", "Cut each branch at its own height; 4 splits most finely.", 1, 0, 4, True
)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    data: Dataset
    settings: Settings
    prepared: Prepared
    rows: Ints
    """The series of each leaf, ascending: all of them, unless some were left out or a sample was drawn."""
    distances: Floats
    """Condensed, among `rows`."""
    tree: Tree
    assigned_leaves: Ints
    """For each series, the leaf whose cluster it takes: its own, its prototype's, or −1 if left out."""
    _sums: list[NodeSums] = field(default_factory=list, init=False)

    def __repr__(self) -> str:
        return f"<Analysis of {self.tree.n:,} series: {self.settings.keywords}>"

    @property
    def linkage_matrix(self) -> Floats:
        return self.tree.linkage_matrix

    @property
    def sums(self) -> NodeSums:
        return self.summed(Progress())

    def summed(self, progress: Progress) -> NodeSums:
        """What silhouettes are read from. The first call takes a pass over the distances."""
        if not self._sums:
            progress.stage("Silhouettes")
            self._sums.append(NodeSums(self.tree, self.distances, progress))
        return self._sums[0]

    @property
    def approximate(self) -> bool:
        return len(self.rows) < len(self.prepared.rows)

    @property
    def notes(self) -> tuple[Note, ...]:
        if not self.approximate:
            return self.prepared.notes
        text = (
            f"Approximate: the tree is of a sample of {len(self.rows):,} series, and the other "
            f"{len(self.prepared.rows) - len(self.rows):,} follow their nearest of "
            f"{min(self.tree.n, STORED_LEVELS)} prototypes"
        )
        return Note(text, remedy=("Make it exact", "sample", 0)), *self.prepared.notes

    @cached_property
    def leaves(self) -> Ints:
        """For each series, its leaf, or −1."""
        leaves = np.full(len(self.data), -1)
        leaves[self.rows] = np.arange(len(self.rows))
        return leaves

    @cached_property
    def leaf_names(self) -> list[str]:
        return [self.data.names[row] for row in self.rows.tolist()]

    @cached_property
    def longest_names(self) -> tuple[list[str], list[str]]:
        """Some of the longest names, to size a column by: without the few very longest, and with them."""
        names = sorted(self.leaf_names, key=len)
        return names[: len(names) - len(names) // 25][-8:], names[-50:]

    def leaves_of(self, rows: Ints) -> Ints:
        """The leaves of those of the series `rows` that are in the tree."""
        leaves = self.leaves[rows]
        return leaves[leaves >= 0]

    def places(self, rows: Ints) -> Ints:
        """Where the series `rows` stand among the prepared series."""
        return np.searchsorted(self.prepared.rows, rows)

    @cached_property
    def fingerprints(self) -> NDArray[np.uint64]:
        """A scrambled form of each series' row number. Project files rely on it never changing."""
        mixed = np.arange(1, len(self.data) + 1, dtype=np.uint64)
        for _ in range(3):
            mixed *= np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> 29
        return mixed

    @cached_property
    def node_colours(self) -> Ints:
        return node_colours(self.tree)

    @cached_property
    def layout(self) -> TreeLayout:
        return TreeLayout(self.tree)

    @cached_property
    def evidence(self) -> Evidence:
        scaled, points = self.prepared.scaled, None
        if scaled is not None and self.settings.metric.key == "euclidean":
            points = scaled.series.block[self.places(self.rows)].reshape(self.tree.n, -1)
        linkage, values = self.settings.linkage, self.settings.linkage_values
        if (
            linkage.needs_series
        ):  # Simulated data has only distances, for which centroids are the counterpart.
            linkage, values = LINKAGES["centroid"], {}

        def recluster(distances: Floats, progress: Progress) -> Tree:
            return build_tree(distances, linkage, values, progress)

        return Evidence(self.tree, self.distances, self.sums, points, recluster)

    @property
    def small(self) -> bool:
        """Whether a pass over its distances or its series takes only a millisecond or so."""
        scaled = self.prepared.scaled
        return len(self.data) <= 500 and (scaled is None or scaled.series.values.size <= 200_000)

    @cached_property
    def silhouette_curve(self) -> Floats:
        """The mean silhouette by k, for the first few dozen."""
        return self.sums.curve(Progress(1), 30)

    @cached_property
    def suggested_k(self) -> int:
        """The finest cut whose silhouette is near the best. The best alone is nearly always at k = 2."""
        means = np.nan_to_num(
            self.sums.curve(Progress(1), min(10, math.ceil(math.sqrt(self.tree.n)))), nan=-1
        )
        if means.max() <= 0:
            return self.tree.attainable(2)
        near = 0.75 if means.max() <= STRONG else 1.0  # Strong structure speaks for itself.
        return self.tree.attainable(int(np.flatnonzero(means >= near * means.max())[-1]))

    def cut(
        self,
        k: int | str | None = None,
        *,
        height: float | None = None,
        nodes: Sequence[int] | None = None,
        dynamic: int | None = None,
        min_size: int = 1,
        progress: Progress | None = None,
    ) -> Partition:
        """Cut into `k` clusters (or where the rule of that name says), at a `height`, into the branches
        `nodes`, or dynamically. With none of them, cut at `suggested_k`. Clusters of fewer than `min_size`
        leaves are left unassigned.
        """
        tree, progress = self.tree, progress or Progress()
        if sum(way is not None for way in (k, height, nodes, dynamic)) > 1:
            raise InputError("Give only one of k, height, nodes and dynamic.")
        rest = {"min_size": int(MIN_SIZE.parse(min_size))} if min_size != 1 else {}
        if dynamic is not None:
            from explorer.engine.hierarchy.dynamic import dynamic_cut

            depth, least = int(DYNAMIC.parse(dynamic)), rest.get("min_size", max(2, min(20, tree.n // 15)))
            labels = dynamic_cut(tree, self.distances, progress, min_size=least, depth=depth)
            return Partition(self, in_leaf_order(tree, labels), {"dynamic": depth, "min_size": least})
        if nodes is not None:
            return Cut(self, self._covering(nodes), {"nodes": [int(node) for node in nodes], **rest})
        if height is not None:
            if not 0 <= height < np.inf:
                raise InputError(f"The height must be a number from 0 upwards, not {height}.")
            return Cut(self, tree.nodes_below(height), {"height": float(height), **rest})
        count = tree.attainable(self._count(k, progress))
        return Cut(self, tree.nodes_at(count), {"k": count, **rest})

    def indices(self, k_max: int = 10) -> Any:
        """A pandas DataFrame with a row for each k from 2 and a column for each validity index."""
        return self.evidence.table(k_max, Progress())

    def _count(self, k: int | str | None, progress: Progress) -> int:
        if k is None:
            return self.suggested_k
        if isinstance(k, str) and k[:1].isalpha():
            rule = find(RULES, k, "rule for k")
            if (picked := self.evidence.pick(rule.key, progress)) is None:
                raise InputError(f'The rule "{rule.label}" picks no k for this tree. Give a number instead.')
            return picked
        return int(Number("k", "The number of clusters", "", 1, 1, self.tree.n, whole=True).parse(k))

    def _covering(self, nodes: Sequence[int]) -> Ints:
        tree, branches = self.tree, np.array(nodes, np.int64)
        if len(branches) and ((branches >= 0) & (branches <= tree.root)).all():
            branches = branches[np.argsort(tree.starts[branches])]
            if np.array_equal(
                np.append(tree.starts[branches], tree.n), np.append(0, tree.sizes[branches].cumsum())
            ):
                return branches
        raise InputError("The nodes of a cut must be branches of the tree that hold every leaf once.")
