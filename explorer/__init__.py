"""Hierarchical clustering of time series. Importing this package loads no Qt."""

from explorer.api import cluster, distances, load, open_project, save, show
from explorer.engine.analysis import Analysis
from explorer.engine.cut import Cut, Partition
from explorer.engine.dataset import Dataset
from explorer.engine.errors import InputError

__all__ = [
    "Analysis",
    "Cut",
    "Dataset",
    "InputError",
    "Partition",
    "cluster",
    "distances",
    "load",
    "open_project",
    "save",
    "show",
]
