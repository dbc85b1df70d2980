"""Single linkage, from a minimum spanning tree.

Each round links every object to its nearest neighbour and shrinks the linked groups to one object each
(Borůvka), so the distances are only ever read along their rows.
"""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count, row_starts
from explorer.engine.core.distances import Distances
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import GRID_BITS, on_grid
from explorer.engine.hierarchy.agglomeration import too_large
from explorer.engine.hierarchy.pairs import pieces
from explorer.engine.hierarchy.tree import Tree


@kernel()
def _find_nearest(bits: Ints, starts: Ints, first: int, last: int, keys: Ints, nearest: Ints) -> None:
    """Distances are compared by their `bits` as `on_grid` rounds them: a tolerance could link a circle."""
    n = len(starts)
    for i in range(first, last):
        row = bits[starts[i] + i + 1 : starts[i] + n]
        theirs = keys[i + 1 :]
        least = keys[i]
        for j in range(len(row)):
            key = (row[j] + (1 << GRID_BITS - 1)) >> GRID_BITS
            if key < theirs[j]:
                theirs[j] = key
                nearest[i + 1 + j] = i
            if key < least:
                least = key
                nearest[i] = i + 1 + j
        keys[i] = least


@kernel()
def _shrink(distances: Floats, starts: Ints, rows: Ints, labels: Ints, groups: int, out: Floats) -> None:
    """Lower the distances between groups in `out` to those in `rows`, which are sorted by group."""
    n = len(starts)
    to_object = np.full(n, np.inf)
    to_group = np.full(groups, np.inf)
    for r in range(len(rows)):
        i = rows[r]
        row = distances[starts[i] + i + 1 : starts[i] + n]
        least = to_object[i + 1 :]
        for j in range(len(row)):
            least[j] = row[j] if row[j] < least[j] else least[j]
        if r + 1 < len(rows) and labels[rows[r + 1]] == labels[i]:
            continue
        for j in range(n):
            group = np.uint64(labels[j])
            to_group[group] = min(to_group[group], to_object[j])
            to_object[j] = np.inf
        for other in range(groups):
            low = min(other, labels[i])
            high = max(other, labels[i])
            if low < high:
                at = low * (2 * groups - low - 3) // 2 + high - 1
                out[at] = min(out[at], to_group[other])
            to_group[other] = np.inf


def single_tree(distances: Distances, progress: Progress) -> Tree:
    total = distances.n
    condensed = distances.condensed()
    leaves = np.arange(total)
    links = []
    heights = []
    while (n := len(leaves)) > 1:
        objects = np.arange(n)
        starts = row_starts(n)
        keys = np.full(n, np.iinfo(np.int64).max)
        nearest = np.zeros(n, np.int64)
        for rows in pieces(n, n, progress):
            _find_nearest(condensed.view(np.int64), starts, rows.start, rows.stop, keys, nearest)
        gaps = condensed[starts[np.minimum(objects, nearest)] + np.maximum(objects, nearest)]
        if gaps.max() == np.inf:
            raise too_large()
        # A group's closest pair stands for it: whoever links outwards has been joined to that pair by then.
        cores = (nearest[nearest] == objects) & (objects < nearest)
        links.append(np.column_stack([leaves, leaves[nearest]])[~cores])
        heights.append(gaps[~cores])
        nearest[cores] = objects[cores]
        while not cores[nearest].all():
            nearest = nearest[nearest]
        labels = np.cumsum(cores)[nearest] - 1
        leaves = leaves[cores]
        progress.update(1 - n / total / 2)
        if len(leaves) > 1:
            by_group = np.argsort(labels, kind="stable")
            shrunk = np.empty(pair_count(len(leaves)))
            for piece in pieces(len(shrunk), 1, progress):
                shrunk[piece] = np.inf
            for rows in pieces(n, n, progress):
                _shrink(condensed, starts, by_group[rows], labels, len(leaves), shrunk)
            condensed = shrunk
    return linked_tree(np.concatenate(links), np.concatenate(heights))


def linked_tree(links: Ints, heights: Floats) -> Tree:
    """The tree that results from joining pairs of leaves, the lowest first."""
    order = np.argsort(on_grid(heights), kind="stable")
    children = links[order]
    _name_sides(children, np.arange(2 * len(links) + 1))
    return Tree(np.sort(children), heights[order])


@kernel(_nrt=False)
def _name_sides(links: Ints, above: Ints) -> None:
    """Replace each leaf by the highest node over it when its link is made. `above` starts as each node itself."""
    for merge in range(len(links)):
        for side in range(2):
            node = links[merge, side]
            while above[node] != node:
                above[node] = above[above[node]]
                node = above[node]
            links[merge, side] = node
            above[node] = len(links) + 1 + merge
