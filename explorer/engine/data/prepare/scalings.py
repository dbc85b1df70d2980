"""The scalings: what is done to the values last, before they are compared."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.core.arrays import Bools, Floats
from explorer.engine.core.registry import Method, registry
from explorer.engine.core.tolerance import ROUNDING, constant
from explorer.engine.data.dataset import Series
from explorer.engine.data.prepare.blocks import Transform


def constant_series(series: Series) -> Bools:
    """Which are constant in every channel. Few need a closer look than at their two ends."""
    first = series.values[series.offsets[:-1]]
    last = series.values[series.offsets[1:] - 1]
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


def standardise_like(earlier: Floats, block: Floats) -> Floats:
    """Each column by the mean and standard deviation that it has in `earlier`."""
    spreads = np.where(constant(earlier, axis=0), np.inf, earlier.std(axis=0, ddof=1))
    return np.asarray((block - earlier.mean(axis=0)) / spreads)


@dataclass(frozen=True, kw_only=True)
class Scaling(Method):
    transform: Transform | None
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
        transform=standardise,
    ),
    Scaling(
        key="none",
        label="None",
        summary="Keeps the values as they are, so level and size count.",
        formula="x",
        transform=None,
    ),
    Scaling(
        key="minmax",
        label="Min-max",
        summary="Compares shapes: each series runs from 0 to 1.",
        formula="(x − min) / (max − min); a constant series becomes 0",
        transform=_minmax,
    ),
    Scaling(
        key="center",
        label="Centre",
        summary="Removes each series' level but keeps the size of its swings.",
        formula="x − mean",
        transform=_centre,
    ),
    Scaling(
        key="columns",
        label="By column",
        summary="Gives every column of a feature table the same weight.",
        formula="(x − mean) / sd of each column, across the series",
        transform=lambda block: standardise(block, axis=0),
        across_series=True,
    ),
    Scaling(
        key="index",
        label="Index",
        summary="Compares growth: each series starts at 100.",
        formula="100 x / first value",
        transform=lambda block: 100 * block / block[:, :1],
        needs_positive=True,
    ),
    Scaling(
        key="returns",
        label="Returns",
        summary="Compares relative changes from step to step, as is usual for prices.",
        formula="ln(x / previous x)",
        transform=lambda block: np.log(block[:, 1:] / block[:, :-1]),
        needs_positive=True,
        shortens_by=1,
    ),
)
