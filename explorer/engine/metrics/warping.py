"""The kernels that fill warping tables, for DTW and for move-split-merge (MSM).

Cell (i, j) holds the least cost of matching x up to i with y up to j. For lengths n and m and radius r, it
lies in the band if −r − max(0, n − m) ≤ j − i ≤ r + max(0, m − n).

One table is a serial chain, so the work is spread over lanes in one of two ways. A sweep gives each lane
another series. A wavefront gives each lane another cell of one anti-diagonal, which suits a single pair.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.metrics.lanes import (
    WIDTH,
    Lanes,
    every,
    fused,
    inlined,
    least,
    least_by_bits,
    load,
    most,
    size,
    spread,
    store,
    variant,
)

WALL = 1e300
"""More than any path can cost."""


@inlined
def _msm(
    x: Lanes, x_before: Lanes, y: Lanes, y_before: Lanes, both: Lanes, up: Lanes, left: Lanes, c: float
) -> Lanes:
    """A split or merge costs c, plus how far the new value lies outside the span of its two neighbours."""
    up = up + size(x - least(most(y, least(x, x_before)), most(x, x_before)))
    left = left + size(y - least(most(x, least(y, y_before)), most(y, y_before)))
    return least(both + size(x - y), least(up, left) + c)


@cache
def sweeper(moves: bool, channels: int, ragged: bool) -> Callable[..., None]:
    """The kernel for a tile of pairs: MSM if `moves`, else DTW, on `ragged` or equal lengths.

    Each kind is compiled apart, which unrolls the channels and keeps the commonest kind small.
    """

    def sweep(
        values: Floats,
        offsets: Ints,
        radii: Ints,
        tile: tuple[int, int, int, int],
        c: float,
        y: Floats,
        row: Floats,
        band: Floats,
        out: Floats,
    ) -> None:
        """`y` and `row` hold lanes for each column, counted from 1. `band` holds each lane's two limits."""
        top, bottom, first, last = tile
        for column in range(first, last, WIDTH):
            lanes = last - column if last - column < WIDTH else WIDTH
            longest = 0
            widest = 0
            for lane in range(lanes):
                start = offsets[column + lane]
                m = offsets[column + lane + 1] - start
                longest = m if m > longest else longest
                if moves:
                    widest = radii[column + lane] if radii[column + lane] > widest else widest
                for t in range(m * channels):
                    y[np.uint64((t + channels) * WIDTH + lane)] = values.flat[start * channels + t]
            for query in range(top, bottom if bottom < column + lanes else column + lanes - 1):
                start = offsets[query]
                n = offsets[query + 1] - start
                high = radii[query] if radii[query] > widest else widest
                low = -high
                if ragged:
                    # The part of the band that every lane has.
                    shared_low = -n
                    shared_high = longest
                    for lane in range(lanes):
                        extra = offsets[column + lane + 1] - offsets[column + lane] - n
                        reach = max(radii[query], radii[column + lane])
                        own_low = min(extra, 0) - reach
                        own_high = max(extra, 0) + reach
                        band[lane] = own_low
                        band[WIDTH + lane] = own_high
                        low = min(low, own_low)
                        shared_low = max(shared_low, own_low)
                        high = max(high, own_high)
                        shared_high = min(shared_high, own_high)
                for j in range(high + 2 if high < longest else longest + 1):
                    store(row, j * WIDTH, np.inf if j else 0.0)
                for i in range(n):
                    begin = i + low if i + low > 0 else 0
                    end = i + high + 1 if i + high < longest else longest
                    here = (start + i) * channels
                    x = spread(values, here)
                    left = every(np.inf)
                    both = load(row, begin * WIDTH)
                    store(row, 0, left)
                    if moves:
                        x_before = spread(values, here - 1 if i else here)
                    for j in range(begin, end):
                        at = (j + 1) * WIDTH
                        up = load(row, at)
                        if moves:
                            left = _msm(x, x_before, load(y, at), load(y, at - WIDTH), both, up, left, c)
                        elif channels > 1:
                            cost = every(0.0)
                            for k in range(channels):
                                gap = spread(values, here + k) - load(y, at * channels + k * WIDTH)
                                cost = fused(gap, gap, cost)
                            left = cost + least(least(both, up), left)
                        else:
                            gap = x - load(y, at)
                            left = fused(gap, gap, least(least(both, up), left))
                        if ragged and not shared_low <= j - i <= shared_high:
                            outside = most(load(band, 0) - float(j - i), float(j - i) - load(band, WIDTH))
                            left = most(left, outside * WALL)
                        store(row, at, left)
                        both = up
                    store(row, (end + 1) * WIDTH, np.inf)
                if ragged:
                    for lane in range(lanes):
                        m = offsets[column + lane + 1] - offsets[column + lane]
                        out[query - top, column - first + lane] = row[m * WIDTH + lane]
                else:
                    store(out, (query - top) * out.shape[1] + column - first, load(row, n * WIDTH))

    return variant(sweep, f"sweep_{moves:d}_{channels}_{ragged:d}")


class _Front(NamedTuple):
    """The last cells that were filled in two rows of a table, and the cell above them."""

    above: Lanes
    upper: Lanes
    lower: Lanes


@inlined
def _two_cells(front: _Front, x_upper: Lanes, x_lower: Lanes, y: Lanes, row: Floats, at: int) -> _Front:
    """Go one column on. An x of infinity keeps its cell out of the band."""
    up = load(row, at)
    upper = fused(x_upper - y, x_upper - y, least(least_by_bits(front.above, up), front.upper))
    lower = fused(x_lower - y, x_lower - y, least(upper, least_by_bits(front.upper, front.lower)))
    store(row, at, lower)
    return _Front(up, upper, lower)


@kernel(_nrt=False)
def sweep_in_fours(
    table: Floats, radius: int, tile: tuple[int, int, int, int], y: Floats, row: Floats, out: Floats
) -> None:
    """The results of DTW's `sweeper` for the rows of `table`, from two rows of two queries' tables at a time.

    `row` holds the lanes of both queries for each column, counted from 1.
    """
    top, bottom, first, last = tile
    n = table.shape[1]
    far = every(np.inf)
    for column in range(first, last, WIDTH):
        lanes = min(WIDTH, last - column)
        for lane in range(lanes):
            for t in range(n):
                y[np.uint64((t + 1) * WIDTH + lane)] = table[column + lane, t]
        for a in range(top, min(bottom, column + lanes - 1), 2):
            b = min(a + 1, bottom - 1)
            for j in range(2 * min(radius + 2, n + 1)):
                store(row, j * WIDTH, far)
            for i in range(-(n % 2), n, 2):  # An odd length begins with row −1, where the paths start.
                a_upper = spread(table, a * n + i) if i >= 0 else far
                b_upper = spread(table, b * n + i) if i >= 0 else far
                a_lower = spread(table, a * n + i + 1)
                b_lower = spread(table, b * n + i + 1)
                j = max(i - radius, 0)
                beside = every(0.0 if i < 0 else np.inf)
                of_a = _Front(load(row, 2 * j * WIDTH) if i else every(0.0), beside, far)
                of_b = _Front(load(row, (2 * j + 1) * WIDTH) if i else every(0.0), beside, far)
                if i >= radius:  # The upper row begins a column sooner.
                    j += 1
                    of_a = _two_cells(of_a, a_upper, far, load(y, j * WIDTH), row, 2 * j * WIDTH)
                    of_b = _two_cells(of_b, b_upper, far, load(y, j * WIDTH), row, (2 * j + 1) * WIDTH)
                while j < min(i + radius + 1, n):
                    j += 1
                    other = load(y, j * WIDTH)
                    of_a = _two_cells(of_a, a_upper, a_lower, other, row, 2 * j * WIDTH)
                    of_b = _two_cells(of_b, b_upper, b_lower, other, row, (2 * j + 1) * WIDTH)
                if j < n:  # The lower row ends a column later.
                    j += 1
                    _two_cells(of_a, far, a_lower, load(y, j * WIDTH), row, 2 * j * WIDTH)
                    _two_cells(of_b, far, b_lower, load(y, j * WIDTH), row, (2 * j + 1) * WIDTH)
                store(row, (2 * j + 2) * WIDTH, far)
                store(row, (2 * j + 3) * WIDTH, far)
            store(out, (a - top) * out.shape[1] + column - first, load(row, 2 * n * WIDTH))
            store(out, (b - top) * out.shape[1] + column - first, load(row, (2 * n + 1) * WIDTH))


class Band(NamedTuple):
    """The cells of an n × m table with low ≤ j − i ≤ high."""

    n: int
    m: int
    low: int
    high: int


@inlined
def band_of(n: int, m: int, radius: int) -> Band:
    return Band(n, m, min(m - n, 0) - radius, max(m - n, 0) + radius)


@inlined
def _first_row(band: Band, k: int) -> int:
    """The least i on anti-diagonal k = i + j."""
    return max(0, k - band.m + 1, (k - band.high + 1) >> 1)


def tape(values: Floats) -> Floats:
    """Values as a wavefront reads them: a row for each channel, from position 1, with room to overrun."""
    out = np.zeros((values.shape[1], len(values) + WIDTH + 2))
    out[:, 1 : len(values) + 1] = values.T
    return out


def diagonal_room(band: Band) -> int:
    """Room for any one anti-diagonal: its cells from position 1, infinity on either side, and overrun."""
    return min(band.n, band.m, (band.high - band.low) // 2 + 1) + WIDTH + 2


def opening(depth: int, room: int) -> Floats:
    """A table whose first two rows hold the anti-diagonals −2 and −1."""
    table = np.full((depth, room), np.inf)
    table[0, 0] = 0
    return table


@kernel(_nrt=False)
def advance(
    x: Floats, start: int, y: Floats, band: Band, c: float | None, table: Floats, first: int, last: int
) -> float:
    """Fill the anti-diagonals from `first` up to `last`, and return the first cell of the final one.

    The series are the `tape` x from `start` on, and the `tape` y, which runs backwards. c is MSM's cost, or
    None for DTW. `table` begins with the two anti-diagonals before `first`; its rows are used in rotation.
    """
    room = table.shape[1]
    channels = len(x)
    older = 0
    old = room
    for k in range(first, last):
        new = old + room if old + room < table.size else 0
        i = _first_row(band, k)
        count = min(band.n - 1, k, (k - band.low) >> 1) - i + 1
        at_both = older + i - _first_row(band, k - 2)
        at_up = old + i - _first_row(band, k - 1)
        at_x = start + i + 1
        at_y = band.m - k + i
        for t in range(0, count, WIDTH):
            both = load(table, at_both + t)
            up = load(table, at_up + t)
            left = load(table, at_up + t + 1)
            a = load(x, at_x + t)
            b = load(y, at_y + t)
            if c is not None:
                cell = _msm(a, load(x, at_x + t - 1), b, load(y, at_y + t + 1), both, up, left, c)
            elif channels == 1:
                cell = fused(a - b, a - b, least(least(both, up), left))
            else:
                cost = every(0.0)
                for channel in range(channels):
                    gap = load(x, channel * x.shape[1] + at_x + t) - load(y, channel * y.shape[1] + at_y + t)
                    cost = fused(gap, gap, cost)
                cell = cost + least(least(both, up), left)
            store(table, new + t + 1, cell)
        table.flat[new] = table.flat[new + count + 1] = np.inf
        older = old
        old = new
    return float(table.flat[old + 1])


@kernel(_nrt=False)
def retrace(table: Floats, first: int, band: Band, path: Ints, at: int) -> int:
    """Extend `path`, which runs backwards and ends at `at`, through the anti-diagonals from `first` on.

    Returns where it now ends. A whole path ends at (−1, −1). Among equal steps the diagonal is preferred.
    """
    i = path[at, 0]
    j = path[at, 1]
    while i + j >= first:
        k = i + j
        both = table[k - first, i - _first_row(band, k - 2)]
        beside = i - _first_row(band, k - 1)
        up = table[k - first + 1, beside]
        left = table[k - first + 1, beside + 1]
        diagonal = (both <= up) & (both <= left)
        i = i - (diagonal | (up <= left))
        j = j - (diagonal | (up > left))
        at = at + 1
        path[at, 0] = i
        path[at, 1] = j
    return at


@kernel(_nrt=False)
def add_matches(values: Floats, path: Ints, sums: Floats, counts: Floats) -> None:
    """Add each of `values` to the positions of the other series that `path` matches it with."""
    for step in range(len(path)):
        i = path[step, 0]
        j = path[step, 1]
        counts[j] += 1
        for channel in range(values.shape[1]):
            sums[j, channel] += values[i, channel]


@kernel(_nrt=False)
def match_all(
    values: Floats,
    offsets: Ints,
    radii: Ints,
    x: Floats,
    y: Floats,
    table: Floats,
    path: Ints,
    sums: Floats,
    counts: Floats,
) -> None:
    """`add_matches` for each series on the tape x against y. Any one pair's whole band must fit `table`."""
    m = sums.shape[1]
    for s in range(len(sums)):
        n = offsets[s + 1] - offsets[s]
        band = band_of(n, m, radii[s])
        advance(x, offsets[s], y, band, None, table, 0, n + m - 1)
        path[0, 0] = n - 1
        path[0, 1] = m - 1
        steps = retrace(table, 0, band, path, 0)
        add_matches(values[offsets[s] :], path[:steps], sums[s], counts[s])
