"""The registry of linkages."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Floats
from explorer.engine.dataset import Series
from explorer.engine.hierarchy.tree import Tree
from explorer.engine.progress import Progress
from explorer.engine.registry import Method, Values, registry


@dataclass(frozen=True, kw_only=True)
class Linkage(Method):
    needs_euclidean: bool = False
    needs_series: bool = False
    divisive: bool = False
    merges_ties: bool = False

    def estimate_seconds(self, n: int) -> float:
        return 1e-8 * n * n


LINKAGES = registry(
    Linkage(key="ward", label="Ward", summary="Makes compact clusters of similar size."),
    Linkage(key="average", label="Average", summary="Joins the clusters that are closest on average."),
    Linkage(key="complete", label="Complete", summary="Keeps every member close to every other."),
    Linkage(key="single", label="Single", summary="Follows chains of near neighbours."),
    Linkage(key="weighted", label="Weighted", summary="Counts both halves alike.", family="Averages"),
    Linkage(
        key="centroid", label="Centroid", summary="Compares means.", family="Centres", needs_euclidean=True
    ),
    Linkage(
        key="median", label="Median", summary="Compares midpoints.", family="Centres", needs_euclidean=True
    ),
)


def build_tree(
    distances: Floats,
    linkage: Linkage,
    values: Values,
    progress: Progress,
    *,
    merge_ties: bool = False,
    series: Series | None = None,
    measure: Callable[[Series, Series], Floats] | None = None,
) -> Tree:
    from scipy.cluster import hierarchy

    progress.stage("Tree")
    matrix = hierarchy.linkage(distances, linkage.key)
    return Tree(matrix[:, :2].astype(np.int64), matrix[:, 2].copy())
