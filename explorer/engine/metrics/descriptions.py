"""Many numbers that describe each series, boiled down to a few in which to look for its neighbours.

Blocks are (series, length, channels).
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from explorer.engine.core.arrays import Floats, Ints
from explorer.engine.core.progress import Progress
from explorer.engine.metrics.profiles import ratio, unit

Singles = NDArray[np.float32]

TAPS = 9
PATTERNS = np.array(
    [[2 if tap in high else -1 for tap in range(TAPS)] for high in combinations(range(TAPS), 3)], np.float32
)
"""The kernels of MiniRocket (Dempster, Schmidt and Webb 2021). Each sums to 0."""
DILATIONS = 12
MOST_POSITIONS = 512
"""A kernel is tried at no more places than this, evenly spaced."""
RESPONSES_AT_ONCE = 1 << 18
HALVINGS = 5
MOST_QUANTILES = 8
COMPONENTS = 20
NEGLIGIBLE = 1e-6
"""A principal component with less than this share of the first one's variance is rounding error."""


@dataclass(frozen=True, eq=False)
class _Kernels:
    """Some patterns at one dilation, on one channel."""

    channel: int
    taps: Ints
    """(positions, `TAPS`): the values that each position reads. Beyond an end, it reads the last one."""
    patterns: Singles
    thresholds: Singles

    def respond(self, values: Singles) -> tuple[Singles, Singles]:
        """For values (channels, length, series): how often each threshold is passed, and the largest response."""
        read = values[self.channel][self.taps].transpose(0, 2, 1).reshape(-1, TAPS)
        responses = (read @ self.patterns.T).reshape(len(self.taps), -1)
        passed = responses > np.tile(self.thresholds, values.shape[2])
        counts = passed.view(np.uint8).sum(axis=0, dtype=np.uint16).astype(np.float32)
        return counts.reshape(-1, len(self.patterns)), responses.max(axis=0).reshape(-1, len(self.patterns))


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
            kernels.append(
                _Kernels(channel, taps, patterns, (read * patterns).sum(axis=1).astype(np.float32))
            )
    return kernels


def kernel_responses(block: Floats, count: int, progress: Progress) -> tuple[Singles, Singles]:
    """For `count` random kernels at each dilation: how often each responds in each series, and how strongly."""
    kernels = _drawn_kernels(block, count)

    def respond(part: Floats) -> tuple[Singles, Singles]:
        values = np.ascontiguousarray(part.T, np.float32)
        counts, peaks = zip(*(each.respond(values) for each in kernels), strict=True)
        return np.hstack(counts), np.hstack(peaks)

    size = RESPONSES_AT_ONCE // (len(kernels[0].taps) * len(kernels[0].patterns))
    counts, peaks = zip(*progress.map(respond, np.split(block, range(size, len(block), size))), strict=True)
    return np.vstack(counts), np.vstack(peaks)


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

    parts = min(1 + block.size // RESPONSES_AT_ONCE, len(block))
    return np.vstack(progress.map(describe, np.array_split(block, parts)))


def _quantiles(interval: Floats) -> Floats:
    """Every second one is measured from the mean, so that spread counts as well as level."""
    length = interval.shape[2]
    count = min(max(length // 4, 1), MOST_QUANTILES)
    quantiles = np.sort(interval)[..., ((np.arange(count) + 0.5) * length / count).astype(int)]
    quantiles[..., 1::2] -= interval.mean(axis=2, keepdims=True)
    return quantiles


def principal_directions(table: Singles) -> Floats:
    """The leading principal components of the standardised columns, half whitened, as unit vectors."""
    from scipy import linalg

    standard = table - table.mean(axis=0, dtype=np.float64).astype(np.float32)
    spreads = np.sqrt(np.einsum("ij,ij->j", standard, standard, dtype=np.float64))
    standard /= np.where(spreads > NEGLIGIBLE * spreads.max(), spreads, np.inf).astype(np.float32)
    wide = standard.shape[1] > len(standard)
    products = standard @ standard.T if wide else standard.T @ standard
    leading = max(len(products) - COMPONENTS, 0), len(products) - 1
    variances, vectors = linalg.eigh(products, subset_by_index=leading)
    scores = (vectors if wide else standard @ vectors).astype(float)
    weights = np.where(variances > NEGLIGIBLE * variances.max(), variances, 0) ** 0.25
    return unit(scores * ratio(weights, np.linalg.norm(scores, axis=0)))
