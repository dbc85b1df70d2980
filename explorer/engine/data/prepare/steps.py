"""Scalings and other changes of shape. Each maps a block (series, length, channels) to another."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.progress import Progress
from explorer.engine.core.registry import Method, registry
from explorer.engine.data.dataset import Series

Step = Callable[[Floats], Floats]

BATCH = 100_000
"""Values."""
ROUNDING = 1e-13
"""Variation below this share of the values' size is rounding error, and the series counts as constant."""


def apply(step: Step, series: Series, progress: Progress) -> Series:
    """Run a step on series of any lengths, in batches of one length that fit the processor's cache."""
    order = np.argsort(series.lengths, kind="stable")
    batches = [
        batch
        for rows in np.split(order, np.flatnonzero(np.diff(series.lengths[order])) + 1)
        for batch in np.array_split(rows, min(len(rows), 1 + rows.size * series[rows[0]].size // BATCH))
    ]
    blocks = progress.map(lambda rows: step(series.take(rows).block), batches)
    if series.even:
        return Series.of(np.concatenate(blocks))
    return Series.of([item for block in blocks for item in block]).take(np.argsort(order))


def constant(block: Floats, source: Floats | None = None, axis: int = 1) -> Bools:
    """Where `block` varies by no more than the rounding error of `source`, from which it was computed."""
    source = block if source is None else source
    size = np.maximum(source.max(axis, keepdims=True), -source.min(axis, keepdims=True))
    return np.asarray(np.ptp(block, axis, keepdims=True) <= ROUNDING * size)


def constant_series(series: Series) -> Bools:
    """Which are constant in every channel. Few need a closer look than at their two ends."""
    first, last = series.values[series.offsets[:-1]], series.values[series.offsets[1:] - 1]
    flat = np.asarray((np.abs(first - last) <= 2 * ROUNDING * np.abs(first)).all(axis=1))
    for row in np.flatnonzero(flat).tolist():
        flat[row] = constant(series[row][None]).all()
    return flat


def _centre(block: Floats) -> Floats:
    return np.where(constant(block), 0.0, block - block.mean(1, keepdims=True))


def _minmax(block: Floats, axis: int = 1) -> Floats:
    scaled: Floats = block - block.min(axis, keepdims=True)
    scaled /= np.where(constant(block, axis=axis), np.inf, scaled.max(axis, keepdims=True))
    return scaled


def standardise(block: Floats, axis: int = 1) -> Floats:
    scaled = _minmax(block, axis)  # First, so that no square overflows.
    scaled -= scaled.mean(axis, keepdims=True)
    squares = np.square(scaled).sum(axis, keepdims=True)
    scaled /= np.where(squares > 0, np.sqrt(squares / max(block.shape[axis] - 1, 1)), 1.0)
    return scaled


@dataclass(frozen=True, kw_only=True)
class Scaling(Method):
    step: Step | None
    needs_positive: bool = False
    across_series: bool = False
    """Whether it works on each position across the series, which must then have one length."""
    shortens_by: int = 0


SCALINGS = registry(
    Scaling(
        key="zscore",
        label="z-score",
        summary="Compares shapes: each series gets mean 0 and standard deviation 1.",
        formula="(x − mean) / sd, with n − 1 in the sd; a constant series becomes 0",
        step=standardise,
    ),
    Scaling(
        key="none",
        label="None",
        summary="Keeps the values as they are, so level and size count.",
        formula="x",
        step=None,
    ),
    Scaling(
        key="minmax",
        label="Min-max",
        summary="Compares shapes: each series runs from 0 to 1.",
        formula="(x − min) / (max − min); a constant series becomes 0",
        step=_minmax,
    ),
    Scaling(
        key="center",
        label="Centre",
        summary="Removes each series' level but keeps the size of its swings.",
        formula="x − mean",
        step=_centre,
    ),
    Scaling(
        key="columns",
        label="By column",
        summary="Gives every column of a feature table the same weight.",
        formula="(x − mean) / sd of each column, across the series",
        step=lambda block: standardise(block, axis=0),
        across_series=True,
    ),
    Scaling(
        key="index",
        label="Index",
        summary="Compares growth: each series starts at 100.",
        formula="100 x / first value",
        step=lambda block: 100 * block / block[:, :1],
        needs_positive=True,
    ),
    Scaling(
        key="returns",
        label="Returns",
        summary="Compares relative changes from step to step, as is usual for prices.",
        formula="ln(x / previous x)",
        step=lambda block: np.log(block[:, 1:] / block[:, :-1]),
        needs_positive=True,
        shortens_by=1,
    ),
)


def detrend(block: Floats) -> Floats:
    time = (np.arange(block.shape[1]) - (block.shape[1] - 1) / 2)[:, None]
    rest = block - block.mean(1, keepdims=True)
    rest -= time * (rest * time).sum(1, keepdims=True) / ((time**2).sum() or 1)
    return np.where(constant(rest, block), 0.0, rest)


def difference(block: Floats, lag: int) -> Floats:
    change = block[:, lag:] - block[:, :-lag]
    return np.where(constant(change, block), change[:, :1], change)


def smooth(block: Floats, width: int) -> Floats:
    """A centred moving average, whose window is cut short at the ends."""
    at = np.arange(block.shape[1]) - width // 2
    return _means(block, np.maximum(at, 0.0), np.minimum(at + width, float(block.shape[1])))


def shorten(block: Floats, points: int) -> Floats:
    """Means of `points` equal pieces; a value that straddles two counts towards both."""
    edges = np.linspace(0, block.shape[1], points + 1)
    return _means(block, edges[:-1], edges[1:]) if points < block.shape[1] else block


def stretch(block: Floats, length: int) -> Floats:
    return _at(block, np.linspace(0, block.shape[1] - 1, length))


def _at(block: Floats, positions: Floats) -> Floats:
    before = positions.astype(np.int64)
    if (before == positions).all():
        return block.take(before, axis=1)
    after = np.minimum(before + 1, block.shape[1] - 1)
    left, right = block.take(before, axis=1), block.take(after, axis=1)
    return np.asarray(left + (right - left) * (positions - before)[:, None])


def _means(block: Floats, begins: Floats, ends: Floats) -> Floats:
    first = block[:, :1]
    totals = np.concatenate([np.zeros_like(first), np.cumsum(block - first, axis=1)], axis=1)
    return np.asarray(first + (_at(totals, ends) - _at(totals, begins)) / (ends - begins)[:, None])
