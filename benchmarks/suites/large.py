"""An exact tree of 30,000 series, a sampled one of 200,000, and how near a sampled tree comes to the exact one."""

from collections.abc import Iterator

import numpy as np

import explorer
from benchmarks.fresh import measure
from benchmarks.harness import Row
from explorer.engine.core.arrays import pair_count
from explorer.engine.data.samples import control_charts, cylinder_bell_funnel, shifted_peaks
from explorer.engine.validity.agreement import adjusted_rand


def run() -> Iterator[Row]:
    for label, n, options, goal in (
        ("30,000, exact", 30_000, '{"metric": "dtw"}', None),
        ("200,000, sampled", 200_000, '{"metric": "dtw", "sample": 5000}', 60),
    ):
        found = measure("explore", n, options)
        yield Row(f"{label}: DTW and Ward to a usable window", found["usable"], goal=goal)
        yield Row(f"{label}: longest stall", found["stall"], goal=0.1)
        yield Row(f"{label}: cut move", found["move"], goal=0.033)
        yield Row(f"{label}: zoom step", found["zoom"], goal=0.033)
        yield Row(
            f"{label}: peak memory", found["peak"], goal=None if goal else 24e-9 * pair_count(n), unit="GB"
        )
    for label, data, k, window in (
        ("shifted peaks", shifted_peaks(12_000, 64, seed=5), 3, "25%"),
        ("control charts", control_charts(12_000, seed=5), 6, "30%"),
        ("cylinder, bell, funnel", cylinder_bell_funnel(12_000, seed=5), 3, "10%"),
    ):
        exact, sampled = (
            explorer.cluster(data, window=window, sample=size).cut(k=k).labels for size in (0, 3000)
        )
        fewer = explorer.cluster(data, window=window, exclude=data.names[::100]).cut(k=k).labels
        kinds = np.unique(data.classes, return_inverse=True)[1] + 1
        for what, a, b in (
            ("3,000 sampled against exact", sampled, exact),
            ("exact without 1% of the series against exact", fewer, exact),
            ("sampled against the true kinds", sampled, kinds),
            ("exact against the true kinds", exact, kinds),
        ):
            yield Row(f"12,000 {label}: {what}", adjusted_rand(a, b), unit="adjusted Rand")
