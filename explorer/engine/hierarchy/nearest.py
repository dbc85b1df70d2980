"""The nearest other point of each of some points, found exactly and without a matrix."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import GRID_BITS, TIE
from explorer.engine.hierarchy.agglomeration import too_large

TILE = 128
"""Points that lie close together and are compared at once, one in each vector lane."""
WORK = 60_000_000
"""Differences taken between two looks at Cancel, at most."""


def nearest_points(
    points: Floats, spreads: Floats, parts: Ints, asking: Ints, progress: Progress
) -> tuple[Ints, Floats]:
    """For each of `asking`: the point of another part at the least cost, the earliest of equals, and that cost.

    The cost of a pair is its squared distance over the sum of its two `spreads`.
    """
    order = _tiled(points)
    padded = np.append(order, np.full(-len(order) % TILE, order[-1])).reshape(-1, TILE)
    tiles = np.ascontiguousarray(points[padded].transpose(0, 2, 1))
    targets = tiles, padded, spreads[padded], parts[padded]
    boxes = tiles.min(axis=2), tiles.max(axis=2), spreads[padded].max(axis=1)
    places = np.argsort(order)[asking]
    turns = np.argsort(places)
    nearest = np.full(len(asking), -1)
    costs = np.full(len(asking), np.inf)

    def search(some: Ints) -> None:
        rows = asking[some]
        found = _search(points[rows], spreads[rows], parts[rows], places[some[0]] // TILE, targets, boxes)
        nearest[some], costs[some] = found

    at_once = min(max(WORK // tiles.size, 8), 2 * TILE)
    progress.quiet().map(search, [turns[first : first + at_once] for first in range(0, len(turns), at_once)])
    if not np.isfinite(costs).all():
        raise too_large()
    return nearest, costs


def _tiled(points: Floats) -> Ints:
    """An order in which neighbours tend to share a tile: strips along the widest axis, each sorted by the next."""
    widest = np.argsort(-points[:: 1 + len(points) // 1000].std(axis=0))
    order = np.argsort(points[:, widest[0]])
    strips = np.arange(len(points)) // (TILE * max(1, int(np.sqrt(len(points) / TILE))))
    return np.asarray(order[np.lexsort((points[order, widest[min(1, len(widest) - 1)]], strips))])


@kernel(fastmath={"contract"})
def _search(
    queries: Floats,
    spreads: Floats,
    parts: Ints,
    home: int,
    targets: tuple[Floats, Ints, Floats, Ints],
    boxes: tuple[Floats, Floats, Floats],
) -> tuple[Ints, Floats]:
    """Visit the tiles from `home` outwards, passing over those whose box is too far away."""
    tiles, numbers, their_spreads, their_parts = targets
    lows, highs, widest = boxes
    nearest = np.full(len(queries), -1)
    costs = np.full(len(queries), np.inf)
    squares = np.empty(TILE)
    pair = np.empty(2)
    keys = pair.view(np.int64)
    for tile in np.argsort(np.abs(np.arange(len(tiles)) - home)):
        for q in range(len(queries)):
            limit = costs[q] * (1 + TIE)
            if _gap(queries, q, lows, highs, tile) > limit * (spreads[q] + widest[tile]):
                continue
            _squares(queries, q, tiles, tile, squares)
            hopeful = 0
            for j in range(TILE):
                near = squares[j] <= limit * (spreads[q] + their_spreads[tile, j])
                hopeful += near & (their_parts[tile, j] != parts[q])
            for j in range(TILE if hopeful else 0):
                spread = spreads[q] + their_spreads[tile, j]
                if squares[j] > limit * spread or their_parts[tile, j] == parts[q]:
                    continue
                pair[0] = squares[j] / spread
                pair[1] = costs[q]
                lead = _on_grid(keys[1]) - _on_grid(keys[0])
                if lead > 0 or (lead == 0 and numbers[tile, j] < nearest[q]):
                    nearest[q] = numbers[tile, j]
                    costs[q] = pair[0]
                    limit = costs[q] * (1 + TIE)
    return nearest, costs


@kernel(inline="always")
def _on_grid(bits: int) -> int:
    return (bits + (1 << GRID_BITS - 1)) >> GRID_BITS


@kernel(fastmath={"reassoc", "contract", "nnan", "nsz"}, _nrt=False)
def _gap(queries: Floats, q: int, lows: Floats, highs: Floats, tile: int) -> float:
    """The squared distance from a point to a tile's box."""
    total = 0.0
    for axis in range(queries.shape[1]):
        total += max(lows[tile, axis] - queries[q, axis], queries[q, axis] - highs[tile, axis], 0.0) ** 2
    return total


@kernel(fastmath={"contract"}, _nrt=False)
def _squares(queries: Floats, q: int, tiles: Floats, tile: int, out: Floats) -> None:
    """Four axes at a time, so that the sums are loaded and stored less often."""
    axes = queries.shape[1]
    for j in range(TILE):
        out[j] = 0.0
    for four in range(axes // 4):
        for j in range(TILE):
            total = out[j]
            for axis in range(4):
                total += (tiles[tile, 4 * four + axis, j] - queries[q, 4 * four + axis]) ** 2
            out[j] = total
    for axis in range(axes - axes % 4, axes):
        for j in range(TILE):
            out[j] += (tiles[tile, axis, j] - queries[q, axis]) ** 2
