"""Metrics that look at a series' overall shape: its best shift, its roughness, its direction of change."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.params import Number
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import ROUNDING
from explorer.engine.metrics import shifts
from explorer.engine.metrics.metric import STRETCHED, Measure, Metric, Request, in_units, per_value
from explorer.engine.metrics.profiles import directions, flat, norms, profiles, ratio
from explorer.engine.metrics.reductions import euclidean, reduce_pairs, squares


def _sbd(request: Request) -> Measure:
    correlations = shifts.best_correlations(request.series, request.progress)
    blank = request.series.magnitudes == 0

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        out = 1 - correlations(rows, columns, progress)
        out[(out < ROUNDING) | (blank[rows, None] & blank[columns])] = 0
        return out

    return measure


def _changes(block: Floats) -> Floats:
    """First differences, with the channels end to end; exactly 0 where only rounding error moves."""
    changes = np.diff(block).reshape(len(block), -1)
    changes[norms(changes) <= ROUNDING * norms(block.reshape(len(block), -1))] = 0
    return changes


def _cid(request: Request) -> Measure:
    straight = euclidean(flat(request.series))
    roughness = profiles(request.series, lambda block: norms(_changes(block)), request.progress)[:, 0]

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        a = roughness[rows, None]
        b = roughness[columns]
        return straight(rows, columns, progress) * ratio(np.maximum(a, b), np.minimum(a, b), otherwise=1.0)

    return measure


def _cort(request: Request) -> Measure:
    straight = euclidean(flat(request.series))
    k = request.values["weight"]
    table = profiles(request.series, lambda block: directions(_changes(block)), request.progress)
    factor = reduce_pairs(table, squares, lambda totals: 2 / (1 + np.exp(k * (1 - totals / 2))))
    return lambda *tile: straight(*tile) * factor(*tile)


SHAPE = (
    Metric(
        key="sbd",
        label="Shape-based (SBD)",
        family="Shape",
        summary="Slides one series along the other to their best fit: for one shape at different times.",
        formula="1 − the largest Σ xᵢ yᵢ₊ₛ / √(Σ x² Σ y²) over all shifts s, with zeros beyond the ends",
        notes=f"{STRETCHED} All channels share one shift. Series of zeros are at 0 from each other "
        "and at 1 from the rest.",
        prepare=_sbd,
        pace=shifts.pace,
        kinds=("series",),
    ),
    Metric(
        key="cid",
        label="Complexity-invariant (CID)",
        family="Shape",
        summary="Euclidean distance that also keeps rough series apart from smooth ones.",
        formula="Euclidean × the larger over the smaller roughness, √Σ (xᵢ₊₁ − xᵢ)²",
        notes=f"{STRETCHED} Sums run over all channels. If either series is constant, the factor is 1.",
        prepare=_cid,
        floor=in_units,
        kinds=("series",),
    ),
    Metric(
        key="cort",
        label="Temporal correlation (CORT)",
        family="Shape",
        summary="Euclidean distance, shortened for series that move up and down together.",
        formula="Euclidean × 2 / (1 + exp(weight × c)), where c is the cosine of the two series' changes",
        notes=f"{STRETCHED} Sums run over all channels. c is 1 if both series are constant, 0 if one is.",
        params=(
            Number(
                "weight",
                "Weight",
                "How much moving together counts; 0 is Euclidean.",
                default=2,
                low=0,
                high=10,
            ),
        ),
        prepare=_cort,
        floor=in_units,
        pace=per_value(0.15),
        kinds=("series",),
    ),
)
