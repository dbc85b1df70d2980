"""Distances between series."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats, Ints
from explorer.engine.dataset import Kind, Series
from explorer.engine.jit import kernel
from explorer.engine.progress import Progress
from explorer.engine.registry import Method, Values, Window, find, radius, registry


@dataclass(frozen=True, kw_only=True)
class Metric(Method):
    euclidean: bool = False
    elastic: bool = False
    scaling: str = "zscore"
    kinds: tuple[Kind, ...] = ("series", "features")
    separable: bool = True
    notes: str = ""

    def refusal(self, kind: Kind, channels: int) -> str:
        return "" if kind in self.kinds else "It does not apply to this kind of data."


METRICS = registry(
    Metric(
        key="dtw",
        label="Dynamic time warping",
        summary="",
        params=(Window(),),
        elastic=True,
        kinds=("series",),
    ),
    Metric(key="euclidean", label="Euclidean", summary="", euclidean=True),
    Metric(key="manhattan", label="Manhattan", summary=""),
    Metric(key="pearson", label="Pearson correlation", summary=""),
    Metric(key="precomputed", label="Given distances", summary="", scaling="none", kinds=("distances",)),
)


def find_metric(key: str) -> Metric:
    return find(METRICS, key, "metric")


@kernel()
def _dtw(a: Floats, b: Floats, reach: int) -> float:
    row = np.full(len(b) + 1, np.inf)
    row[0] = 0.0
    for i in range(len(a)):
        first = max(0, i - reach - max(0, len(a) - len(b)))
        diagonal, row[first] = row[first], np.inf
        for j in range(first, min(len(b), i + reach + max(0, len(b) - len(a)) + 1)):
            best = min(diagonal, row[j], row[j + 1])
            for c in range(a.shape[1]):
                best += (a[i, c] - b[j, c]) ** 2
            diagonal, row[j + 1] = row[j + 1], best
    return float(np.sqrt(row[-1]))


def between(a: Series, b: Series, metric: Metric, values: Values, progress: Progress) -> Floats:
    from scipy.spatial.distance import cdist

    if metric.elastic:
        return np.array([[_dtw(x, y, radius(values["window"], max(len(x), len(y)))) for y in b] for x in a])
    name = {"manhattan": "cityblock", "pearson": "correlation"}.get(metric.key, metric.key)
    return np.nan_to_num(cdist(a.block.reshape(len(a), -1), b.block.reshape(len(b), -1), name), nan=1.0)


def estimate_seconds(series: Series, metric: Metric, values: Values, threads: int) -> float:
    return len(series) ** 2 * series.longest * 1e-9 / threads


def pairwise(
    series: Series,
    metric: Metric,
    values: Values,
    progress: Progress,
    *,
    categories: Ints | None = None,
    scheduler: str | None = None,
) -> Floats:
    progress.stage("Distances", estimate_seconds(series, metric, values, progress.threads))
    n = len(series)

    def row(i: int) -> Floats:
        return between(
            series.take(np.array([i])), series.take(np.arange(i + 1, n)), metric, values, progress
        )[0]

    return np.concatenate(progress.map(row, range(n - 1)))
