"""Metrics that let a point move in time to meet its match."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count
from explorer.engine.core.params import WINDOW, Number, Values, Window
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.lanes import ROOMY, WIDTH, scratch, whole_lanes
from explorer.engine.metrics.metric import Measure, Metric, Request, in_summed_units, in_units
from explorer.engine.metrics.profiles import flat
from explorer.engine.metrics.reductions import root
from explorer.engine.metrics.warping import (
    Band,
    advance,
    band_of,
    diagonal_room,
    opening,
    sweep_in_fours,
    sweeper,
    tape,
)

CELL_SECONDS = 1.4e-10
BURST = 200_000_000
"""The most cells, weighted by their cost, that are filled between two checks for Cancel."""
IN_FOURS_FROM = 500_000_000
"""Cells. A smaller job does without the quicker sweep, which would have to be compiled."""
ROW_CELLS = 4
"""Starting a row of a table costs about as much as this many cells."""

UNEQUAL = "For unequal lengths the window is widened by their difference, so that a match always exists."


def radii(window: Window, lengths: Ints) -> Ints:
    distinct = sorted(set(lengths.tolist()))
    return np.array([window.radius(length) for length in distinct], np.int64)[
        np.searchsorted(distinct, lengths)
    ]


def _weight(channels: int, moves: bool) -> float:
    """What a cell costs, in cells of DTW on one channel."""
    return 4 * channels if moves else (channels + 1) / 2


def fill_table(
    x: Floats, y: Floats, band: Band, c: float | None, table: Floats, diagonals: range, progress: Progress
) -> float:
    """`advance` on a table of three rows, in bursts of whole rotations of them."""
    burst = 3 * max(1, BURST // (30 * table.shape[1] * len(x)))
    for first in diagonals[::burst]:
        progress.check()
        total = advance(x, 0, y, band, c, table, first, min(first + burst, diagonals.stop))
    return total


def least_cost(a: Floats, b: Floats, reach: int, c: float | None, progress: Progress) -> float:
    """The last cell of one pair's table: MSM at cost `c`, or squared DTW if that is None."""
    band = band_of(len(a), len(b), reach)
    table = opening(3, diagonal_room(band))
    return fill_table(tape(a), tape(b[::-1]), band, c, table, range(len(a) + len(b) - 1), progress)


def _least_costs(series: Series, reaches: Ints, c: float | None = None) -> Measure:
    """`least_cost` for tiles. Quickest when neighbours in `series` are of like length."""
    plain = c is None and series.channels == 1 and series.even
    cells = pair_count(len(series)) * series.longest * min(2 * int(reaches[0]) + 1, series.longest)
    in_fours = ROOMY and plain and cells >= IN_FOURS_FROM
    sweep = sweeper(c is not None, series.channels, not series.even)
    weight = _weight(series.channels, c is not None)

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        progress.check()
        top, bottom, left, right = tile = rows.start, rows.stop, columns.start, columns.stop
        height = bottom - top
        width = right - left
        ns = series.lengths[rows]
        ms = series.lengths[columns]
        n = int(ns.max())
        m = int(ms.max())
        reach = int(max(reaches[rows].max(), reaches[columns].max()))
        band = min(m, max(0, m - ns.min()) + max(0, n - ms.min()) + 2 * reach + 1)
        work = weight * n * (band + ROW_CELLS)
        if width <= WIDTH and (work * WIDTH > BURST or (work > 100_000 and width <= WIDTH // 2)):
            out = np.zeros((height, width))
            for i in range(top, bottom):
                for j in range(max(left, i + 1), right):
                    reach = int(max(reaches[i], reaches[j]))
                    out[i - top, j - left] = least_cost(series[i], series[j], reach, c, progress)
            return out
        if work * height * whole_lanes(width) <= BURST:
            out = np.zeros((height, whole_lanes(width)))
            y = scratch((m + 1) * series.channels)
            if in_fours:
                sweep_in_fours(flat(series), reach, tile, y, scratch(2 * m + 4), out)
            else:
                sweep(
                    series.values, series.offsets, reaches, tile, c or 0.0, y, scratch(m + 2), scratch(2), out
                )
            return out[:, :width]
        if width > WIDTH:
            cut = left + whole_lanes(width // 2)
            return np.hstack(
                [measure(rows, part, progress) for part in (slice(left, cut), slice(cut, right))]
            )
        cut = top + height // 2
        return np.vstack([measure(part, columns, progress) for part in (slice(top, cut), slice(cut, bottom))])

    return measure


def costs_to_candidates(
    series: Series, candidates: Ints, radius: int, c: float | None, progress: Progress
) -> Floats:
    """`least_cost` from each of some short series of one length to those in its row of `candidates`."""
    if c is not None and series.channels > 1:
        parts = [costs_to_candidates(each, candidates, radius, c, progress) for each in _channels(series)]
        return np.asarray(np.sum(parts, axis=0))
    n, count = candidates.shape
    sweep = sweeper(c is not None, series.channels, False)
    reaches = np.full(count + 1, min(radius, series.longest))
    offsets = np.arange(count + 2) * series.longest
    tile = 0, 1, 1, count + 1
    out = np.zeros((n, whole_lanes(count)))

    def fill(rows: Ints) -> None:
        buffers = scratch((series.longest + 1) * series.channels), scratch(series.longest + 2), scratch(2)
        gathered = series.block[np.column_stack([rows, candidates[rows]])]
        for row, values in zip(rows.tolist(), gathered.reshape(len(rows), -1, series.channels), strict=True):
            sweep(values, offsets, reaches, tile, c or 0.0, *buffers, out[row : row + 1])

    progress.map(fill, np.array_split(np.arange(n), 1 + n // WIDTH))
    return out[:, :count]


def _channels(series: Series) -> list[Series]:
    return [Series(values[:, None].copy(), series.offsets) for values in series.values.T]


def _dtw(request: Request, transform: Callable[[Series], Series] = lambda series: series) -> Measure:
    costs = _least_costs(transform(request.series), radii(request.values["window"], request.series.lengths))
    return lambda rows, columns, progress: root(costs(rows, columns, progress))


def slopes(series: Series) -> Series:
    """Keogh and Pazzani's estimate at each inner point. A series without one has a single slope."""
    steps = np.diff(series.values, axis=0, append=np.zeros((2, series.channels)))
    found = Series(0.75 * steps[:-1] + 0.25 * steps[1:], series.offsets)
    short = series.lengths < 3
    firsts = series.offsets[:-1]
    found.values[firsts[short]] = series.values[series.offsets[1:][short] - 1] - series.values[firsts[short]]
    return found.spans(firsts, np.maximum(series.lengths - 2, 1))


def _paying(channel: Series, reaches: Ints, c: float) -> Ints:
    """`reaches`, less what cannot pay under MSM. A pair needs the larger of its two.

    Each step off the diagonal and back costs 2c, and the diagonal itself costs no more than the two series'
    Manhattan distances from any third.
    """
    if not channel.even or c == 0:
        return reaches
    block = channel.block[:, :, 0]
    from_mean = np.abs(block - block.mean(axis=0)).sum(axis=1)
    return np.asarray(np.minimum(reaches, np.minimum(from_mean, c * channel.longest) / c + 1), np.int64)


def _msm(request: Request) -> Measure:
    series = request.series
    c = float(request.values["cost"])
    reaches = radii(request.values["window"], series.lengths)
    parts = [_least_costs(channel, _paying(channel, reaches, c), c) for channel in _channels(series)]
    return lambda rows, columns, progress: np.sum([part(rows, columns, progress) for part in parts], axis=0)


def _pace(series: Series, values: Values, moves: bool = False) -> float:
    lengths = series.lengths[:1] if series.even else np.sort(series.lengths)[:: 1 + len(series) // 64]
    reaches = radii(values["window"], lengths)
    n = np.minimum.outer(lengths, lengths)
    m = np.maximum.outer(lengths, lengths)
    corner = np.maximum(n - np.maximum.outer(reaches, reaches) - 1, 0)
    work = float(np.mean(n * (m + ROW_CELLS) - corner * (corner + 1))) * _weight(series.channels, moves)
    by_wavefront = len(series) < WIDTH or work * WIDTH > BURST
    return CELL_SECONDS * work * (3 if by_wavefront else 1)


DTW = Metric(
    key="dtw",
    label="Dynamic time warping",
    summary="Matches shapes whose features come earlier or later.",
    formula="√(the least Σ (xᵢ − yⱼ)² along a path through both series, with |i − j| within the window)",
    notes=f"{UNEQUAL} All channels share one path.",
    params=(WINDOW,),
    prepare=_dtw,
    floor=in_units,
    pace=_pace,
    elastic=True,
    kinds=("series",),
)
OTHERS = (
    Metric(
        key="ddtw",
        label="Derivative DTW",
        family="Elastic",
        summary="Warps slopes instead of values, so that rises meet rises at any level.",
        formula="DTW on the slopes ((xᵢ − xᵢ₋₁) + (xᵢ₊₁ − xᵢ₋₁) / 2) / 2",
        notes=f"{UNEQUAL} All channels share one path. A series of under three points has one slope.",
        params=(WINDOW,),
        prepare=partial(_dtw, transform=slopes),
        floor=in_units,
        pace=_pace,
        elastic=True,
        kinds=("series",),
    ),
    Metric(
        key="msm",
        label="Move-split-merge",
        family="Elastic",
        summary="Like DTW, but each step of warping has a price, which keeps matches from being far-fetched.",
        formula="The least cost of turning x into y: a move costs its size; a split or merge costs a "
        "fixed amount, plus how far the value lies outside the span of its two neighbours",
        notes=f"{UNEQUAL} Each channel is matched alone, and the costs are added.",
        params=(
            WINDOW,
            Number(
                "cost",
                "Cost",
                "The price of one split or merge, in the data's units.",
                default=1,
                low=0,
                high=1e6,
            ),
        ),
        prepare=_msm,
        floor=in_summed_units,
        pace=partial(_pace, moves=True),
        elastic=True,
        kinds=("series",),
    ),
)
