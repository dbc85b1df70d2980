"""Distances among all pairs, and between two lists of series."""

import numpy as np

from explorer.engine.core.arrays import Floats, Ints, pair_count
from explorer.engine.core.cache import Cache
from explorer.engine.core.distances import Distances
from explorer.engine.core.errors import InputError
from explorer.engine.core.jit import kernel
from explorer.engine.core.memory import require_memory
from explorer.engine.core.params import NO_VALUES, Values
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import ROUNDING
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.metric import Metric, Request
from explorer.engine.metrics.neighbours import neighbour_coordinates
from explorer.engine.metrics.pointwise import EUCLIDEAN
from explorer.engine.metrics.tile_store import TileStore
from explorer.engine.metrics.tiles import Job, Tiles

STORED_FROM = 20.0
"""A run estimated at this many seconds or more keeps its tiles on disk."""

SMALLEST, LARGEST = 1e-100, 1e100
"""While the largest value lies between these, sums of squares neither vanish nor overflow."""

WORKING_COPIES = 4
"""No metric keeps more than this many numbers for each value of a long series."""


def estimate_seconds(series: Series, metric: Metric, values: Values, threads: int) -> float:
    """Roughly how long `pairwise` takes."""
    pairs = pair_count(len(series))
    return pairs * metric.pace(series, values) / max(min(threads, pairs), 1)


def pairwise(
    series: Series,
    metric: Metric,
    values: Values,
    progress: Progress,
    *,
    categories: Ints | None = None,
    scheduler: str | None = None,
    rounding: float = ROUNDING,
    cache: Cache | None = None,
) -> Floats:
    """Condensed distances. The series have no gaps, and one length unless the metric is elastic.

    `categories` holds a code for each series and text column, or −1 where it is missing; only Gower reads it.
    `scheduler` is the address of a Dask scheduler whose workers are to do the work.
    Series that differ by no more than the share `rounding` of their values are at 0.
    """
    n = len(series)
    estimate = estimate_seconds(series, metric, values, progress.threads)
    progress.stage("Distances", estimate)
    _check(series, metric, pair_count(n))
    if metric.coordinates:
        return pairwise(points_of(series, metric, values, progress, cache), EUCLIDEAN, NO_VALUES, progress)
    out = np.empty(pair_count(n))
    if n < 2:
        return out
    order = np.argsort(series.lengths, kind="stable")
    tiles = Tiles(n - 1, range(1, n), metric.pace(series, values))
    job = Job(series if series.even else series.take(order), metric.key, values, categories, tiles, rounding)
    store = TileStore(job) if estimate >= STORED_FROM else None

    def place(index: int, block: Floats) -> None:
        rows, columns = tiles[index]
        _condense(block, rows.start, columns.start, n, None if series.even else order, out)

    def deliver(index: int, block: Floats) -> None:
        place(index, block)
        if store:
            store.write(index, block)

    missing = store.restore(place, progress) if store else range(len(tiles))
    if missing and scheduler:
        from explorer.engine.metrics.remote import compute_on

        compute_on(scheduler, job, missing, deliver, progress)
    elif missing:
        compute = job.start(progress)
        progress.map(lambda index: deliver(index, compute(index)), missing)
    return out


def through_neighbours(distances: Distances, progress: Progress) -> Floats:
    """Condensed distances within the neighbour graph of `distances`."""
    return among_points(neighbour_coordinates(distances, progress), progress)


def among_points(points: Floats, progress: Progress) -> Floats:
    """Condensed Euclidean distances."""
    return pairwise(Series.of(points), EUCLIDEAN, NO_VALUES, progress)


def points_of(
    series: Series, metric: Metric, values: Values, progress: Progress, cache: Cache | None = None
) -> Series:
    """Those between which the metric is Euclidean, for one that has a transform or coordinates."""
    _check(series, metric, 0)
    request = Request(series, values, None, progress)
    if metric.transform:
        return Series.of(metric.transform(request))
    assert metric.coordinates is not None
    return Series.of(metric.coordinates(request, cache or Cache(0)))


def between(
    a: Series,
    b: Series,
    metric: Metric,
    values: Values,
    progress: Progress,
    *,
    categories: tuple[Ints, Ints] | None = None,
) -> Floats:
    """The distances (len(a), len(b)), as the whole of the current stage.

    A metric that is not separable takes its statistics from both lists together.
    """
    if len(a) > len(b):  # The longer list fills the lanes.
        return between(b, a, metric, values, progress, categories=categories and categories[::-1]).T
    out = np.empty((len(a), len(b)))
    if not out.size:
        return out
    orders = [np.argsort(side.lengths, kind="stable") for side in (a, b)]
    a, b = (side if side.even else side.take(order) for side, order in zip((a, b), orders, strict=True))
    both = Series(
        np.concatenate([a.values, b.values]), np.concatenate([a.offsets[:-1], b.offsets + a.offsets[-1]])
    )
    _check(both, metric, out.size)
    if metric.coordinates:
        both = points_of(both, metric, values, progress.quiet())
        metric = EUCLIDEAN
    tiles = Tiles(len(a), range(len(a), len(both)), metric.pace(both, values))
    compute = Job(both, metric.key, values, categories and np.vstack(categories), tiles).start(progress)

    def fill(index: int) -> None:
        rows, columns = tiles[index]
        columns = slice(columns.start - len(a), columns.stop - len(a))
        out[(rows, columns) if a.even and b.even else np.ix_(orders[0][rows], orders[1][columns])] = compute(
            index
        )

    progress.map(fill, range(len(tiles)))
    return out


def _check(series: Series, metric: Metric, pairs: int) -> None:
    if not (metric.prepare or metric.transform or metric.coordinates):
        raise InputError(f"{metric.refusal('series')} Choose a metric that computes them.")
    if not (metric.elastic or series.even):
        raise InputError(f"{metric.label} needs series of one length. Stretch them, or choose DTW.")
    if (size := 8 * (pairs + WORKING_COPIES * series.values.size)) > 5e7:
        advice = "Use fewer series, or cluster a sample of them."
        require_memory(size, f"Comparing {len(series):,} series", advice)
    peak = series.magnitudes.max()
    if not (peak == 0 or SMALLEST <= peak <= LARGEST):
        raise InputError(
            f"The largest value has size {peak:g}, and distances need it between {SMALLEST:g} and "
            f"{LARGEST:g}. Scale the series, or change their units."
        )


@kernel(_nrt=False)
def _condense(block: Floats, top: int, left: int, n: int, order: Ints | None, out: Floats) -> None:
    """Copy a tile to its places. Its rows and columns count along `order`, if there is one."""
    height, width = block.shape
    for row in range(height):
        i = top + row
        for column in range(i + 1 - left if i >= left else 0, width):
            low = i
            high = left + column
            if order is not None:
                low, high = min(order[low], order[high]), max(order[low], order[high])
            out[np.uint64((low * (2 * n - low - 3) >> 1) + high - 1)] = block[row, np.uint64(column)]
