"""Hierarchical clustering of time series. Importing this package loads no Qt."""

from explorer.api import cluster, distances, load, open_project, save, show
from explorer.engine.core.errors import InputError
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Analysis
from explorer.engine.model.partition import Cut, Partition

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
