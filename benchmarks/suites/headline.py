"""The main rows of the engine, in a few minutes."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist

import explorer
from benchmarks.fresh import measure
from benchmarks.harness import Row, cpu_timed, timed, walks
from benchmarks.suites import linkages, metrics, warping
from explorer.engine.data.dataset import Series


def run() -> Iterator[Row]:
    for part in (
        warping.distances,
        metrics.common,
        linkages.from_points,
        from_matrices,
        whole_jobs,
        long_series,
    ):
        yield from part()


def from_matrices() -> Iterator[Row]:
    points = walks(7000, 64)
    distances = pdist(points)
    for key in "ward", "average", "single":
        linkages.tree_of(pdist(points[:50]), key)
        yield linkages.beside_fastcluster(distances, key, "walks")
    for key in "minimax", "hacam", "center":
        work = partial(explorer.cluster, metric="manhattan", linkage=key, threads=1)
        work(points[:50])
        yield Row(f"Array to {key} tree, Manhattan, 7,000 × 64", cpu_timed(partial(work, points))[0])


def whole_jobs() -> Iterator[Row]:
    for n, length in (1000, 128), (400, 512):
        seconds, _ = metrics.ours(Series.of(walks(n, length)), "dtw")
        yield Row(f"All pairs by DTW, {n:,} × {length}, window 10%", seconds)
    explorer.cluster(walks(2000, 128))
    yield Row("Blend, 1,000 × 128, all cores", timed(partial(explorer.cluster, walks(1000, 128)))[0])
    blend, dtw = (timed(partial(explorer.cluster, walks(10_000, 128), key))[0] for key in ("blend", "dtw"))
    yield Row("Blend, 10,000 × 128, all cores", blend, "our DTW", dtw, 1)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder) / "small.csv", walks(97, 61), "%.5f", ",")
        command = partial(subprocess.run, [sys.executable, "-m", "explorer", "cluster", path])
        installed = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # An installed program has its bytecode.
        seconds, _ = timed(partial(command, env=installed, capture_output=True, check=True), 4)
    yield Row("`cluster` on a CSV of 97 × 61", seconds, goal=0.85)


def long_series() -> Iterator[Row]:
    for metric in "blend", "dtw":
        seconds = measure("first_cut", metric, 200, 50_000)["usable"]
        yield Row(f"First result in the window, {metric}, 200 × 50,000", seconds, goal=5)
