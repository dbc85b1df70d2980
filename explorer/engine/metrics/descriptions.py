"""Many numbers that describe each series, boiled down to a few in which to look for its neighbours.

Blocks are (series, length, channels).
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.jit import kernel
from explorer.engine.core.progress import Progress
from explorer.engine.metrics.lanes import (
    WIDTH,
    above,
    every,
    fused,
    in_lanes,
    load,
    most,
    scratch,
    store,
    whole_lanes,
)
from explorer.engine.metrics.profiles import ratio, unit

Singles = NDArray[np.float32]

TAPS = 9
PATTERNS = np.array(list(combinations(range(TAPS), 3)))
"""The kernels of MiniRocket (Dempster, Schmidt and Webb 2021): these three taps weigh 2, and the others −1."""
DILATIONS = 12
MOST_POSITIONS = 512
"""A kernel is tried at no more places than this, evenly spaced."""
VALUES_AT_ONCE = 1 << 18
RESPONSES_AT_ONCE = 1 << 25
HALVINGS = 5
MOST_QUANTILES = 8
COMPONENTS = 20
NEGLIGIBLE = 1e-6
"""A principal component with less than this share of the first one's variance is rounding error."""


class _Kernels(NamedTuple):
    """Some patterns at one dilation, on one channel."""

    taps: Ints
    """(`TAPS`, positions): the places in a series' flat values that are read. Beyond an end, it is the last."""
    patterns: Ints
    thresholds: Floats


@kernel(_nrt=False)
def _respond(sets: Floats, taps: Ints, patterns: Ints, thresholds: Floats, sums: Floats, out: Floats) -> None:
    """For each set of lanes and each pattern: how often the threshold is passed, and the largest response."""
    positions = taps.shape[1]
    for s in range(len(sets)):
        start = s * sets.shape[1]
        for position in range(positions):
            total = every(0.0)
            for tap in range(TAPS):
                total = total - load(sets, (start + taps[tap, position]) * WIDTH)
            store(sums, position * WIDTH, total)
        for p in range(len(patterns)):
            count = every(0.0)
            peak = every(-np.inf)
            for position in range(positions):
                high = load(sets, (start + taps[patterns[p, 0], position]) * WIDTH)
                high = high + load(sets, (start + taps[patterns[p, 1], position]) * WIDTH)
                high = high + load(sets, (start + taps[patterns[p, 2], position]) * WIDTH)
                response = fused(3.0, high, load(sums, position * WIDTH))
                count = count + above(response, thresholds[p])
                peak = most(peak, response)
            at = (s * len(patterns) + p) * 2 * WIDTH
            store(out, at, count)
            store(out, at + WIDTH, peak)


def _drawn_kernels(block: Floats, count: int) -> list[_Kernels]:
    """Dilations are evenly spread on a log scale. A threshold is the response at a random place in the data."""
    n, length, channels = block.shape
    rng = np.random.default_rng(0)
    positions = np.arange(0, length, 1 + (length - 1) // MOST_POSITIONS)
    widest = max((length - 1) / (TAPS - 1), 1)
    each = max(count // channels, 2)
    kernels = []
    for dilation in (widest ** ((np.arange(DILATIONS) + 0.5) / DILATIONS)).astype(int):
        taps = np.clip(positions[:, None] + dilation * (np.arange(TAPS) - TAPS // 2), 0, length - 1)
        for channel in range(channels):
            patterns = rng.permutation(PATTERNS)[:each]
            read = block[rng.integers(n, size=(each, 1)), rng.choice(taps, each), channel]
            thresholds = 3 * np.take_along_axis(read, patterns, 1).sum(axis=1) - read.sum(axis=1)
            kernels.append(_Kernels(np.ascontiguousarray(taps.T * channels + channel), patterns, thresholds))
    return kernels


def kernel_responses(block: Floats, count: int, progress: Progress) -> tuple[Singles, Singles]:
    """For `count` random kernels at each dilation: how often each responds in each series, and how strongly."""
    kernels = _drawn_kernels(block, count)

    each = len(kernels[0].patterns)
    positions = kernels[0].taps.shape[1]
    counts, peaks = np.empty((2, len(block), len(kernels) * each), np.float32)
    at_once = whole_lanes(min(1 + RESPONSES_AT_ONCE // (counts.shape[1] * positions), 8 * WIDTH))

    def respond(first: int) -> None:
        rows = slice(first, first + at_once)
        part = block[rows]
        sets = in_lanes(part.reshape(len(part), -1))
        found = np.empty((len(kernels), len(sets), each, 2, WIDTH))
        sums = scratch(positions)
        for some, out in zip(kernels, found, strict=True):
            _respond(sets, *some, sums, out)
        by_series = found.transpose(3, 1, 4, 0, 2).reshape(2, len(sets) * WIDTH, -1)
        counts[rows], peaks[rows] = by_series[:, : len(part)]

    progress.map(respond, range(0, len(block), at_once))
    return counts, peaks


def interval_quantiles(block: Floats, progress: Progress) -> Singles:
    """Quantiles within halves, quarters and so on, of the values, their slopes, their bends and their spectrum.

    This follows Quant (Dempster, Schmidt and Webb 2024).
    """

    def describe(part: Floats) -> Singles:
        values = np.ascontiguousarray(part.transpose(0, 2, 1))
        forms = values, np.diff(values), np.diff(values, 2), np.abs(np.fft.rfft(values))
        columns = [
            _quantiles(interval)
            for form in forms
            for halvings in range(HALVINGS)
            if form.shape[2] >> halvings >= 2
            for interval in np.array_split(form, 1 << halvings, axis=2)
        ]
        return np.concatenate(columns, axis=2, dtype=np.float32).reshape(len(part), -1)

    parts = min(1 + block.size // VALUES_AT_ONCE, len(block))
    return np.vstack(progress.map(describe, np.array_split(block, parts)))


def _quantiles(interval: Floats) -> Floats:
    """Every second one is measured from the mean, so that spread counts as well as level."""
    length = interval.shape[2]
    count = min(max(length // 4, 1), MOST_QUANTILES)
    quantiles = np.sort(interval)[..., ((np.arange(count) + 0.5) * length / count).astype(int)]
    quantiles[..., 1::2] -= interval.mean(axis=2, keepdims=True)
    return quantiles


def principal_components(centred: Singles, count: int) -> tuple[Floats, Floats]:
    """The sums of squares along up to `count` leading axes, and each row's place on them."""
    from scipy import linalg

    wide = centred.shape[1] > len(centred)
    products = centred @ centred.T if wide else centred.T @ centred
    leading = max(len(products) - count, 0), len(products) - 1
    squares, vectors = linalg.eigh(products, subset_by_index=leading)
    return squares, (vectors * np.sqrt(squares.clip(0)) if wide else centred @ vectors).astype(float)


def principal_directions(table: Singles) -> Floats:
    """The leading principal components of the standardised columns, half whitened, as unit vectors.

    The table is overwritten.
    """
    standard = np.subtract(table, table.mean(axis=0, dtype=np.float64).astype(np.float32), out=table)
    spreads = np.sqrt(np.einsum("ij,ij->j", standard, standard, dtype=np.float64))
    standard /= np.where(spreads > NEGLIGIBLE * spreads.max(), spreads, np.inf).astype(np.float32)
    variances, scores = principal_components(standard, COMPONENTS)
    weights = np.where(variances > NEGLIGIBLE * variances.max(), variances, 0) ** 0.25
    return unit(scores * ratio(weights, np.linalg.norm(scores, axis=0)))
