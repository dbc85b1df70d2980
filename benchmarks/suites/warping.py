"""Elastic distances, their lower bounds and barycentres, on one thread unless the row says otherwise."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import numpy as np
import tsdistances
import wildboar.distance
import wildboar.utils.validation
from aeon import distances as aeon
from dtaidistance import dtw, dtw_ndim
from tslearn.barycenters import dtw_barycenter_averaging

from benchmarks.harness import Row, race, timed, walks
from benchmarks.suites.metrics import all_pairs, condensed, ours
from explorer.engine.core.arrays import Floats
from explorer.engine.core.params import WINDOW
from explorer.engine.core.progress import Progress
from explorer.engine.data.dataset import Series
from explorer.engine.metrics.alignment import align, barycentre
from explorer.engine.readers import load

# wildboar 1.2 checks its input with a keyword that scikit-learn no longer has.
wildboar.utils.validation.sklearn_check_array = lambda array, **options: array

FIRST_RUN = """
import time
from benchmarks.harness import walks
from explorer.engine.data.dataset import Series
from explorer.engine.metrics import METRICS, pairwise
from explorer.engine.core.progress import Progress
began = time.perf_counter()
pairwise(Series.of(walks(150, 128)), METRICS["dtw"], METRICS["dtw"].values({}), Progress())
print(time.perf_counter() - began)
"""


def by_aeon(items: list[Floats], key: str, steps: int) -> Floats:
    length = len(items[0]) - 2 * (key == "ddtw")
    window = (steps + 0.5) / length if steps < length else None
    square = aeon.pairwise_distance([item.T.copy() for item in items], method=key, window=window)
    return condensed(square) if key == "msm" else np.sqrt(condensed(square))


def by_dtaidistance(items: list[Floats], steps: int) -> Floats:
    if items[0].shape[1] == 1:
        compute = partial(dtw.distance_matrix, [item.ravel() for item in items])
    else:
        compute = partial(dtw_ndim.distance_matrix, items, items[0].shape[1])
    return np.array(compute(window=steps + 1, use_c=True, parallel=False, compact=True))


def by_tsdistances(items: list[Floats], key: str, steps: int) -> Floats:
    x = np.array(items)[..., 0]
    band = min(steps / x.shape[1], 1.0)
    if key == "msm":
        return condensed(tsdistances.msm_distance(x, band=band, par=False))
    return np.sqrt(condensed(tsdistances.dtw_distance(x, band=band, par=False)))


def by_wildboar(items: list[Floats], steps: int) -> Floats:
    x = np.array(items)[..., 0]
    share = min((steps + 1.5) / x.shape[1], 1.0)
    return condensed(wildboar.distance.pairwise_distance(x, dim=0, metric="dtw", metric_params={"r": share}))


def compare(work: str, key: str, items: list[Floats], steps: int, goal: float) -> Row:
    peers = {}
    longest = max(map(len, items))
    even = longest == min(map(len, items))
    plain = even and items[0].shape[1] == 1
    # aeon holds each whole table, and shapes the band otherwise for unequal lengths.
    if longest <= 2000 and (steps >= longest or even):
        peers["aeon"] = partial(by_aeon, key=key, steps=steps)
    if key == "dtw":
        peers["dtaidistance"] = partial(by_dtaidistance, steps=steps)
    if key == "dtw" and plain:
        peers["wildboar"] = partial(by_wildboar, steps=steps)
    if key in ("dtw", "msm") and plain:
        peers["tsdistances"] = partial(by_tsdistances, key=key, steps=steps)
    for peer in peers.values():  # Some compile on first use.
        peer([item[:20] for item in items[:2]])
    whole = {name: partial(peer, items) for name, peer in peers.items()}
    return race(work, all_pairs(Series.of(items), key, window=steps), whole, goal)


def series(n: int, length: int, channels: int = 1) -> list[Floats]:
    return list(np.dstack([walks(n, length, seed) for seed in range(channels)]))


def ragged(n: int, shortest: int, longest: int, channels: int = 1) -> list[Floats]:
    lengths = np.geomspace(shortest, longest, n).round().astype(int)
    np.random.default_rng(0).shuffle(lengths)
    return [item[:length] for item, length in zip(series(n, longest, channels), lengths, strict=True)]


def distances() -> Iterator[Row]:
    for key, n, length, steps, goal in (
        ("dtw", 256, 128, 12, 10),
        ("dtw", 96, 512, 51, 10),
        ("dtw", 97, 131, 131, 10),
        ("dtw", 500, 46, 4, 10),
        ("dtw", 4, 10_000, 1000, 5),
        ("ddtw", 128, 128, 12, 8),
        ("msm", 128, 128, 12, 8),
        ("msm", 48, 301, 301, 2),
    ):
        work = f"{key.upper()}, {n:,} × {length:,}, window {steps:,}"
        yield compare(work, key, series(n, length), steps, goal)
    alike = [series(1, 448)[0] + 0.03 * item for item in series(65, 448)[1:]]
    yield compare("MSM, 64 very similar series × 448, no window", "msm", alike, 448, 2)
    for work, items, steps in (
        ("40 of lengths 100 to 1,344, window 30", ragged(40, 100, 1344), 30),
        ("40 of lengths 100 to 500, no window", ragged(40, 100, 500), 500),
        ("80 × 100 × 6 channels, window 10", series(80, 100, 6), 10),
        ("270 of lengths 7 to 26 × 12 channels, window 2", ragged(270, 7, 26, 12), 2),
    ):
        yield compare(f"DTW, {work}", "dtw", items, steps, 6)


def from_the_archive() -> Iterator[Row]:
    if corpus := os.environ.get("EXPLORER_CORPUS"):
        for name, every, steps in (("PLAID", 3, 30), ("BasicMotions", 1, 10), ("JapaneseVowels", 1, 2)):
            items = list(load(f"{corpus}/ucr/{name}_TRAIN.ts").series)[::every]
            yield compare(f"DTW, {len(items)} series of {name}, window {steps}", "dtw", items, steps, 6)


def against_our_dtw() -> Iterator[Row]:
    data = Series.of(walks(400, 512))
    full, exact = ours(data, "dtw", window="10%")
    for key in "lb_keogh", "lb_hust":
        seconds, bound = ours(data, key, window="10%")
        assert (bound <= exact + 1e-9).all()
        yield Row(f"{key}, 400 × 512, window 10%", seconds, "our DTW", full, 25)
    seconds, result = ours(data, "dtw", threads=2, window="10%")
    assert np.array_equal(result, exact)
    yield Row("DTW, 400 × 512, window 10%, two threads", seconds, "one thread", full, 1.8)


def barycentres() -> Iterator[Row]:
    for n, length, steps in (300, 128, 12), (300, 128, 128), (30, 1001, 100):
        data = walks(n, length)[..., None]
        band = {"global_constraint": "sakoe_chiba", "sakoe_chiba_radius": steps} if steps < length else None
        mine = partial(
            barycentre, initial=data[0], window=WINDOW.parse(steps), progress=Progress(1), iterations=5
        )
        peer = partial(
            dtw_barycenter_averaging, init_barycenter=data[0], max_iter=5, tol=0, metric_params=band
        )
        mine(Series.of(data[:2])), peer(data[:2])
        (seconds, result), (theirs, expected) = (
            timed(partial(mine, Series.of(data))),
            timed(partial(peer, data)),
        )
        np.testing.assert_allclose(result, expected, atol=1e-8)
        yield Row(f"DBA, {n} × {length:,}, window {steps}", seconds, "tslearn", theirs, 10)


def waits() -> Iterator[Row]:
    for length, goal in (512, 0.016), (50_000, 2.0):
        work = partial(align, *series(2, length), "10%", Progress(1))
        yield Row(f"Aligning one pair of length {length:,}", timed(work)[0], goal=goal)
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ, "NUMBA_CACHE_DIR": empty}
        seconds = float(subprocess.check_output([sys.executable, "-c", FIRST_RUN], env=environment))
    yield Row("First DTW of 150 × 128, with nothing compiled", seconds, goal=1.2)


def run() -> Iterator[Row]:
    for part in distances, from_the_archive, against_our_dtw, barycentres, waits:
        yield from part()
