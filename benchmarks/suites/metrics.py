"""The metrics that do not warp, on one thread: beside the quickest library that has them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import tsdistances
from scipy import fft
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import euclidean_distances

from benchmarks.harness import Row, race, timed, walks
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
LONG = 1000
"""From this length on, `pdist` is far behind a matrix product."""


def all_pairs(series: Series, key: str, threads: int = 1, **given: object) -> Callable[[], Floats]:
    metric = METRICS[key]
    return partial(pairwise, series, metric, metric.values(given), Progress(threads))


def ours(series: Series, key: str, threads: int = 1, **given: object) -> tuple[float, Floats]:
    work = all_pairs(series, key, threads, **given)
    work()
    return timed(work, 0.7)


def condensed(square: Floats) -> Floats:
    return squareform(square, checks=False)


def sbd_by_scipy(x: Floats) -> Floats:
    """One batch of inverse transforms for each series."""
    length = x.shape[1]
    size = fft.next_fast_len(2 * length - 1, real=True)
    spectra = fft.rfft(x / np.linalg.norm(x, axis=1, keepdims=True), size)
    rows = [fft.irfft(spectra[i + 1 :] * spectra[i].conj(), size).max(axis=1) for i in range(len(x) - 1)]
    return 1 - np.concatenate(rows)


def beside_peers(key: str, x: Floats, goal: float, **given: float) -> Row:
    peers = {}
    if key == "sbd":
        peers["SciPy's FFT"] = partial(sbd_by_scipy, x)
        peers["tsdistances"] = lambda: condensed(tsdistances.sb_distance(x, par=False))
    elif x.shape[1] < LONG:
        peers["pdist"] = partial(pdist, x, SCIPY_NAMES.get(key, key), **given)
    if key == "euclidean":
        peers["scikit-learn"] = lambda: condensed(euclidean_distances(x))
    if key == "pearson":
        peers["np.corrcoef"] = lambda: 1 - condensed(np.corrcoef(x))
    settings = "".join(f", {name} = {value}" for name, value in given.items())
    work = f"{key}, {len(x):,} × {x.shape[1]:,}{settings}"
    return race(work, all_pairs(Series.of(x), key, **given), peers, goal)


def common() -> Iterator[Row]:
    for key in "euclidean", "pearson":
        for n, length in (2000, 128), (2000, 1024), (200, 20_000):
            yield beside_peers(key, walks(n, length), 1)
    yield beside_peers("euclidean", walks(2000, 3), 1)
    for key in "manhattan", "chebyshev":
        yield beside_peers(key, walks(2000, 128), 3)
    for n, length in (300, 128), (150, 300), (80, 1024), (20, 10_000):
        yield beside_peers("sbd", walks(n, length), 2)


def run() -> Iterator[Row]:
    yield from common()
    yield beside_peers("cosine", walks(2000, 128), 3)
    x, noise = walks(1001, 127), np.random.default_rng(0).normal(size=(1001, 31))
    yield beside_peers("canberra", x, 1)
    yield beside_peers("minkowski", x, 1, p=3)
    yield beside_peers("minkowski", x, 1, p=1.7)
    yield beside_peers("mahalanobis", noise, 1)
    for key in BINARY:
        yield beside_peers(key, x > 0, 1)
    for key in "spearman", "kendall", "cid", "cort", "sax", "ar", "acf", "pacf", "features", "gower":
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
