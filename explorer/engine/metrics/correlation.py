"""Metrics of the form 1 − r."""

import math

import numpy as np

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.metrics.metric import STRETCHED, Measure, Metric, Request, squared_angle
from explorer.engine.metrics.profiles import centred, directions, profiles
from explorer.engine.metrics.reductions import reduce_pairs, squares

NOTES = (
    f"{STRETCHED} With several channels, the mean of their correlations is used. Constant series are "
    "at 0 from each other and have correlation 0 with the rest."
)


def _ranks(block: Floats, ties: str) -> Floats:
    from scipy.stats import rankdata

    return np.asarray(rankdata(block, ties, axis=-1), float)


def _correlation(request: Request, ranked: bool) -> Measure:
    def describe(block: Floats) -> Floats:
        return directions(centred(_ranks(block, "average") if ranked else block))

    table = profiles(request.series, describe, request.progress)
    share = 0.5 / request.series.channels
    return reduce_pairs(table, squares, lambda totals: np.multiply(totals, share, out=totals))


@kernel()
def _concordance(x: Ints, order: Ints, y: Ints, tree: Ints) -> int:
    """Concordant less discordant pairs of positions, from ranks that start at 0. `order` sorts x.

    The ranks of y enter a binary tree of counts in the order of x. On the way up from a leaf, each left
    sibling holds only smaller ranks and each right sibling only larger ones.
    """
    tree[:] = 0
    leaves = len(tree) // 2
    total = 0
    first = 0
    for t in range(len(x)):
        rank = x[order[t]]
        node = leaves + y[order[t]]
        if rank > first:  # Positions tied in x enter together, once all have been counted.
            for entering in order[first:t]:
                above = leaves + y[entering]
                while above > 1:
                    tree[np.uint64(above)] += 1
                    above >>= 1
            first = t
        while node > 1:
            total += tree[np.uint64(node ^ 1)] * (2 * (node & 1) - 1)
            node >>= 1
    return total


@kernel()
def _add_kendall(
    ranks: Ints, untied: Floats, top: int, left: int, order: Ints, tree: Ints, out: Floats
) -> None:
    for i in range(top, top + len(out)):
        for j in range(max(left, i + 1), left + out.shape[1]):
            if untied[i] > 0 and untied[j] > 0:
                concordance = _concordance(ranks[i], order[i - top], ranks[j], tree)
                out[i - top, j - left] += 1 - concordance / math.sqrt(untied[i] * untied[j])
            else:
                out[i - top, j - left] += untied[i] != untied[j]


def _kendall(request: Request) -> Measure:
    series = request.series
    table = profiles(series, lambda block: _ranks(block, "min") - 1, request.progress)
    ranks = np.ascontiguousarray(table.reshape(len(series), series.channels, -1).swapaxes(0, 1), np.int64)
    untied = ranks.sum(axis=2, dtype=float)

    def measure(rows: slice, columns: slice, progress: Progress) -> Floats:
        out = np.zeros((rows.stop - rows.start, columns.stop - columns.start))
        tree = np.empty(2 << (series.longest - 1).bit_length(), np.int64)
        for channel, pairs in zip(ranks, untied, strict=True):
            _add_kendall(channel, pairs, rows.start, columns.start, np.argsort(channel[rows]), tree, out)
        return out / series.channels

    return measure


PEARSON = Metric(
    key="pearson",
    label="Pearson correlation",
    summary="For series that rise and fall together, whatever their level and size.",
    formula="1 − r: 0 for series in step, 2 for mirror images",
    notes=NOTES,
    prepare=lambda request: _correlation(request, ranked=False),
    floor=squared_angle,
)
RANKED = (
    Metric(
        key="spearman",
        label="Spearman correlation",
        family="Correlation",
        summary="Correlates ranks, so that outliers count for little.",
        formula="1 − r of the ranks, where ties share their mean rank",
        notes=NOTES,
        prepare=lambda request: _correlation(request, ranked=True),
    ),
    Metric(
        key="kendall",
        label="Kendall correlation",
        family="Correlation",
        summary="Asks how often two series agree on which of two times is the higher.",
        formula="1 − τ, with the correction for ties (tau-b)",
        notes=NOTES,
        prepare=_kendall,
        pace=lambda series, values: 2e-9 * series.channels * series.longest * series.longest.bit_length(),
    ),
)
