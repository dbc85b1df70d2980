"""Hierarchical clustering of time series. Importing this package loads no Qt.

`load` reads files, `cluster` builds a tree, its `cut` gives clusters, and `save` and `show` take those.
"""

from explorer.api import cluster, distances, load, open_project, save, show, suggest
from explorer.engine.core.errors import InputError
from explorer.engine.core.version import VERSION as __version__
from explorer.engine.data.dataset import Dataset
from explorer.engine.model.analysis import Analysis, Cut, Partition

__all__ = [
    "Analysis",
    "Cut",
    "Dataset",
    "InputError",
    "Partition",
    "__version__",
    "cluster",
    "distances",
    "load",
    "open_project",
    "save",
    "show",
    "suggest",
]
