"""Which points DTW matches: to look at one pair, or to average many. Arrays are (length, channels)."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.params import Window
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.elastic import fill_table, radii
from explorer.engine.metrics.envelopes import envelope
from explorer.engine.metrics.warping import (
    add_matches,
    advance,
    band_of,
    diagonal_room,
    match_all,
    opening,
    retrace,
    tape,
)

TABLE_CELLS = 4_000_000
"""The most cells of a warping table that are held at once."""
CHECKPOINTS = 32
IMAGE_SIDE = 400


@dataclass(frozen=True, eq=False)
class Alignment:
    path: Ints
    """(steps, 2): the matched positions (i in a, j in b), from the start."""
    radius: int
    band: tuple[int, int]
    """The least and greatest j − i that the window allows."""
    costs: Floats
    """How far apart the two values are, at evenly spaced i (rows) and j (columns). NaN outside the band."""
    envelopes: tuple[tuple[Floats, Floats], tuple[Floats, Floats]]
    """The lower and upper envelope of a, then of b."""
    dtw: float
    euclidean: float | None
    """This and the two bounds are None if the lengths differ."""
    lb_keogh: float | None
    lb_hust: float | None


def warping_path(a: Floats, b: Floats, window: Window, progress: Progress | None = None) -> Ints:
    """The cheapest path, as (steps, 2) positions in a and b.

    A table too large to hold is filled once to note checkpoints, then again piece by piece from the end.
    """
    progress = progress or Progress(1)
    band = band_of(len(a), len(b), window.radius(max(len(a), len(b))))
    x = tape(a)
    y = tape(b[::-1])
    room = diagonal_room(band)
    path = np.empty((len(a) + len(b), 2), np.int64)
    path[0] = len(a) - 1, len(b) - 1

    def trace(table: Floats, diagonals: range, at: int) -> int:
        progress.check()
        if len(diagonals) <= max(3, TABLE_CELLS // (room * len(x))):
            table = np.concatenate([table[:2], np.zeros((len(diagonals), room))])
            advance(x, 0, y, band, None, table, diagonals.start, diagonals.stop)
            return retrace(table, diagonals.start, band, path, at)
        step = 3 * -(-len(diagonals) // (3 * CHECKPOINTS))
        pieces = [diagonals[first : first + step] for first in range(0, len(diagonals), step)]
        checkpoints = [table]
        for piece in pieces[:-1]:
            checkpoints.append(checkpoints[-1].copy())
            fill_table(x, y, band, None, checkpoints[-1], piece, progress)
        for piece in reversed(pieces):
            at = trace(checkpoints.pop(), piece, at)
        return at

    steps = trace(opening(3, room), range(len(a) + len(b) - 1), 0)
    return path[:steps][::-1].copy()


def align(a: Floats, b: Floats, window: Window, progress: Progress) -> Alignment:
    reach = window.radius(max(len(a), len(b)))
    band = band_of(len(a), len(b), reach)
    path = warping_path(a, b, window, progress)
    rows, columns = (np.linspace(0, len(x) - 1, min(len(x), IMAGE_SIDE)).round().astype(int) for x in (a, b))
    costs = np.zeros((len(rows), len(columns)))
    for down, across in zip(a[rows].T, b[columns].T, strict=True):
        costs += (down[:, None] - across) ** 2
    shifts = columns - rows[:, None]
    costs[(shifts < band.low) | (shifts > band.high)] = np.nan
    (low_a, high_a), (low_b, high_b) = (envelope(x.T, reach).T for x in (a, b))

    def gap(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> float:
        return float(np.linalg.norm(np.maximum(np.maximum(low - other_high, other_low - high), 0)))

    even = len(a) == len(b)
    return Alignment(
        path=path,
        radius=reach,
        band=(band.low, band.high),
        costs=np.sqrt(costs),
        envelopes=((low_a, high_a), (low_b, high_b)),
        dtw=float(np.linalg.norm(a[path[:, 0]] - b[path[:, 1]])),
        euclidean=gap(a, a, b, b) if even else None,
        lb_keogh=max(gap(a, a, low_b, high_b), gap(b, b, low_a, high_a)) if even else None,
        lb_hust=gap(low_a, high_a, low_b, high_b) if even else None,
    )


def barycentre(
    series: Series, initial: Floats, window: Window, progress: Progress, iterations: int = 10
) -> Floats:
    """DBA: each point of `initial` moves to the mean of the points matched to it, until none moves."""
    centre = initial
    batches = _batches(series, len(initial), window)

    def totals(batch: Series) -> tuple[Floats, Floats]:
        sums, counts = _matches(batch, centre, window, progress)
        return sums.sum(axis=0), counts.sum(axis=0)

    for iteration in range(iterations):
        sums, counts = (
            np.sum(parts, axis=0) for parts in zip(*progress.quiet().map(totals, batches), strict=True)
        )
        previous = centre
        centre = sums / counts[:, None]
        progress.update((iteration + 1) / iterations)
        if np.array_equal(previous, centre):
            break
    return centre


def warp_onto(series: Series, target: Floats, window: Window, progress: Progress) -> Series:
    """Each series on the time axis of `target`: at each position, the mean of the values matched to it."""

    def warp(batch: Series) -> Floats:
        sums, counts = _matches(batch, target, window, progress)
        return sums / counts[..., None]

    return Series.of(np.concatenate(progress.map(warp, _batches(series, len(target), window))))


def _table_shape(series: Series, m: int, window: Window) -> tuple[int, int]:
    """Of a table that holds the whole band of any of `series` against a series of length m."""
    bands = (band_of(n, m, window.radius(max(n, m))) for n in np.unique(series.lengths).tolist())
    return series.longest + m + 1, max(map(diagonal_room, bands))


def _batches(series: Series, m: int, window: Window) -> list[Series]:
    depth, room = _table_shape(series, m, window)
    size = max(1, TABLE_CELLS // (depth * room * series.channels))
    return [
        series.take(np.arange(first, min(first + size, len(series)))) for first in range(0, len(series), size)
    ]


def _matches(batch: Series, target: Floats, window: Window, progress: Progress) -> tuple[Floats, Floats]:
    """For each series and position of `target`, the sum and the number of the values matched to it."""
    m = len(target)
    sums = np.zeros((len(batch), m, batch.channels))
    counts = np.zeros((len(batch), m))
    if len(batch) == 1:
        add_matches(batch.values, warping_path(batch.values, target, window, progress), sums[0], counts[0])
    else:
        table = opening(*_table_shape(batch, m, window))
        reaches = radii(window, np.maximum(batch.lengths, m))
        path = np.empty((len(table), 2), np.int64)
        tapes = tape(batch.values), tape(target[::-1])
        match_all(batch.values, batch.offsets, reaches, *tapes, table, path, sums, counts)
    return sums, counts
