"""Trees of points, in memory that grows with their number: no matrix of distances is made."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import on_grid
from explorer.engine.hierarchy.agglomeration import too_large
from explorer.engine.hierarchy.single import linked_tree
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics.nearest import NOBODY, nearest_points
from explorer.engine.metrics.profiles import distinct_rows


def originals_among(points: Floats) -> tuple[Ints, Ints, Ints]:
    """The points that copy no earlier one, how often each occurs, and a link from each copy to its original."""
    firsts, kinds = distinct_rows(points + 0.0)
    links = np.column_stack([firsts[kinds], np.arange(len(points))])
    links = links[np.argsort(links[:, 0], kind="stable")]
    originals, counts = np.unique(links[:, 0], return_counts=True)
    return originals, counts, links[links[:, 0] != links[:, 1]]


def _nearest(
    points: Floats, spreads: Floats, parts: Ints, asking: Ints, progress: Progress
) -> tuple[Ints, Floats]:
    """The first of `nearest_points` for each of `asking`, and its cost."""
    nearest = nearest_points(points, 1, progress.quiet(), asking=asking, spreads=spreads, parts=parts)[:, 0]
    if (nearest == NOBODY).any():
        raise too_large()
    squares = np.square(points[asking] - points[nearest]).sum(axis=1)
    return nearest, squares / (spreads[asking] + spreads[nearest])


def ward_tree(points: Floats, progress: Progress) -> Tree:
    """Each round joins all the clusters that are each other's nearest. No join brings a third one nearer."""
    leaves, counts, copies = originals_among(points)
    centres = points[leaves] - points[0]
    sizes = counts.astype(float)
    formed_at = np.zeros(len(leaves))
    nearest = np.full(len(leaves), -1)
    costs = np.zeros(len(leaves))
    links = [copies]
    heights = [np.zeros(len(copies))]
    while len(leaves) > 1:
        everyone = np.arange(len(leaves))
        asking = np.flatnonzero(nearest < 0)
        nearest[asking], costs[asking] = _nearest(centres, 0.5 / sizes, everyone, asking, progress)
        a = np.flatnonzero((nearest[nearest] == everyone) & (everyone < nearest))
        b = nearest[a]
        formed_at[a] = np.max([np.sqrt(costs[a]), formed_at[a], formed_at[b]], axis=0)
        links.append(np.column_stack([leaves[a], leaves[b]]))
        heights.append(formed_at[a])
        sizes[a] += sizes[b]
        centres[a] += (centres[b] - centres[a]) * (sizes[b] / sizes[a])[:, None]
        renumbered = np.cumsum(~np.isin(everyone, b)) - 1
        renumbered[
            np.append(a, b) if len(a) else everyone
        ] = -1  # Ties can leave no pair; then all ask again.
        kept = np.delete(everyone, b)
        nearest = renumbered[nearest[kept]]
        leaves = leaves[kept]
        centres = centres[kept]
        sizes = sizes[kept]
        formed_at = formed_at[kept]
        costs = costs[kept]
        progress.update(1 - (len(leaves) / len(points)) ** 2)
    return linked_tree(np.concatenate(links), np.concatenate(heights))


def spanning_tree(points: Floats, progress: Progress) -> Tree:
    """Single linkage. Each round links every part to the nearest point outside it (Borůvka)."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    leaves, _, copies = originals_among(points)
    points = points[leaves]
    n = len(leaves)
    parts = np.arange(n)
    nearest = np.arange(n)
    squares = np.zeros(n)
    links = [copies]
    heights = [np.zeros(len(copies))]
    while (count := parts.max() + 1) > 1:
        known = parts[nearest] != parts
        best = np.full(count, np.inf)
        np.minimum.at(best, parts[known], squares[known])
        asking = np.flatnonzero(~known & (on_grid(squares) <= on_grid(best)[parts]))
        nearest[asking], squares[asking] = _nearest(points, np.full(n, 0.5), parts, asking, progress)
        starts = np.flatnonzero(parts[nearest] != parts)
        pairs = np.sort(np.column_stack([starts, nearest[starts]]))
        numbers = pairs[:, 0] * n + pairs[:, 1]
        order = np.lexsort((numbers, on_grid(squares[starts]), parts[starts]))
        chosen = order[np.unique(parts[starts[order]], return_index=True)[1]]
        once = chosen[np.unique(numbers[chosen], return_index=True)[1]]
        pairs = pairs[once]
        links.append(leaves[pairs])
        heights.append(np.sqrt(squares[starts[once]]))
        graph = coo_array((np.ones(len(pairs)), parts[pairs].T), shape=(count, count))
        parts = connected_components(graph, directed=False)[1].astype(np.int64)[parts]
        progress.update(1 - np.log(parts.max() + 1) / np.log(n))
    return linked_tree(np.concatenate(links), np.concatenate(heights))
