"""The metrics that do not warp, on one thread: beside SciPy where it has them."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist, pdist

from benchmarks.harness import Row, timed, walks
from explorer.engine.core.arrays import Floats
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics import METRICS, between, pairwise

SCIPY_NAMES = {
    "manhattan": "cityblock",
    "pearson": "correlation",
    "matching": "hamming",
    "sokal_sneath": "sokalsneath",
    "rogers_tanimoto": "rogerstanimoto",
}
BINARY = "jaccard", "matching", "sokal_sneath", "rogers_tanimoto", "dice"


def ours(series: Series, key: str, threads: int = 1, **given: object) -> tuple[float, Floats]:
    metric = METRICS[key]
    work = partial(pairwise, series, metric, metric.values(given), Progress(threads))
    work()
    return timed(work, 0.7)


def beside_scipy(key: str, x: Floats, goal: float, **given: float) -> Row:
    seconds, result = ours(Series.of(x), key, **given)
    theirs, expected = timed(partial(pdist, x, SCIPY_NAMES.get(key, key), **given), 0.7)
    np.testing.assert_allclose(result, expected, rtol=1e-8, atol=1e-12)
    settings = "".join(f", {name} = {value}" for name, value in given.items())
    return Row(f"{key}, {len(x):,} × {x.shape[1]:,}{settings}", seconds, "pdist", theirs, goal)


def run() -> Iterator[Row]:
    for key in "euclidean", "manhattan", "chebyshev", "pearson", "cosine":
        yield beside_scipy(key, walks(5000, 128), 3)
    yield beside_scipy("euclidean", walks(10_000, 128), 3)
    for key in "euclidean", "pearson":
        for n, length in (150, 128), (5000, 3), (61, 50_001):
            yield beside_scipy(key, walks(n, length), 1)
    x, noise = walks(1001, 127), np.random.default_rng(0).normal(size=(1001, 31))
    yield beside_scipy("canberra", x, 1)
    yield beside_scipy("minkowski", x, 1, p=3)
    yield beside_scipy("minkowski", x, 1, p=1.7)
    yield beside_scipy("mahalanobis", noise, 1)
    for key in BINARY:
        yield beside_scipy(key, x > 0, 1)
    for key in "spearman", "kendall", "sbd", "cid", "cort", "sax", "ar", "acf", "pacf", "features", "gower":
        yield Row(f"{key}, 1,001 × 127", ours(Series.of(x), key)[0])

    many = walks(2001, 128)
    for key in "euclidean", "pearson", "lb_hust", "dtw":
        metric = METRICS[key]
        work = partial(
            between, Series.of(many[:1]), Series.of(many[1:]), metric, metric.values({}), Progress(1)
        )
        seconds, result = timed(work)
        if key in ("euclidean", "pearson"):
            np.testing.assert_allclose(result, cdist(many[:1], many[1:], SCIPY_NAMES.get(key, key)))
        yield Row(f"{key}, one series against 2,000 × 128", seconds, goal=0.003)
