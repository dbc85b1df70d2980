"""Silhouettes and medoids, all from one quantity: the summed distance from an object to a cluster."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.tree import Tree

STORED_LEVELS = 256
"""Cuts into at most this many clusters are scored from stored sums, at a cost of n × k."""

BANDS = ((0.70, "strong structure"), (0.50, "reasonable structure"), (0.25, "weak structure"))


def silhouette_band(mean: float) -> str:
    if np.isnan(mean):
        return "not defined"
    return next((words for floor, words in BANDS if mean > floor), "no clear structure")


@dataclass(frozen=True, eq=False)
class Scores:
    """For each object. Labels count from 1; an object labelled 0 takes no part and scores NaN."""

    labels: Ints
    own: Floats
    """Mean distance to the rest of its cluster; 0 for a lone member."""
    other: Floats
    """Mean distance to the nearest other cluster."""
    neighbours: Ints
    """The label of that cluster, or 0 if there is none."""

    @cached_property
    def silhouettes(self) -> Floats:
        sizes = np.bincount(self.labels)
        if not 1 < len(sizes) - 1 < sizes[1:].sum():
            return np.full(len(self.labels), np.nan)
        scale = np.maximum(self.own, self.other)
        scored = (scale > 0) & (sizes[self.labels] > 1)
        widths = np.divide(self.other - self.own, scale, out=np.zeros(len(scale)), where=scored)
        return np.where(self.labels > 0, widths, np.nan)

    @cached_property
    def mean(self) -> float:
        return float(self.silhouettes[self.labels > 0].mean()) if self.labels.any() else np.nan


@kernel()
def _compare(
    sums: Floats, rows: Ints, sizes: Ints, labels: Ints, own: Floats, other: Floats, neighbours: Ints
) -> None:
    """Cluster c has its sums in `sums[rows[c]]`. The outputs start at 0, infinity and 0."""
    for c in range(1, len(sizes)):
        row = sums[rows[c]]
        share = 1.0 / sizes[c]
        for i in range(len(labels)):
            mean = row[i] * share
            nearer = (mean < other[i]) & (labels[i] != c)
            other[i] = mean if nearer else other[i]
            neighbours[i] = c if nearer else neighbours[i]
    for i in range(len(labels)):
        if labels[i] > 0 and sizes[labels[i]] > 1:
            own[i] = sums[rows[labels[i]], i] / (sizes[labels[i]] - 1)


def _blank(labels: Ints) -> Scores:
    n = len(labels)
    return Scores(labels, np.zeros(n), np.full(n, np.inf), np.zeros(n, np.int64))


def _blocks(n: int, width: int) -> list[slice]:
    return [slice(first, min(first + width, n)) for first in range(0, n, width)]


def score(distances: Distances, labels: Ints, progress: Progress) -> Scores:
    """Score any labelling by 0 and 1 to k, in one pass over the distances."""
    scores = _blank(labels)
    sizes = np.bincount(labels)

    def fill(block: slice) -> None:
        outputs = scores.own[block], scores.other[block], scores.neighbours[block]
        _compare(distances.cluster_sums(labels, block), np.arange(len(sizes)), sizes, labels[block], *outputs)

    progress.map(fill, _blocks(len(labels), 112))
    return scores


class NodeSums:
    """The summed distance from every leaf to each node near the top of a tree."""

    def __init__(self, tree: Tree, distances: Distances, progress: Progress) -> None:
        self.tree = tree
        self.levels = levels = min(tree.n, STORED_LEVELS)
        nodes = tree.nodes_at(levels)
        merges = np.arange(2 * tree.n - levels, tree.root + 1)
        self._rows = np.zeros(tree.root + 1, np.int64)  # Row 0 stands for "not stored".
        self._rows[np.concatenate([nodes, merges])] = np.arange(1, 2 * levels)
        self._sums = np.empty((2 * levels, tree.n))
        labels = tree.labels(nodes)

        def fill(block: slice) -> None:
            self._sums[: levels + 1, block] = distances.cluster_sums(labels, block)

        progress.map(fill, _blocks(tree.n, 240))
        for node in merges:
            first, second = self._rows[tree.children[node - tree.n]]
            np.add(self._sums[first], self._sums[second], out=self._sums[self._rows[node]])

    def covers(self, nodes: Ints) -> bool:
        return bool(self._rows[nodes].all())

    def score(self, nodes: Ints) -> Scores:
        """Score the cut into `nodes`, which must be covered."""
        scores = _blank(self.tree.labels(nodes))
        rows = np.append(0, self._rows[nodes])
        sizes = np.append(0, self.tree.sizes[nodes])
        _compare(self._sums, rows, sizes, scores.labels, scores.own, scores.other, scores.neighbours)
        return scores

    def curve(self, progress: Progress, k_max: int = STORED_LEVELS) -> Floats:
        """The mean silhouette by k, up to `k_max` or the stored levels. It is NaN at 0, 1 and n."""
        counts = range(1, min(k_max, self.levels) + 1)
        return np.array([np.nan, *progress.map(lambda k: self.score(self.tree.nodes_at(k)).mean, counts)])
