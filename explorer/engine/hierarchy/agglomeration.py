"""Joining the closest clusters under any definition of their distance, in pairs or all ties at once."""

from typing import Protocol

import numpy as np

from explorer.engine.core.arrays import NO_ROWS, Floats, Ints
from explorer.engine.core.errors import InputError
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import TIE, first_least
from explorer.engine.hierarchy.tree import Tree


class Clusters(Protocol):
    """The clusters so far, at first one for each leaf. Each goes by the number of one of its leaves."""

    def apart(self, a: int, others: Ints) -> Floats:
        """The linkage's distance from `a` to each of `others`."""

    def join(self, a: int, b: int, parts: int) -> None:
        """Add `b` to `a`, which so far holds `parts` of the clusters that are joining at once."""


def too_large() -> InputError:
    return InputError(
        "The distances are too large to compute a tree from. Choose a scaling, such as z-score."
    )


class _Forest:
    """A node answers for its distances to later leaves if it is a leaf, and to all earlier nodes if not."""

    def __init__(self, clusters: Clusters, n: int, progress: Progress) -> None:
        self.clusters = clusters
        self.n = n
        self.progress = progress
        self.live = np.arange(2 * n - 1) < n
        self.names = np.arange(2 * n - 1)
        self.bounds = np.where(self.live, -np.inf, np.inf)
        self.partners = np.full(2 * n - 1, -1)  # The root is never live while there is work to do.
        self.children: list[tuple[int, int]] = []

    def apart(self, node: int, others: Ints) -> Floats:
        self.progress.check()
        return self.clusters.apart(self.names[node], self.names[others])

    def scan(self, node: int) -> tuple[Ints, Floats]:
        """The nodes that `node` answers for, and its distances to them. Its bound becomes exact."""
        first, last = (node + 1, self.n) if node < self.n else (0, node)
        others = first + np.flatnonzero(self.live[first:last])
        row = self.apart(node, others)
        self.bounds[node] = np.inf
        if len(others):
            nearest = first_least(row)
            self.bounds[node] = row[nearest]
            self.partners[node] = others[nearest]
        return others, row

    def closest(self) -> tuple[int, int, float]:
        while True:
            node = int(self.bounds.argmin())
            if not self.bounds[node] < np.inf:
                raise too_large()
            if self.live[self.partners[node]]:
                node = self._among_ties(node)
            if self.live[self.partners[node]]:
                return node, int(self.partners[node]), float(self.bounds[node])
            self.scan(node)

    def _among_ties(self, least: int) -> int:
        """The earliest node wins, except at 0, where the newest cluster goes on growing."""
        newest = self.n + len(self.children) - 1
        if self.children and self.bounds[least] == self.bounds[newest] == 0:
            return newest
        return first_least(self.bounds[: least + 1])

    def join(self, a: int, b: int, parts: int) -> int:
        new = self.n + len(self.children)
        self.clusters.join(self.names[a], self.names[b], parts)
        self.children.append((a, b))
        self.live[a] = self.live[b] = False
        self.bounds[a] = self.bounds[b] = np.inf
        self.live[new] = True
        self.bounds[new] = -np.inf
        self.names[new] = self.names[a]
        self.progress.update(1 - (1 - len(self.children) / (self.n - 1)) ** 2)
        return new

    def tied(self, limit: float) -> list[Ints]:
        """The sets of nodes that are chained together by distances up to `limit`."""
        labels = np.arange(len(self.live))
        touched = np.zeros(len(self.live), np.bool_)
        for node in np.flatnonzero(self.bounds <= limit).tolist():
            others, row = self.scan(node)
            near = np.append(others[row <= limit], node)
            if len(near) > 1:
                touched[near] = True
                met = np.flatnonzero(touched)
                labels[met[np.isin(labels[met], labels[near], kind="table")]] = labels[near].min()
        met = np.flatnonzero(touched)
        met = met[np.argsort(labels[met], kind="stable")]
        return np.split(met, np.flatnonzero(np.diff(labels[met])) + 1)

    def lined_up(self, nodes: Ints) -> tuple[list[int], float]:
        """`nodes`, each followed by the nearest to those before it, and the largest distance among them."""
        line = [int(nodes[0])]
        rest = nodes[1:]
        gaps = np.full(len(nodes) - 1, np.inf)
        widest = -np.inf
        while len(rest):
            row = self.apart(line[-1], rest)
            gaps = np.minimum(gaps, row)
            widest = max(widest, row.max())
            nearest = first_least(gaps)
            line.append(int(rest[nearest]))
            rest = np.delete(rest, nearest)
            gaps = np.delete(gaps, nearest)
        return line, widest


def join_pairs(clusters: Clusters, n: int, progress: Progress, copies: Ints = NO_ROWS) -> Tree:
    """`copies` are pairs of an original and a copy of it, which join before any others."""
    forest = _Forest(clusters, n, progress)
    heights = np.zeros(n - 1)
    grown: dict[int, int] = {}
    for original, copy in copies.tolist():
        grown[original] = forest.join(grown.get(original, original), copy, 1)
    for merge in range(len(copies), n - 1):
        a, b, heights[merge] = forest.closest()
        forest.join(a, b, 1)
    return Tree(np.sort(forest.children), heights)


def join_ties(clusters: Clusters, n: int, progress: Progress) -> Tree:
    forest = _Forest(clusters, n, progress)
    levels: list[tuple[float, float, int]] = []
    while len(forest.children) < n - 1:
        *_, height = forest.closest()
        for nodes in forest.tied(height + abs(height) * TIE):
            line, widest = forest.lined_up(nodes) if len(nodes) > 2 else (nodes.tolist(), height)
            node = line[0]
            for parts, part in enumerate(line[1:], 1):
                node = forest.join(node, part, parts)
            levels.append((height, widest - height, len(line) - 1))
    heights, ranges, counts = map(np.array, zip(*levels, strict=True))
    groups = np.repeat(np.arange(len(levels)), counts)
    return Tree(np.sort(forest.children), heights[groups], groups, ranges[groups])
