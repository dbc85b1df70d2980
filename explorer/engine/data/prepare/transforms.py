"""The steps that change the shape of each series."""

from functools import partial

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.params import Flag, Number
from explorer.engine.core.tolerance import constant
from explorer.engine.data.prepare.draft import PreparationStep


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
    left = block.take(before, axis=1)
    right = block.take(after, axis=1)
    return np.asarray(left + (right - left) * (positions - before)[:, None])


def _means(block: Floats, begins: Floats, ends: Floats) -> Floats:
    first = block[:, :1]
    totals = np.concatenate([np.zeros_like(first), np.cumsum(block - first, axis=1)], axis=1)
    return np.asarray(first + (_at(totals, ends) - _at(totals, begins)) / (ends - begins)[:, None])


def _steps(key: str, label: str, summary: str) -> Number:
    return Number(key, label, summary, high=100_000, whole=True, zero_means="off")


DETREND = PreparationStep(
    key="detrend",
    label="Remove the trend",
    summary="Subtract each series' best straight line.",
    params=(Flag("detrend", "Remove the trend", "Subtract each series' best straight line."),),
    apply=lambda draft, values: draft.transform(detrend),
    phrase=lambda values: "detrended",
    sentence=lambda values: "Each series was detrended by subtracting its least-squares line",
)
DIFFERENCE = PreparationStep(
    key="difference",
    label="Difference",
    summary="Compare changes instead of levels.",
    params=(_steps("difference", "Difference", "Use the change over this many steps."),),
    apply=lambda draft, values: draft.transform(
        partial(difference, lag=values["difference"]), drops=values["difference"]
    ),
    shortens_by=lambda values: values["difference"],
    phrase="differenced at lag {difference}".format_map,
    sentence="Each series was differenced at lag {difference}".format_map,
)
SMOOTH = PreparationStep(
    key="smooth",
    label="Smooth",
    summary="Even out the noise.",
    params=(_steps("smooth", "Smooth", "Average over a moving window of this many steps."),),
    apply=lambda draft, values: draft.transform(partial(smooth, width=values["smooth"])),
    phrase="smoothed over {smooth}".format_map,
    sentence="Each series was smoothed by a centred moving average of {smooth} steps".format_map,
)
SHORTEN = PreparationStep(
    key="shorten",
    label="Shorten",
    summary="Keep only the coarse shape, which is quicker to compare.",
    params=(_steps("shorten", "Shorten", "Average each series down to this many points."),),
    apply=lambda draft, values: draft.transform(partial(shorten, points=values["shorten"])),
    phrase="shortened to {shorten}".format_map,
    sentence="Each series was shortened to at most {shorten} piecewise means".format_map,
)
