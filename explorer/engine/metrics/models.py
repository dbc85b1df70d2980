"""Metrics that compare how series depend on their own past, not their values at given times."""

from collections.abc import Iterator

import numpy as np

from explorer.engine.core.arrays import Floats
from explorer.engine.core.params import Number
from explorer.engine.metrics.metric import Metric, Request, unitless
from explorer.engine.metrics.profiles import centred, profiles, unit

MOST_LAGS = 200


def autocorrelations(block: Floats, lags: int) -> Floats:
    """At lags 1 to `lags`, along the last axis. They are 0 for a constant series, and beyond its length."""
    z = unit(centred(block))
    out = np.zeros((*block.shape[:-1], lags))
    for lag in range(1, min(lags + 1, block.shape[-1])):
        out[..., lag - 1] = np.einsum("...t,...t->...", z[..., lag:], z[..., :-lag])
    return out


def _fits(block: Floats, highest: int) -> Iterator[tuple[Floats, Floats]]:
    """Yule-Walker coefficients and the share of variance left, at each order from 1 (Durbin-Levinson)."""
    r = autocorrelations(block, highest)
    coefficients = r[..., :0]
    left = np.ones((*block.shape[:-1], 1))
    for order in range(highest):
        backwards = coefficients[..., ::-1]
        unexplained = r[..., order, None] - (backwards * r[..., :order]).sum(axis=-1, keepdims=True)
        partial = np.clip(unexplained / left, -1, 1)
        coefficients = np.concatenate([coefficients - partial * backwards, partial], axis=-1)
        left = np.maximum(left * (1 - partial**2), 1e-16)
        yield coefficients, left


def _ar(request: Request) -> Floats:
    given = request.values["order"]

    def highest(length: int) -> int:
        return max(1, min(length - 1, given or int(10 * np.log10(length))))

    def describe(block: Floats) -> Floats:
        length = block.shape[-1]
        best = np.zeros((*block.shape[:-1], highest(request.series.longest)))
        best_aic = np.full(1, np.inf)
        for order, (coefficients, left) in enumerate(_fits(block, highest(length)), 1):
            aic = length * np.log(left) + 2 * order
            np.copyto(best[..., :order], coefficients, where=(aic < best_aic) | bool(given))
            best_aic = np.minimum(
                best_aic, np.minimum(aic, 0)
            )  # Order 0 scores 0; if it wins, order 1 is kept.
        return best

    return profiles(request.series, describe, request.progress)


def _acf(request: Request) -> Floats:
    lags = request.values["lags"]
    return profiles(request.series, lambda block: autocorrelations(block, lags), request.progress)


def _pacf(request: Request) -> Floats:
    lags = request.values["lags"]

    def describe(block: Floats) -> Floats:
        out = np.zeros((*block.shape[:-1], lags))
        for lag, (coefficients, _) in enumerate(_fits(block, min(lags, block.shape[-1] - 1))):
            out[..., lag] = coefficients[..., -1]
        return out

    return profiles(request.series, describe, request.progress)


_LAGS = Number("lags", "Lags", "How many steps back to look.", default=10, low=1, high=MOST_LAGS, whole=True)
_ORDER = Number(
    "order",
    "Order",
    "How many past values the model uses.",
    default=0,
    low=0,
    high=MOST_LAGS,
    whole=True,
    zero_means="by AIC",
)

MODELS = tuple(
    Metric(
        key=key,
        label=label,
        family="Model",
        summary=summary,
        formula=f"Euclidean distance between {numbers}",
        notes="Each series is described at its own length, and each channel alone. Numbers for a constant "
        "series, and for lags beyond its length, are 0.",
        params=(param,),
        transform=transform,
        floor=unitless,
        pace=lambda series, values: (3 + series.channels) * 1e-9,
        euclidean=True,
        elastic=True,
        kinds=("series",),
    )
    for key, label, summary, numbers, param, transform in (
        (
            "ar",
            "Autoregressive (Piccolo)",
            "Groups series that the same forecasting model would fit.",
            "Yule-Walker coefficients, padded with zeros; by AIC, the order is 1 to 10 log₁₀(length)",
            _ORDER,
            _ar,
        ),
        (
            "acf",
            "Autocorrelation",
            "Groups series with the same rhythm and persistence, even when out of step.",
            "the autocorrelations",
            _LAGS,
            _acf,
        ),
        (
            "pacf",
            "Partial autocorrelation",
            "Like autocorrelation, counting only what each lag adds to the shorter ones.",
            "the partial autocorrelations",
            _LAGS,
            _pacf,
        ),
    )
)
