"""Metrics that replace each series by intervals, and measure what lies outside them."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.jit import kernel
from explorer.engine.core.params import WINDOW, Number, Window
from explorer.engine.metrics.lanes import WIDTH, least, load, most, store
from explorer.engine.metrics.metric import STRETCHED, Measure, Metric, Request, in_units, per_value
from explorer.engine.metrics.profiles import profiles, zscores
from explorer.engine.metrics.reductions import column_excess, gaps, reduce_pairs, root, row_excess

NOTES = f"{STRETCHED} Each channel is treated alone, and the squares are added."


@kernel(_nrt=False)
def _fill_envelopes(rows: Floats, reach: int, low: Floats, high: Floats, out: Floats) -> None:
    length = rows.shape[1]
    for row in range(len(rows)):
        for t in range(reach):
            low[t] = high[t] = rows[row, 0]
            low[reach + length + t] = high[reach + length + t] = rows[row, length - 1]
        for t in range(length):
            low[np.uint64(reach + t)] = high[np.uint64(reach + t)] = rows[row, t]
        covered = 1
        while covered <= 2 * reach:  # Each pass doubles the span that a value stands for.
            step = min(covered, 2 * reach + 1 - covered)
            covered += step
            for t in range(0, length + 2 * reach + 1 - covered, WIDTH):
                store(low, t, least(load(low, t), load(low, t + step)))
                store(high, t, most(load(high, t), load(high, t + step)))
        for t in range(length):
            out[row, t, 0] = low[t]
            out[row, t, 1] = high[t]


def envelope(block: Floats, reach: int, parts: int = 2) -> Floats:
    """The least and greatest value within `reach` along the last axis: the first two of `parts`."""
    rows = np.require(block.reshape(-1, block.shape[-1]), np.float64, ("C", "W"))
    low, high = np.zeros((2, rows.shape[1] + 2 * reach + WIDTH))
    out = np.empty((*rows.shape, parts))
    _fill_envelopes(rows, reach, low, high, out)
    return out.reshape(*block.shape, parts)


def _keogh(request: Request) -> Measure:
    def describe(block: Floats) -> Floats:
        out = envelope(block, request.values["window"].radius(block.shape[-1]), parts=3)
        out[..., 2] = block
        return out

    table = profiles(request.series, describe, request.progress)
    one = reduce_pairs(table, row_excess, parts=3)
    other = reduce_pairs(table, column_excess, parts=3)
    return lambda *tile: root(np.maximum(one(*tile), other(*tile)))


def _hust(request: Request) -> Measure:
    reach = request.values["window"].radius(request.series.longest)
    table = profiles(request.series, lambda block: envelope(block, reach), request.progress)
    return reduce_pairs(table, gaps, root, parts=2)


def _sax(request: Request) -> Measure:
    length = request.series.longest
    letters = request.values["alphabet"]
    segments = min(request.values["segments"], length)
    breaks = np.array([-np.inf, *(NormalDist().inv_cdf(k / letters) for k in range(1, letters)), np.inf])
    whole, part = np.divmod(np.arange(segments + 1) * length, segments)

    def intervals(block: Floats) -> Floats:
        z = zscores(block)
        z = np.concatenate([z, np.zeros_like(z[..., :1])], axis=-1)
        areas = (z.cumsum(axis=-1) - z)[..., whole] + z[..., whole] * part / segments
        means = np.diff(areas) * segments / length
        symbols = np.searchsorted(breaks, means + 1e-12) - 1  # A mean on a break goes up.
        return np.stack([breaks[symbols], breaks[symbols + 1]], axis=-1)

    table = profiles(request.series, intervals, request.progress)
    return reduce_pairs(table, gaps, lambda totals: root(totals * (length / segments)), parts=2)


LB_KEOGH = Metric(
    key="lb_keogh",
    label="LB_Keogh",
    family="Envelope bounds",
    summary="A quick stand-in for DTW, never above it: how far a series leaves the other's envelope.",
    formula="√Σ max(0, x − Uy, Ly − x)², or the same of y against x if larger; L and U are the least and "
    "greatest value within the window",
    notes=NOTES,
    params=(WINDOW,),
    prepare=_keogh,
    floor=in_units,
    pace=per_value(0.3),
    kinds=("series",),
)
LB_HUST = Metric(
    key="lb_hust",
    label="LB_Hust",
    family="Envelope bounds",
    summary="The gap between two envelopes: quicker still, but often 0 unless the window is small.",
    formula="√Σ max(0, Lx − Uy, Ly − Ux)²; L and U are the least and greatest value within the window",
    notes=NOTES,
    params=(replace(WINDOW, default=Window(2, percent=True)),),
    prepare=_hust,
    floor=in_units,
    pace=per_value(0.15),
    kinds=("series",),
)
SAX = Metric(
    key="sax",
    label="SAX",
    family="Symbolic",
    summary="Spells each series as a short word, so that only its coarse shape counts.",
    formula="MINDIST: √(length / segments × Σ gap²), with gaps between the letters' ranges of z-scores",
    notes=f"{NOTES} Series are always z-scored, and never have more segments than points.",
    params=(
        Number("segments", "Segments", "The length of the word.", default=16, low=1, high=1000, whole=True),
        Number(
            "alphabet", "Letters", "How many levels are told apart.", default=8, low=3, high=26, whole=True
        ),
    ),
    prepare=_sax,
    pace=lambda series, values: (3 + 0.15 * values["segments"] * series.channels) * 1e-9,
    kinds=("series",),
)
