"""Single linkage, from a minimum spanning tree.

Each round links every object to its nearest neighbour and shrinks the linked groups to one object each
(Borůvka), so the distances are only ever read along their rows.
"""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count, row_starts, side_of
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.hierarchy.agglomeration import too_large
from explorer.engine.hierarchy.pairs import pieces
from explorer.engine.hierarchy.tree import Tree


@kernel()
def _find_nearest(
    distances: Floats, starts: Ints, first: int, last: int, gaps: Floats, nearest: Ints
) -> None:
    n = len(starts)
    for i in range(first, last):
        row, theirs = distances[starts[i] + i + 1 : starts[i] + n], gaps[i + 1 :]
        gap = gaps[i]
        for j in range(len(row)):
            if row[j] < theirs[j]:
                theirs[j], nearest[i + 1 + j] = row[j], i
            if row[j] < gap:
                gap, nearest[i] = row[j], i + 1 + j
        gaps[i] = gap


@kernel()
def _shrink(distances: Floats, starts: Ints, rows: Ints, labels: Ints, groups: int, out: Floats) -> None:
    """Lower the distances between groups in `out` to those in `rows`, which are sorted by group."""
    n = len(starts)
    to_object, to_group = np.full(n, np.inf), np.full(groups, np.inf)
    for r in range(len(rows)):
        i = rows[r]
        row, least = distances[starts[i] + i + 1 : starts[i] + n], to_object[i + 1 :]
        for j in range(len(row)):
            least[j] = row[j] if row[j] < least[j] else least[j]
        if r + 1 < len(rows) and labels[rows[r + 1]] == labels[i]:
            continue
        for j in range(n):
            group = np.uint64(labels[j])
            to_group[group], to_object[j] = min(to_group[group], to_object[j]), np.inf
        for other in range(groups):
            low, high = min(other, labels[i]), max(other, labels[i])
            if low < high:
                at = low * (2 * groups - low - 3) // 2 + high - 1
                out[at] = min(out[at], to_group[other])
            to_group[other] = np.inf


def single_tree(distances: Floats, progress: Progress) -> Tree:
    total = side_of(distances)
    leaves, links, heights = np.arange(total), [], []
    while (n := len(leaves)) > 1:
        objects, starts = np.arange(n), row_starts(n)
        gaps, nearest = np.full(n, np.inf), np.zeros(n, np.int64)
        for rows in pieces(n, n, progress):
            _find_nearest(distances, starts, rows.start, rows.stop, gaps, nearest)
        if gaps.max() == np.inf:
            raise too_large()
        # A group's closest pair stands for it: whoever links outwards has been joined to that pair by then.
        cores = (nearest[nearest] == objects) & (objects < nearest)
        links.append(np.column_stack([leaves, leaves[nearest]])[~cores])
        heights.append(gaps[~cores])
        nearest[cores] = objects[cores]
        while not cores[nearest].all():
            nearest = nearest[nearest]
        labels, leaves = np.cumsum(cores)[nearest] - 1, leaves[cores]
        progress.update(1 - n / total / 2)
        if len(leaves) > 1:
            by_group, shrunk = np.argsort(labels, kind="stable"), np.empty(pair_count(len(leaves)))
            for piece in pieces(len(shrunk), 1, progress):
                shrunk[piece] = np.inf
            for rows in pieces(n, n, progress):
                _shrink(distances, starts, by_group[rows], labels, len(leaves), shrunk)
            distances = shrunk
    return _linked(np.concatenate(links), np.concatenate(heights))


def _linked(links: Ints, heights: Floats) -> Tree:
    """The tree that results from joining pairs of leaves, the lowest first."""
    n, order = len(heights) + 1, np.argsort(heights, kind="stable")
    above = list(range(2 * n - 1))

    def top(node: int) -> int:
        while above[node] != node:
            above[node] = above[above[node]]
            node = above[node]
        return node

    children = []
    for node, (i, j) in enumerate(links[order].tolist(), n):
        a, b = top(i), top(j)
        above[a] = above[b] = node
        children.append((a, b))
    return Tree(np.sort(children), heights[order])
