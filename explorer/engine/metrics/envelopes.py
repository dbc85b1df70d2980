"""Metrics that replace each series by intervals, and measure what lies outside them."""

from statistics import NormalDist

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.metrics.folds import column_excess, folded, gaps, root, row_excess
from explorer.engine.metrics.metric import STRETCHED, Measure, Metric, Request, per_value
from explorer.engine.metrics.profiles import profiles, zscores
from explorer.engine.registry import Number, Window, radius

NOTES = f"{STRETCHED} Each channel is treated alone, and the squares are added."


def envelope(block: Floats, reach: int) -> tuple[Floats, Floats]:
    """The least and the greatest value within `reach` steps, along the last axis."""
    lower = upper = block[..., np.clip(np.arange(-reach, block.shape[-1] + reach), 0, block.shape[-1] - 1)]
    covered = 1
    while step := min(
        covered, 2 * reach + 1 - covered
    ):  # Each pass doubles the span that a value stands for.
        lower = np.minimum(lower[..., :-step], lower[..., step:])
        upper = np.maximum(upper[..., :-step], upper[..., step:])
        covered += step
    return lower, upper


def _keogh(request: Request) -> Measure:
    reach = radius(request.values["window"], request.series.longest)
    table = profiles(
        request.series, lambda block: np.stack([*envelope(block, reach), block], -1), request.progress
    )
    one, other = folded(table, row_excess, parts=3), folded(table, column_excess, parts=3)
    return lambda *tile: root(np.maximum(one(*tile), other(*tile)))


def _hust(request: Request) -> Measure:
    reach = radius(request.values["window"], request.series.longest)
    table = profiles(request.series, lambda block: np.stack(envelope(block, reach), -1), request.progress)
    return folded(table, gaps, root, parts=2)


def _sax(request: Request) -> Measure:
    length, letters = request.series.longest, request.values["alphabet"]
    segments = min(request.values["segments"], length)
    breaks = np.array([-np.inf, *(NormalDist().inv_cdf(k / letters) for k in range(1, letters)), np.inf])
    whole, part = np.divmod(np.arange(segments + 1) * length, segments)

    def intervals(block: Floats) -> Floats:
        z = zscores(block)
        z = np.concatenate([z, np.zeros_like(z[..., :1])], axis=-1)
        areas = (z.cumsum(axis=-1) - z)[..., whole] + z[..., whole] * part / segments
        means = np.diff(areas) * segments / length
        symbols = np.searchsorted(breaks, means + 1e-12) - 1  # A mean on a break takes the upper letter.
        return np.stack([breaks[symbols], breaks[symbols + 1]], axis=-1)

    table = profiles(request.series, intervals, request.progress)
    return folded(table, gaps, lambda totals: root(totals * (length / segments)), parts=2)


LB_KEOGH = Metric(
    key="lb_keogh",
    label="LB_Keogh",
    family="Envelope bounds",
    summary="A quick stand-in for DTW that never exceeds it: how far a series strays from the other's envelope.",
    formula="√Σ max(0, x − Uy, Ly − x)², or the same of y against x if larger; L and U are the least and "
    "greatest value within the window",
    notes=NOTES,
    params=(Window(),),
    prepare=_keogh,
    pace=per_value(0.3),
    kinds=("series",),
)
LB_HUST = Metric(
    key="lb_hust",
    label="LB_Hust",
    family="Envelope bounds",
    summary="The gap between two envelopes: quicker still, but 0 for many different series unless the window is small.",
    formula="√Σ max(0, Lx − Uy, Ly − Ux)², where L and U are the least and greatest value within the window",
    notes=NOTES,
    params=(Window(default="2%"),),
    prepare=_hust,
    pace=per_value(0.15),
    kinds=("series",),
)
SAX = Metric(
    key="sax",
    label="SAX",
    family="Symbolic",
    summary="Spells each series as a short word, so that only its coarse shape counts.",
    formula="MINDIST: √(length / segments × Σ gap²), with the gaps between the two letters' ranges of z-scores",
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
