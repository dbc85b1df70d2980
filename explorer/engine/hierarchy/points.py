"""Trees of points, in memory that grows with their number: no matrix of distances is made."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import on_grid
from explorer.engine.hierarchy.agglomeration import join_pairs, too_large
from explorer.engine.hierarchy.single import linked_tree
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.metrics.nearest import NOBODY, nearest_points


def originals_among(points: Floats) -> tuple[Ints, Ints, Ints]:
    """The points that copy no earlier one, how often each occurs, and a link from each copy to its original."""
    _, firsts, kinds = np.unique(points + 0.0, axis=0, return_index=True, return_inverse=True)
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
        order = np.lexsort((pairs[:, 1], pairs[:, 0], on_grid(squares[starts]), parts[starts]))
        chosen = order[np.unique(parts[starts[order]], return_index=True)[1]]
        pairs, once = np.unique(pairs[chosen], axis=0, return_index=True)
        links.append(leaves[pairs])
        heights.append(np.sqrt(squares[starts[chosen[once]]]))
        graph = coo_array((np.ones(len(pairs)), parts[pairs].T), shape=(count, count))
        parts = connected_components(graph, directed=False)[1].astype(np.int64)[parts]
        progress.update(1 - np.log(parts.max() + 1) / np.log(n))
    return linked_tree(np.concatenate(links), np.concatenate(heights))


@kernel(fastmath={"reassoc", "contract"})
def _distances_from(centres: Floats, a: int, others: Ints) -> Floats:
    out = np.empty(len(others))
    for at in range(len(others)):
        other = np.uint64(others[at])
        total = 0.0
        for axis in range(centres.shape[1]):
            total += (centres[other, axis] - centres[a, axis]) ** 2
        out[at] = np.sqrt(total)
    return out


class _ByCentres:
    def __init__(self, points: Floats, *, by_size: bool) -> None:
        self._centres = np.ascontiguousarray(points - points[0])
        self._sizes = np.ones(len(points))
        self._by_size = by_size

    def apart(self, a: int, others: Ints) -> Floats:
        return _distances_from(self._centres, a, others)

    def join(self, a: int, b: int, parts: int) -> None:
        self._sizes[a] += self._sizes[b]
        share = self._sizes[b] / self._sizes[a] if self._by_size else 0.5
        self._centres[a] += (self._centres[b] - self._centres[a]) * share


def centre_tree(points: Floats, progress: Progress, *, by_size: bool) -> Tree:
    """Centroid linkage, or median linkage if the two sides of a merge count alike."""
    return join_pairs(_ByCentres(points, by_size=by_size), len(points), progress)
