"""The nearest others of some points, found exactly and without a matrix.

The points are halved again and again into boxes (a k-d tree). Near queries go through the boxes together, one
in each lane, and pass over those that are too far away for all of them.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import GRID_BITS
from explorer.engine.metrics.lanes import (
    WIDTH,
    Lanes,
    at_most,
    every,
    fused,
    in_lanes,
    inlined,
    least,
    load,
    most,
    scratch,
    size,
)
from explorer.engine.metrics.reductions import HEIGHT, squares_to_rows

SMALLEST_BOX = 32
GLANCE = 16
"""Points of a box from which its widest axis is judged."""
SETS_AT_ONCE = 4
"""Sets of lanes that share each reading of a box."""
FAR = 1e290
"""More than any cost."""
NOBODY = -1
SPREAD = -2
PART = -1
"""The two columns that follow the coordinates."""


class _Rows(NamedTuple):
    """Points in the order of the smallest boxes, which spare rows numbered `NOBODY` bring to one size."""

    table: Floats
    numbers: Ints
    bits: int
    """Enough to hold any number."""


def nearest_points(
    points: Floats,
    count: int,
    progress: Progress,
    *,
    asking: Ints | None = None,
    spreads: Floats | None = None,
    parts: Ints | None = None,
) -> Ints:
    """For each point, or each of `asking`: the `count` of other `parts` at the least cost, or else `NOBODY`.

    The cost of a pair is its squared distance over the sum of its `spreads`. Of equals the earliest is first.
    """
    n = len(points)
    everyone = np.arange(n)
    asking = everyone if asking is None else asking
    table = np.column_stack(
        [points, np.full(n, 0.5) if spreads is None else spreads, everyone if parts is None else parts]
    )
    boxed = _boxed(points)
    order = boxed.ravel()
    rows = _Rows(table[order % n], np.where(order < n, order, NOBODY), n.bit_length())
    lows, highs = _bounds(rows.table.reshape(*boxed.shape, -1))
    places = np.argsort(order)[asking]
    turns = np.argsort(places)
    queries = in_lanes(table[asking[turns]])
    homes = places[turns[::WIDTH]] // boxed.shape[1]
    unfound = _key(FAR, 0, rows.bits)
    keys = np.full((len(queries), WIDTH, count), unfound)

    def search(first: int) -> None:
        sets = slice(first, first + SETS_AT_ONCE)
        limits = np.full((SETS_AT_ONCE, WIDTH), FAR)
        _search(queries[sets], homes[first], rows, lows, highs, limits, scratch(HEIGHT), keys[sets])

    progress.map(search, range(0, len(queries), SETS_AT_ONCE))
    found = keys.reshape(-1, count)[np.argsort(turns)]
    return np.where(found < unfound, found & (1 << rows.bits) - 1, NOBODY)


def _boxed(points: Floats) -> Ints:
    """A row of points for each of the smallest boxes. Spare places count on, and stand for the first points."""
    n = len(points)
    boxes = 1 << (n // (2 * SMALLEST_BOX)).bit_length()
    order = np.arange(n + -n % (boxes * HEIGHT))[None]
    while len(order) < boxes:
        half = order.shape[1] // 2
        glanced = points[order[:, :: 2 * half // GLANCE] % n]
        widest = glanced.var(axis=1).argmax(axis=1)
        halves = points[order % n, widest[:, None]].argpartition(half)
        order = np.take_along_axis(order, halves, 1).reshape(-1, half)
    return order


def _bounds(smallest: Floats) -> tuple[Floats, Floats]:
    """The least and greatest of each column in every box. Box 1 holds all, and box b has halves 2b and 2b + 1."""
    lows = np.tile(smallest.min(axis=1), (2, 1))
    highs = np.tile(smallest.max(axis=1), (2, 1))
    first = len(smallest)
    while first > 1:
        lows[first // 2 : first] = np.minimum(lows[first : 2 * first : 2], lows[first + 1 : 2 * first : 2])
        highs[first // 2 : first] = np.maximum(highs[first : 2 * first : 2], highs[first + 1 : 2 * first : 2])
        first //= 2
    return lows, highs


@kernel(_nrt=False)
def _search(
    queries: Floats,
    home: int,
    rows: _Rows,
    lows: Floats,
    highs: Floats,
    limits: Floats,
    work: Floats,
    keys: Ints,
) -> None:
    """Visit the boxes from `home` outwards. `limits` holds the cost that each query still accepts."""
    boxes = len(lows) // 2
    each = len(rows.numbers) // boxes
    done = 0
    span = 1
    while done < boxes:
        box = (boxes + (done ^ home)) // span
        part = lows[box, PART] if lows[box, PART] == highs[box, PART] else NOBODY
        wanted = False
        for s in range(len(queries)):
            gaps = _gaps(queries[s], lows, highs, box)
            if _accepting(queries[s], limits[s], gaps, highs[box, SPREAD], part):
                wanted = True
                if span > 1:
                    break
                for first in range((box - boxes) * each, (box - boxes + 1) * each, HEIGHT):
                    _offer(queries[s], rows, first, limits[s], work, keys[s])
        if wanted and span > 1:
            span //= 2
        else:
            done += span
            span = done & -done


@inlined
def _offer(lanes: Floats, rows: _Rows, first: int, limits: Floats, squares: Floats, keys: Ints) -> None:
    """HEIGHT rows from `first` on enter the `keys` of those queries that accept them."""
    table = rows.table
    squares_to_rows(lanes, table, first, len(lanes) + SPREAD, squares)
    for row in range(first, first + HEIGHT):
        at = (row - first) * WIDTH
        accepted = _accepting(lanes, limits, load(squares, at), table[row, SPREAD], table[row, PART])
        while accepted and rows.numbers[row] != NOBODY:
            lane = trailing_zeros(accepted)
            accepted &= accepted - 1
            cost = squares[at + lane] / (lanes[SPREAD, lane] + table[row, SPREAD])
            _insert(keys[lane], _key(cost, rows.numbers[row], rows.bits))
            limits[lane] = _limit(keys[lane, -1], rows.bits)


@inlined
def _gaps(lanes: Floats, lows: Floats, highs: Floats, box: int) -> Lanes:
    """The squared distances to a box."""
    total = every(0.0)
    for axis in range(len(lanes) + SPREAD):
        x = load(lanes, axis * WIDTH)
        gap = x - least(most(x, lows[box, axis]), highs[box, axis])
        total = fused(gap, gap, total)
    return total


@inlined
def _accepting(lanes: Floats, limits: Floats, squares: Lanes, their_spread: float, their_part: float) -> int:
    """A bit for each query that is of another part, and near enough."""
    spreads = load(lanes, (len(lanes) + SPREAD) * WIDTH) + their_spread
    parts = load(lanes, (len(lanes) + PART) * WIDTH)
    return int(at_most(squares, load(limits, 0) * spreads) & at_most(1.0, size(parts - their_part)))


@inlined
def _key(cost: float, number: int, bits: int) -> int:
    """Sorts by cost, without its last bits, and then by number."""
    dropped = max(bits, GRID_BITS)
    return (int(np.float64(cost).view(np.int64)) + (1 << dropped - 1)) >> dropped << bits | number


@inlined
def _limit(key: int, bits: int) -> float:
    """A little more than the cost in `key`."""
    return np.int64((key >> bits) + 1 << max(bits, GRID_BITS)).view(np.float64)


@inlined
def _insert(ascending: Ints, key: int) -> None:
    """The greatest drops out."""
    at = len(ascending) - 1
    if key < ascending[at]:
        while at and key < ascending[np.uint64(at - 1)]:
            ascending[np.uint64(at)] = ascending[np.uint64(at - 1)]
            at -= 1
        ascending[at] = key
