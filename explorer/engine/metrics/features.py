"""Named features of each series, and the metric that compares them."""

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.core.tolerance import ROUNDING
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.metric import Metric
from explorer.engine.metrics.models import autocorrelations
from explorer.engine.metrics.profiles import centred, norms, profiles, ratio, unit

DEFINITIONS = {
    "Level": "the mean",
    "Spread": "the standard deviation",
    "Trend": "the correlation with time",
    "Seasonality": "the share of the variance about the trend in the strongest cycle that repeats",
    "Period": "the logarithm of that cycle's length",
    "Serial correlation": "the autocorrelation at lag 1",
    "Skewness": "the third standardised moment",
    "Kurtosis": "the fourth standardised moment less 3",
    "Spectral entropy": "how evenly the variance about the trend is spread over all cycles",
}
FEATURE_NAMES = tuple(DEFINITIONS)

NOISE = 1e-9
"""Differences below this, in a feature without units, are taken for rounding error."""


def _describe(block: Floats) -> Floats:
    length = block.shape[-1]
    deviations = centred(block)
    z = unit(deviations)
    time = unit(centred(np.arange(length, dtype=float)[None]))[0]
    trend = np.einsum("...t,t->...", z, time)
    rest = z - trend[..., None] * time
    rest[norms(rest) < NOISE] = 0
    power = np.abs(np.fft.rfft(rest)) ** 2
    shares = ratio(power, power.sum(axis=-1, keepdims=True))
    entropy = -(shares * np.log(np.maximum(shares, 1e-300))).sum(axis=-1) / np.log(max(length // 2, 2))
    shares[..., :2] = 0
    strongest = shares.max(axis=-1)
    cycles = (shares >= strongest[..., None] - NOISE).argmax(axis=-1)
    squared = z * z
    features = (
        block.mean(axis=-1),
        norms(deviations) / np.sqrt(max(length - 1, 1)),
        trend,
        strongest,
        np.log(length / np.maximum(cycles, 1)),
        autocorrelations(block, 1)[..., 0],
        np.sqrt(length) * (squared * z).sum(axis=-1),
        np.where(z.any(axis=-1), length * (squared * squared).sum(axis=-1) - 3, 0),
        entropy,
    )
    return np.stack(features, axis=-1)


def feature_table(series: Series, progress: Progress | None = None) -> Floats:
    """A row for each series: FEATURE_NAMES for the first channel, then for the second, and so on.

    Each column has mean 0 and standard deviation 1, or is all 0 if the series do not differ in it.
    """
    raw = profiles(series, _describe, progress or Progress()).reshape(len(series), series.channels, -1)
    noise = np.full(raw.shape[1:], NOISE)
    noise[:, :2] = (ROUNDING * np.abs(raw[..., 0]).max(axis=0) + NOISE * raw[..., 1].max(axis=0))[:, None]
    deviations = raw - raw[0]
    deviations -= deviations.mean(axis=0)
    spread = np.sqrt((deviations**2).sum(axis=0) / max(len(series) - 1, 1))
    return ratio(deviations, np.where(spread > noise, spread, 0)).reshape(len(series), -1)


FEATURES = Metric(
    key="features",
    label="Features",
    family="Features",
    summary="Compares summaries such as level, trend and seasonality: for long or unaligned series.",
    formula="Euclidean distance between these features, each standardised across the series. "
    + " ".join(f"{name}: {meaning}." for name, meaning in DEFINITIONS.items()),
    notes="Each series is described at its own length, and each channel alone. A series without a cycle "
    "has its length as its period, and any other feature that is not defined is 0.",
    transform=lambda request: feature_table(request.series, request.progress),
    pace=lambda series, values: (3 + series.channels) * 1e-9,
    euclidean=True,
    elastic=True,
    separable=False,
    scaling="none",
    kinds=("series",),
)
