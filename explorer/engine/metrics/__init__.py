"""Distances between series.

A metric prepares the series once and then measures tiles of pairs, most often through a kernel in `reductions` or
`warping`. The driver spreads the tiles over threads or a Dask cluster, and keeps those of long runs on disk.
"""

from explorer.engine.metrics.catalogue import METRICS, find_metric
from explorer.engine.metrics.driver import between, estimate_seconds, pairwise, through_neighbours
from explorer.engine.metrics.metric import Metric

__all__ = [
    "METRICS",
    "Metric",
    "between",
    "estimate_seconds",
    "find_metric",
    "pairwise",
    "through_neighbours",
]
