"""Metrics that compare two series position by position."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.errors import InputError
from explorer.engine.core.params import Number
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics import reductions
from explorer.engine.metrics.metric import (
    STRETCHED,
    Measure,
    Metric,
    Request,
    in_summed_units,
    in_units,
    per_value,
    squared_angle,
    unitless,
)
from explorer.engine.metrics.profiles import CHUNK, centred, directions, flat, profiles, ratio, unit
from explorer.engine.metrics.reductions import reduce_pairs

FAMILY = "Point by point"
MAHALANOBIS_LIMIT = 1000


def _minkowski(request: Request) -> Measure:
    p = float(request.values["p"])
    table = flat(request.series)
    scale = np.ldexp(1.0, np.frexp(np.ptp(table))[1])  # Dividing by a power of two rounds nothing.
    return reduce_pairs(table / scale, reductions.powers, lambda totals: scale * totals ** (1 / p), p=p)


def _cosine(request: Request) -> Measure:
    table = profiles(
        request.series, lambda block: directions(block.reshape(len(block), -1)), request.progress
    )
    return reduce_pairs(table, reductions.squares, lambda totals: totals / 2)


def _whitened(request: Request) -> Floats:
    table = flat(request.series)
    progress = request.progress
    n, width = table.shape
    if width > MAHALANOBIS_LIMIT:
        raise InputError(
            f"Mahalanobis distance takes at most {MAHALANOBIS_LIMIT:,} values for each series, and these have "
            f"{width:,}. Shorten the series, or choose Euclidean distance."
        )
    columns = profiles(Series.of(table.T), lambda block: unit(centred(block)), progress)
    columns = columns[columns.any(axis=1)]
    if not len(columns):
        return np.zeros((n, 1))
    correlation = np.zeros((len(columns),) * 2)
    identity = np.eye(len(columns))
    for part in np.array_split(columns, 1 + columns.size // (16 * CHUNK), axis=1):
        progress.check()
        correlation += part @ part.T
    progress.check()
    if np.linalg.eigvalsh(correlation)[0] < 1e-10:
        correlation = 0.9 * correlation + 0.1 * identity
    progress.check()
    factor = np.linalg.cholesky(correlation)
    progress.check()
    whitening = np.linalg.inv(factor) * np.sqrt(n - 1)

    def whiten(block: Floats) -> Floats:  # Unlike a matrix product, this keeps equal rows exactly equal.
        return np.asarray(np.einsum("ij,kj->ik", block[:, 0], whitening))

    return profiles(Series.of(columns.T), whiten, progress)


def _gower(request: Request) -> Measure:
    numbers = flat(request.series)
    table = ratio(numbers - numbers.min(axis=0), np.ptp(numbers, axis=0))
    if request.categories is not None:
        table = np.hstack([table, request.categories])
    known = (table >= 0).astype(float)
    totals = reduce_pairs(np.dstack([table, known]).reshape(len(table), -1), reductions.mismatches, parts=2)
    counts = reduce_pairs(known, reductions.products)

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        return ratio(totals(rows, columns, progress), counts(rows, columns, progress))

    return measure


EUCLIDEAN = Metric(
    key="euclidean",
    label="Euclidean",
    summary="The straight-line distance: for series whose features happen at the same times.",
    formula="√Σ (x − y)²",
    transform=lambda request: flat(request.series),
    floor=in_units,
    euclidean=True,
)
MANHATTAN = Metric(
    key="manhattan",
    label="Manhattan",
    summary="Like Euclidean, but less swayed by a few large differences.",
    formula="Σ |x − y|",
    prepare=lambda request: reduce_pairs(flat(request.series), reductions.absolutes),
    floor=in_summed_units,
)
OTHERS = (
    Metric(
        key="chebyshev",
        label="Chebyshev",
        family=FAMILY,
        summary="Counts only the largest difference: for when one bad mismatch is what matters.",
        formula="max |x − y|",
        prepare=lambda request: reduce_pairs(flat(request.series), reductions.largest),
        floor=in_units,
    ),
    Metric(
        key="minkowski",
        label="Minkowski",
        family=FAMILY,
        summary="Lets you choose how much large differences weigh, from Manhattan towards Chebyshev.",
        formula="(Σ |x − y|^p)^(1/p)",
        params=(Number("p", "Power", "1 is Manhattan and 2 is Euclidean.", default=3, low=1, high=10),),
        prepare=_minkowski,
        floor=in_summed_units,
        pace=per_value(2),
    ),
    Metric(
        key="canberra",
        label="Canberra",
        family=FAMILY,
        summary="Weighs each difference by the size of the values: for counts and other positive amounts.",
        formula="Σ |x − y| / (|x| + |y|), where 0 / 0 counts as 0",
        prepare=lambda request: reduce_pairs(flat(request.series), reductions.relatives),
        floor=unitless,
        pace=per_value(0.4),
        scaling="none",
    ),
    Metric(
        key="mahalanobis",
        label="Mahalanobis",
        family=FAMILY,
        summary="Discounts what correlated columns share: for tables with many more rows than columns.",
        formula="√((x − y)ᵀ S⁻¹ (x − y)), where S is the covariance of the columns",
        notes=f"{STRETCHED} Channels are laid end to end, up to {MAHALANOBIS_LIMIT:,} values in all. "
        "Constant columns are ignored. If S has no inverse, the columns' correlations are shrunk by a tenth.",
        transform=_whitened,
        euclidean=True,
        separable=False,
        scaling="none",
    ),
    Metric(
        key="cosine",
        label="Cosine",
        family=FAMILY,
        summary="Compares proportions and ignores overall size.",
        formula="1 − Σ xy / √(Σ x² Σ y²)",
        notes=f"{STRETCHED} Channels are laid end to end. Series of zeros are at 0 from each other and at 1 "
        "from the rest.",
        prepare=_cosine,
        floor=squared_angle,
        scaling="none",
    ),
)
GOWER = Metric(
    key="gower",
    label="Gower",
    family="Mixed columns",
    summary="For tables that mix numbers and categories.",
    formula="The mean over the columns of |x − y| / range for numbers, and of 0 or 1 for categories",
    notes="A category that either row lacks is left out of that pair's mean. A constant column counts as 0.",
    prepare=_gower,
    pace=per_value(0.3),
    separable=False,
    scaling="none",
    kinds=("features",),
)
